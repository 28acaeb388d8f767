package login

import (
	"fmt"
	"testing"

	"burin/agent/session"
	. "burin/blenderlink/blendertest"
	"burin/cmd/internal/config"
)

// firstPicker takes the first choice, and remembers what was offered.
type firstPicker struct {
	session.Dialogs
	offered []string
}

func (p *firstPicker) Pick(_ string, choices []string) (int, error) {
	p.offered = choices
	return 0, nil
}

func (*firstPicker) Say(string) {}

func TestEffortOffersTheModelsLevels(t *testing.T) {
	t.Setenv("BURIN_HOME", t.TempDir())
	t.Setenv("OPENAI_API_KEY", "a key")
	for model, c := range map[string]struct{ offered, refusal string }{
		"gpt-5":  {"[default minimal low medium high]", "choose one of default, minimal, low"},
		"gpt-4o": {"[]", "has no effort levels"},
	} {
		settings, err := config.Load(map[string]string{"provider": "openai", "model": model})
		Must(t, err)
		picker := &firstPicker{}
		wizard := Wizard{Settings: settings, Ask: picker}
		_, _ = wizard.SetEffort("")
		Equal(t, fmt.Sprint(picker.offered), c.offered)
		_, err = wizard.SetEffort("max")
		Contains(t, fmt.Sprint(err), c.refusal)
	}
}
