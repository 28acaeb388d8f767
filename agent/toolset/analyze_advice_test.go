package toolset

import (
	"regexp"
	"slices"
	"testing"

	"burin/agent/chat"
	"burin/agent/tool"
)

func TestEveryFindingAndToolIsWordedForAPerson(t *testing.T) {
	code := regexp.MustCompile(`\w[_.]\pL|[=(]`)
	for _, a := range slices.Concat(usualAreas, focusAreas) {
		for _, k := range a.kinds {
			var found report
			found.add(k.kind, "", "Cube")
			shown := a.review(found).Findings[0]
			if (k.fix == "") != (shown.Advice == "") || code.MatchString(shown.Prompt()) {
				t.Errorf("%s, %s: %q", a.name, k.kind, shown.Prompt())
			}
		}
	}
	for _, one := range All(Setup{}) {
		if tool.Title(chat.ToolCall{Name: one.Name}) == one.Name {
			t.Errorf("%s has no title", one.Name)
		}
	}
}
