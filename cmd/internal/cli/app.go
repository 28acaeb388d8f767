package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"burin/agent"
	"burin/agent/assets"
	"burin/agent/history"
	"burin/agent/picture"
	"burin/agent/tool"
	"burin/agent/toolset"
	"burin/blenderlink"
	"burin/cmd/internal/config"
	"burin/tui/plain"
)

// app holds the streams, the global flags, and what commands make on first use.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	batch                  batch
	selector, address, ssh string
	yes                    bool
	flags                  map[string]*string

	config   *config.Config
	cleanups []func()
}

func (a *app) close() {
	for _, cleanup := range slices.Backward(a.cleanups) {
		cleanup()
	}
}

func (a *app) settings() (*config.Config, error) {
	if a.config != nil {
		return a.config, nil
	}
	given := map[string]string{}
	for name, value := range a.flags {
		given[name] = *value
	}
	loaded, err := config.Load(given)
	if err == nil {
		a.config = loaded
	}
	return loaded, err
}

func (a *app) redact(text string) string {
	if a.config == nil {
		return text
	}
	return a.config.Keys.Redact(text)
}

func (a *app) target() blenderlink.Target {
	if a.address != "" {
		return blenderlink.Address{HostPort: a.address, Token: strings.TrimSpace(os.Getenv("BURIN_TOKEN"))}
	}
	return &blenderlink.Found{Machine: a.machine(), Selector: a.selector}
}

func (a *app) machine() blenderlink.Machine {
	if a.ssh != "" {
		return blenderlink.SSH(a.ssh)
	}
	return blenderlink.ThisMachine{}
}

func (a *app) link() *blenderlink.Link {
	link := blenderlink.New(a.target())
	a.cleanups = append(a.cleanups, link.Close)
	return link
}

func (a *app) store() history.Store { return history.Store{Root: blenderlink.StateDir()} }

// conversationPictures are kept with the history; those of single calls only for a week.
func (a *app) conversationPictures() picture.Store { return picture.Store{Dir: a.store().Pictures()} }

func (a *app) remote() bool { return a.address+a.ssh != "" }

func (a *app) assets() *assets.Client {
	cache, _ := os.UserCacheDir()
	return &assets.Client{
		Cache: filepath.Join(cmp.Or(os.Getenv("BURIN_HOME"), filepath.Join(cache, "burin")), "cache"),
		Jobs:  filepath.Join(blenderlink.StateDir(), "jobs"),
		Has:   a.config.Keys.Has,
		Setting: func(name string) string {
			value, _, _ := a.config.Keys.Get(name) // without its key, a service says what it needs
			return value
		},
	}
}

func (a *app) runner() (*tool.Runner, error) {
	return a.runnerWith(
		picture.Store{Dir: filepath.Join(blenderlink.StateDir(), "recent-pictures"), Keep: 7 * 24 * time.Hour},
	)
}

func (a *app) runnerWith(pictures picture.Store) (*tool.Runner, error) {
	settings, err := a.settings()
	if err != nil {
		return nil, err
	}
	setup := toolset.Setup{
		Pictures: pictures,
		Renders:  filepath.Join(blenderlink.StateDir(), "renders"),
		Assets:   a.assets(),
		Remote:   a.remote(),
	}
	runner := &tool.Runner{Link: a.link(), Tools: toolset.All(setup), Redact: settings.Keys.Redact}
	policy := tool.Policy(strings.ToLower(cmp.Or(settings.Get("approval"), string(tool.AskOutsideUndo))))
	if a.yes && policy != tool.ReadOnly {
		policy = tool.AskNothing
	}
	runner.SetPolicy(policy)
	return runner, nil
}

// agent returns an agent without a model.
func (a *app) agent() (*agent.Agent, error) {
	runner, err := a.runnerWith(a.conversationPictures())
	if err != nil {
		return nil, err
	}
	return &agent.Agent{
		Runner: runner, Store: a.store(), Limits: a.config.Limits(), Unbound: a.batch.wanted(),
		SettingsDir: a.config.Dir, Trust: a.trustKeeper(), Remote: a.remote(),
	}, nil
}

func (a *app) launch(ctx context.Context, launch blenderlink.Launch) (*blenderlink.Process, error) {
	launch.Env = config.EnvironmentWithoutKeys()
	return launch.Start(ctx)
}

// print writes lines that may hold other people's text to standard output.
func (a *app) print(lines ...string) {
	for _, line := range lines {
		fmt.Fprintln(a.stdout, plain.Text(line))
	}
}

// tell writes progress to standard error.
func (a *app) tell(format string, args ...any) {
	fmt.Fprintln(a.stderr, plain.Text(fmt.Sprintf(format, args...)))
}

// tellWaits says on standard error why Blender is not answering.
func (a *app) tellWaits(link *blenderlink.Link) {
	told := make(chan string, 1)
	told <- ""
	a.cleanups = append(a.cleanups, link.Watch(func(status blenderlink.Status) {
		reason := ""
		if status.Busy {
			reason = "Blender is reachable but busy; waiting"
		} else if status.Waiting != "" {
			reason = "Waiting until the user finishes in Blender (" + status.Waiting + ")"
		}
		if reason != <-told && reason != "" {
			a.tell("%s", reason)
		}
		told <- reason
	}))
}
