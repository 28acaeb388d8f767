package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"burin/addon"
	"burin/agent/provider"
	"burin/blenderlink"
	"burin/cmd/internal/config"
	"burin/tui/plain"
)

const doctorPatience = 3 * time.Second

// checkup prints one line per check. Only a FAIL changes the exit code.
type checkup struct {
	*app
	ctx    context.Context
	failed bool
}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check Blender, the model, the services and the terminal, and show each setting's source",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c := &checkup{app: a, ctx: cmd.Context()}
			c.blenders()
			c.configuration()
			c.terminal()
			if c.failed {
				return errTold
			}
			return nil
		},
	}
}

func (c *checkup) line(mark, topic, text string) {
	c.print(fmt.Sprintf("%-4s  %-10s  %s", mark, topic, plain.Line(c.redact(text))))
}

// check prints what is good, or else the error, and reports which.
func (c *checkup) check(topic, good string, err error) bool {
	if err != nil {
		c.failed = true
		c.line("FAIL", topic, err.Error())
	} else {
		c.line("ok", topic, good)
	}
	return err == nil
}

func (c *checkup) advise(topic string, fine bool, good, advice string) {
	if fine {
		c.line("ok", topic, good)
	} else {
		c.line("note", topic, advice)
	}
}

func (c *checkup) blenders() {
	if c.address != "" {
		c.roundTrip(c.target(), c.address, doctorPatience)
		return
	}
	running, err := c.machine().Discover(c.ctx)
	if executable, missing := blenderlink.Executable(); !c.remote() && (missing == nil || len(running) == 0) {
		c.check("Blender", executable, missing)
	}
	if err == nil && (c.selector != "" || len(running) == 0) {
		var chosen blenderlink.Instance
		chosen, err = blenderlink.Choose(running, c.selector)
		running = []blenderlink.Instance{chosen}
	}
	if err != nil {
		c.check("link", "", err)
		return
	}
	patience := doctorPatience
	if c.remote() {
		patience *= 5
	}
	for _, instance := range running {
		c.roundTrip(&blenderlink.Found{Machine: c.machine(), Chosen: instance}, instance.String(), patience)
	}
}

func (c *checkup) roundTrip(target blenderlink.Target, name string, patience time.Duration) {
	link := blenderlink.New(target)
	defer link.Close()
	ctx, cancel := context.WithTimeoutCause(c.ctx, patience, blenderlink.ErrBusy)
	defer cancel()
	var problem string
	ask := func() error {
		return link.Query(ctx, blenderlink.Call{Function: "session.undo_problem", AtOnce: true}, &problem)
	}
	err := ask() // the first also sends the kit
	started := time.Now()
	if err = cmp.Or(
		err,
		ask(),
	); !c.check(
		"link",
		fmt.Sprintf("%s answered in %.1f ms", name, time.Since(started).Seconds()*1000),
		err,
	) {
		return
	}
	c.check("add-on", addon.Version, nil)
	if problem != "" {
		err = &blenderlink.Refusal{Code: blenderlink.UndoIsOff, Message: problem}
	}
	c.check("undo", "Global Undo is on, with enough steps", err)
}

func (c *checkup) configuration() {
	settings, err := c.settings()
	if !c.check("settings", settings.File(), err) {
		return
	}
	for _, setting := range config.Table {
		if value, set := settings.Values[setting.Name]; set {
			if setting.Name == "base_url" {
				value.Text = config.Display(value.Text)
			}
			c.line("", "", fmt.Sprintf("%s = %s, from %s", setting.Name, value.Text, value.Source))
		}
	}
	endpoint, err := settings.Endpoint()
	var models []string
	if err == nil {
		models, err = provider.New(endpoint).Models(c.ctx)
	}
	if err == nil && !slices.ContainsFunc(models, func(name string) bool {
		return strings.TrimSuffix(name, ":latest") == endpoint.Model || name == endpoint.Model
	}) {
		err = errors.New(
			"the provider does not list the model " + endpoint.Model + ": choose one with /model, or set BURIN_MODEL",
		)
	}
	key := "no key"
	if endpoint.Key != "" {
		key = "the key from " + endpoint.KeySource
	}
	c.check("model", fmt.Sprintf("%s at %s, with %s", endpoint.Model, config.Display(endpoint.BaseURL), key), err)
	for _, state := range c.assets().States() {
		c.advise("assets", state.Ready, state.Name+" "+state.Detail, state.Name+": "+state.Detail)
	}
}

func (c *checkup) terminal() {
	name, locale := os.Getenv(
		"TERM",
	), strings.ToUpper(
		cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG"), "UTF-8"),
	)
	c.advise(
		"terminal",
		name != "dumb" && strings.Contains(locale, "UTF"),
		cmp.Or(name, "TERM is not set"),
		"the chat needs a UTF-8 terminal: set LANG=C.UTF-8, and TERM to your terminal's name",
	)
	if os.Getenv("TMUX") == "" {
		return
	}
	for _, option := range [][3]string{
		{"escape-time", "10", "Esc is delayed"}, {"focus-events", "on", "the bell cannot tell that you left the window"},
		{"extended-keys", "on", "Shift+Enter acts as Enter"}, {"allow-passthrough", "on", "pictures stay half blocks"},
	} {
		output, _ := exec.CommandContext(c.ctx, "tmux", "show-options", "-gqv", option[0]).Output()
		value := strings.TrimSpace(string(output))
		delay, isNumber := strconv.Atoi(value)
		fine := value == "on" || value == "all" || value == "always" || (isNumber == nil && delay <= 50)
		c.advise(
			"tmux",
			fine,
			option[0]+" "+value,
			fmt.Sprintf("%s: add `set -g %s %s` to ~/.tmux.conf", option[2], option[0], option[1]),
		)
	}
}
