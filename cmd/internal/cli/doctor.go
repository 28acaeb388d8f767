package cli

import (
	"cmp"
	"context"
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
	"burin/agent/session"
	"burin/blenderlink"
	"burin/cmd/internal/config"
	"burin/tui/pictures"
	"burin/tui/plain"
)

// How long the doctor waits for a Blender's answer.
const (
	doctorTimeout    = 3 * time.Second
	doctorSSHTimeout = 15 * time.Second
)

type doctorOptions struct {
	console *console
	config  func() (*config.Config, error)
	blender *blenderChoice
}

func newDoctorCommand(f *factory) *cobra.Command {
	opts := &doctorOptions{console: f.console, config: f.config, blender: &f.flags.blender}
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check Blender, the model, the services and the terminal, and show each setting's source",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return runDoctor(cmd.Context(), opts) },
	}
}

func runDoctor(ctx context.Context, opts *doctorOptions) error {
	report := &checkup{console: opts.console}
	report.checkBlenders(ctx, opts.blender)
	settings, err := opts.config()
	if report.require("settings", settings.File(), err) {
		report.listSettings(settings)
		report.checkModel(ctx, settings)
		for _, state := range newAssetClient(settings.Keys).States() {
			report.advise("assets", state.Ready, state.Name+" "+state.Detail, state.Name+": "+state.Detail)
		}
	}
	report.checkTerminal()
	if err == nil {
		report.checkPictures(ctx, settings.Get("pictures"))
	}
	if os.Getenv("TMUX") != "" {
		report.checkTmux(ctx)
	}
	if report.failed {
		return errReported
	}
	return nil
}

// checkup prints one line per check. Only a FAIL changes the exit code.
type checkup struct {
	console *console
	failed  bool
}

func (c *checkup) line(mark, topic, text string) {
	c.console.print(fmt.Sprintf("%-4s  %-10s  %s", mark, topic, plain.Line(c.console.redact(text))))
}

// require prints the good news, or a FAIL with the error. It reports whether the check passed.
func (c *checkup) require(topic, goodNews string, err error) bool {
	if err != nil {
		c.failed = true
		c.line("FAIL", topic, err.Error())
	} else {
		c.line("ok", topic, goodNews)
	}
	return err == nil
}

// advise prints the good news, or a note with the advice.
func (c *checkup) advise(topic string, fine bool, goodNews, advice string) {
	if fine {
		c.line("ok", topic, goodNews)
	} else {
		c.line("note", topic, advice)
	}
}

func (c *checkup) checkBlenders(ctx context.Context, blender *blenderChoice) {
	if blender.address != "" {
		c.checkLink(ctx, blender.target(), blender.address, doctorTimeout)
		return
	}
	running, err := blender.machine().Discover(ctx)
	timeout := doctorTimeout
	if blender.isRemote() {
		timeout = doctorSSHTimeout
	} else if executable, notFound := blenderlink.Executable(); notFound == nil || len(running) == 0 {
		c.require("Blender", executable, notFound) // Burin need not find a program that is already running
	}
	if err == nil && (blender.selector != "" || len(running) == 0) {
		var chosen blenderlink.Instance
		chosen, err = blenderlink.Choose(running, blender.selector)
		running = []blenderlink.Instance{chosen}
	}
	if err != nil {
		c.require("link", "", err)
		return
	}
	for _, instance := range running {
		target := &blenderlink.Found{Machine: blender.machine(), Chosen: instance}
		c.checkLink(ctx, target, instance.String(), timeout)
	}
}

