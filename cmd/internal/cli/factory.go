package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"burin/agent"
	"burin/agent/assets"
	"burin/agent/history"
	"burin/agent/picture"
	"burin/agent/session"
	"burin/agent/skill"
	"burin/agent/tool"
	"burin/agent/toolset"
	"burin/agent/trust"
	"burin/blenderlink"
	"burin/cmd/internal/config"
)

// Pictures that belong to no conversation are deleted after this long.
const recentPictureAge = 7 * 24 * time.Hour

// globalFlags holds the flags that every command takes. They have their values only once a command runs.
type globalFlags struct {
	blender blenderChoice
	yes     bool
	// settings holds the flags that stand for a setting, by the setting's name.
	settings map[string]*string
}

// factory makes what commands share, and only when one asks for it. So a mistake in the settings file does not
// keep `burin undo` from working. Each command copies what it needs from here into its options.
type factory struct {
	console *console
	flags   *globalFlags

	loadedConfig *config.Config
	links        []*blenderlink.Link
}

func newFactory(console *console) *factory {
	return &factory{console: console, flags: &globalFlags{settings: map[string]*string{}}}
}

// close ends the links that the factory has made.
func (f *factory) close() {
	for _, link := range slices.Backward(f.links) {
		link.Close()
	}
}

// config loads the settings on first use. From then on, the console can redact their keys.
func (f *factory) config() (*config.Config, error) {
	if f.loadedConfig != nil {
		return f.loadedConfig, nil
	}
	given := map[string]string{}
	for name, value := range f.flags.settings {
		given[name] = *value
	}
	settings, err := config.Load(given)
	if err == nil {
		f.loadedConfig = settings
		f.console.redact = settings.Keys.Redact
	}
	return settings, err
}

// link returns a link to the chosen Blender. It connects on first use.
func (f *factory) link() *blenderlink.Link {
	link := blenderlink.New(f.flags.blender.target())
	f.links = append(f.links, link)
	return link
}

// session returns a session that reads no settings, for commands that run no tools.
func (f *factory) session() *session.Session { return session.OnLink(f.link()) }

// runner returns a runner for calls that belong to no conversation.
func (f *factory) runner() (*tool.Runner, error) {
	folder := filepath.Join(blenderlink.StateDir(), "recent-pictures")
	return f.runnerWith(picture.Store{Dir: folder, Keep: recentPictureAge})
}

func (f *factory) runnerWith(pictures picture.Store) (*tool.Runner, error) {
	settings, err := f.config()
	if err != nil {
		return nil, err
	}
	setup := toolset.Setup{
		Pictures: pictures,
		Renders:  filepath.Join(blenderlink.StateDir(), "renders"),
		Assets:   newAssetClient(settings.Keys),
		Skills:   f.skills(settings),
		Trust:    f.earlierTrust(),
		Remote:   f.flags.blender.isRemote(),
	}
	runner := &tool.Runner{Link: f.link(), Tools: toolset.All(setup), Redact: settings.Keys.Redact}
	policy := tool.Policy(strings.ToLower(cmp.Or(settings.Get("approval"), string(tool.AskOutsideUndo))))
	if f.flags.yes && policy != tool.ReadOnly {
		policy = tool.AskNothing
	}
	runner.SetPolicy(policy)
	return runner, nil
}

// agent returns an agent that has no model yet.
func (f *factory) agent() (*agent.Agent, error) {
	settings, err := f.config()
	if err != nil {
		return nil, err
	}
	runner, err := f.runnerWith(conversationPictures())
	if err != nil {
		return nil, err
	}
	checker := f.earlierTrust()
	if f.console.canAsk() {
		checker.Ask = f.console.askForTrust
	}
	return &agent.Agent{
		Runner:      runner,
		Store:       historyStore(),
		Limits:      settings.Limits(),
		SettingsDir: settings.Dir,
		Trust:       checker,
		Skills:      f.skills(settings),
		Remote:      f.flags.blender.isRemote(),
	}, nil
}

// earlierTrust returns a checker that knows the user's stored answers, and asks nothing.
func (f *factory) earlierTrust() trust.Checker {
	return trust.Checker{StateDir: blenderlink.StateDir(), TrustAll: f.flags.yes}
}

func (f *factory) skills(settings *config.Config) skill.Finder {
	return skill.Finder{Own: skill.OwnFolders(settings.Dir), Remote: f.flags.blender.isRemote()}
}

func historyStore() history.Store { return history.Store{Root: blenderlink.StateDir()} }

// conversationPictures is the store of the pictures that stay as long as their conversation does.
func conversationPictures() picture.Store { return picture.Store{Dir: historyStore().Pictures()} }

func newAssetClient(keys *config.Keys) *assets.Client {
	cache, _ := os.UserCacheDir()
	return &assets.Client{
		Cache: filepath.Join(cmp.Or(os.Getenv("BURIN_HOME"), filepath.Join(cache, "burin")), "cache"),
		Jobs:  filepath.Join(blenderlink.StateDir(), "jobs"),
		Has:   keys.Has,
		Setting: func(name string) string {
			value, _, _ := keys.Get(name) // without its key, a service says what it needs
			return value
		},
	}
}
