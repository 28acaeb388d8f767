package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/provider"
	"burin/agent/session"
	"burin/blenderlink"
	"burin/tui"
)

func (a *app) chatCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "burin [FILE.blend]",
		Short: "A terminal chat that drives your open Blender, one undo step per turn",
		Example: `  burin                       chat with the open Blender, or start one
  burin ship.blend            chat about this file
  burin run "add a red cube"  one turn without the chat`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions([]string{"blend"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && a.remote() {
				a.selector = args[0]
			} else if len(args) == 1 {
				if _, err := os.Stat(args[0]); err != nil && !strings.EqualFold(filepath.Ext(args[0]), ".blend") {
					return usageError{fmt.Errorf("%q is neither a command nor a file", args[0])}
				} else if err != nil {
					return fmt.Errorf("cannot open %s (%w): check the name", args[0], errors.Unwrap(err))
				}
				a.selector, _ = filepath.Abs(args[0])
			}
			options, err := a.chatOptions()
			if err != nil {
				return err
			}
			return tui.Run(cmd.Context(), options)
		},
	}
}

func (a *app) chatOptions() (tui.Options, error) {
	if !isTerminal(a.stdin) || !isTerminal(a.stdout) {
		return tui.Options{}, usageError{errors.New("the chat needs a terminal: in scripts use `burin run PROMPT`")}
	}
	assistant, err := a.agent()
	if err != nil {
		return tui.Options{}, err
	}
	link := assistant.Runner.Link
	keepAlive := sync.OnceFunc(func() { go link.KeepAlive() })
	options := tui.Options{
		Session: session.New(
			assistant,
		),
		Keys:        a.config.Bindings,
		Theme:       strings.ToLower(a.config.Get("theme")),
		Models:      a.changeModel,
		Pictures:    a.conversationPictures(),
		HistoryFile: filepath.Join(blenderlink.StateDir(), "prompts.json"),
		Demo: func(ctx context.Context) (chat.Model, []string, error) {
			defer keepAlive()
			return a.startDemo(ctx, link)
		},
		Connect: func(ctx context.Context, ask session.Dialogs, again bool) error {
			defer keepAlive()
			return a.attach(ctx, link, ask, again)
		},
	}
	endpoint, err := a.config.Endpoint()
	switch {
	case errors.Is(err, agent.ErrNoModel):
		options.Greeting = []string{noModelGreeting}
	case err != nil:
		options.Greeting = []string{err.Error()}
	default:
		assistant.Model, options.ModelName = provider.New(endpoint), endpoint.Model
	}
	return options, nil
}

const noModelGreeting = `No model is set up yet.
/login sets one up in a minute, and finds a local server. A key such as DEEPSEEK_API_KEY in the environment also works.
/demo shows what Burin does, with no key, in a Blender of its own.
/py CODE runs Python in Blender without a model.`

func (a *app) changeModel(ctx context.Context, ask session.Dialogs, command, argument string) (chat.Model, error) {
	switch command {
	case "login":
		return a.config.Login(ctx, ask, argument)
	case "effort":
		return a.config.SetEffort(ask, argument)
	}
	return a.config.SwitchModel(ctx, ask, argument)
}