func (c *checkup) checkLink(ctx context.Context, target blenderlink.Target, name string, timeout time.Duration) {
	link := blenderlink.New(target)
	defer link.Close()
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, blenderlink.ErrBusy)
	defer cancel()
	work := session.OnLink(link)
	// The first request also sends the kit, so only the second is timed.
	problem, err := work.UndoProblem(ctx)
	started := time.Now()
	if err == nil {
		problem, err = work.UndoProblem(ctx)
	}
	if !c.require("link", fmt.Sprintf("%s answered in %.1f ms", name, time.Since(started).Seconds()*1000), err) {
		return
	}
	c.require("add-on", addon.Version, nil)
	if problem != "" {
		err = &blenderlink.Refusal{Code: blenderlink.UndoIsOff, Message: problem}
	}
	c.require("undo", "Global Undo is on, with enough steps", err)
}

func (c *checkup) listSettings(settings *config.Config) {
	for _, setting := range config.Table {
		if value, set := settings.Values[setting.Name]; set {
			if setting.Name == "base_url" {
				value.Text = config.Display(value.Text)
			}
			c.line("", "", fmt.Sprintf("%s = %s, from %s", setting.Name, value.Text, value.Source))
		}
	}
}

func (c *checkup) checkModel(ctx context.Context, settings *config.Config) {
	endpoint, err := settings.Endpoint()
	if err == nil {
		err = checkModelIsListed(ctx, endpoint)
	}
	key := "no key"
	if endpoint.Key != "" {
		key = "the key from " + endpoint.KeySource
	}
	c.require("model", fmt.Sprintf("%s at %s, with %s", endpoint.Model, config.Display(endpoint.BaseURL), key), err)
}

func checkModelIsListed(ctx context.Context, endpoint provider.Endpoint) error {
	models, err := provider.New(endpoint).Models(ctx)
	if err != nil || slices.Contains(models, endpoint.Model) || slices.Contains(models, endpoint.Model+":latest") {
		return err
	}
	const remedy = "choose one with /model, or set BURIN_MODEL"
	return fmt.Errorf("the provider does not list the model %s: %s", endpoint.Model, remedy)
}

func (c *checkup) checkTerminal() {
	const advice = "the chat needs a UTF-8 terminal: set LANG=C.UTF-8, and TERM to your terminal's name"
	name := os.Getenv("TERM")
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG"), "UTF-8")
	fine := name != "dumb" && strings.Contains(strings.ToUpper(locale), "UTF")
	c.advise("terminal", fine, cmp.Or(name, "TERM is not set"), advice)
}

func (c *checkup) checkPictures(ctx context.Context, setting string) {
	viewer := pictures.NewViewer(setting)
	switch {
	case viewer.NoColour:
		c.line("ok", "pictures", "off, since NO_COLOR is set")
	case viewer.IsOverridden():
		c.line("ok", "pictures", fmt.Sprintf("%s, from the pictures setting", viewer.Method()))
	case isTerminal(c.console.stdin) && isTerminal(c.console.stdout) && viewer.Probe(ctx) == nil:
		c.line("ok", "pictures", fmt.Sprintf("%s, from what the terminal reports", viewer.Method()))
	default:
		c.line("ok", "pictures", "auto; run this in a terminal, without a pipe, to see the choice")
	}
}

var tmuxAdvice = []struct{ option, wanted, otherwise string }{
	{"escape-time", "10", "Esc is delayed"},
	{"focus-events", "on", "the bell cannot tell that you left the window"},
	{"extended-keys", "on", "Shift+Enter acts as Enter"},
	{"allow-passthrough", "on", "kitty's sharp pictures cannot pass"},
}

func (c *checkup) checkTmux(ctx context.Context) {
	for _, row := range tmuxAdvice {
		output, _ := exec.CommandContext(ctx, "tmux", "show-options", "-gqv", row.option).Output()
		value := strings.TrimSpace(string(output))
		milliseconds, err := strconv.Atoi(value)
		isShortDelay := err == nil && milliseconds <= 50
		isOn := value == "on" || value == "all" || value == "always"
		advice := fmt.Sprintf("%s: add `set -g %s %s` to ~/.tmux.conf", row.otherwise, row.option, row.wanted)
		c.advise("tmux", isOn || isShortDelay, row.option+" "+value, advice)
	}
}
