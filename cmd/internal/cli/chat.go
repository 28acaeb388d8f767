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
	"burin/cmd/internal/config"
	"burin/cmd/internal/login"
	"burin/tui"
)

const noModelGreeting = "No model is set up yet. Use /login, or set a key such as DEEPSEEK_API_KEY."

type chatOptions struct {
	console *console
	config  func() (*config.Config, error)
	agent   func() (*agent.Agent, error)
	blender *blenderChoice

	file         string
	openWithDemo bool
}

func newChatOptions(f *factory) *chatOptions {
	return &chatOptions{console: f.console, config: f.config, agent: f.agent, blender: &f.flags.blender}
}

func newChatCommand(f *factory) *cobra.Command {
	opts := newChatOptions(f)
	return &cobra.Command{
		Use:   "burin [FILE.blend]",
		Short: "A terminal chat that drives your open Blender, one undo step per turn",
		Example: `  burin                       chat with the open Blender, or start one
  burin ship.blend            chat about this file
  burin run "add a red cube"  one turn without the chat`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions([]string{"blend"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.file = optionalArgument(args, 0)
			return runChat(cmd.Context(), opts)
		},
	}
}

func runChat(ctx context.Context, opts *chatOptions) error {
	if opts.file != "" {
		if err := selectFile(opts.blender, opts.file); err != nil {
			return err
		}
	}
	if !isTerminal(opts.console.stdin) || !isTerminal(opts.console.stdout) {
		return usageError{errors.New("the chat needs a terminal: in scripts use `burin run PROMPT`")}
	}
	settings, err := opts.config()
	if err != nil {
		return err
	}
	assistant, err := opts.agent()
	if err != nil {
		return err
	}
	link := assistant.Runner.Link
	keepAlive := sync.OnceFunc(func() { go link.KeepAlive() })
	options := tui.Options{
		Session:       session.New(assistant),
		Keys:          settings.Bindings,
		Theme:         strings.ToLower(settings.Get("theme")),
		SaveTheme:     settings.SaveTheme,
		Pictures:      conversationPictures(),
		PictureMethod: settings.Get("pictures"),
		HistoryFile:   filepath.Join(blenderlink.StateDir(), "prompts.json"),
		OpenWithDemo:  opts.openWithDemo,
		Models: func(ctx context.Context, ask session.Dialogs, command, argument string) (chat.Model, error) {
			return changeModel(ctx, login.Wizard{Settings: settings, Ask: ask}, command, argument)
		},
		Demo: func(ctx context.Context) (chat.Model, []tui.DemoStep, error) {
			defer keepAlive()
			return startDemo(ctx, link)
		},
		Connect: func(ctx context.Context, ask session.Dialogs, again bool) error {
			defer keepAlive()
			return opts.blender.attach(ctx, link, ask, again)
		},
	}
	endpoint, err := settings.Endpoint()
	switch {
	case err == nil:
		assistant.Model, options.ModelName = provider.New(endpoint), endpoint.Model
	case opts.openWithDemo: // which needs no model
	case errors.Is(err, agent.ErrNoModel):
		options.Greeting = []string{noModelGreeting}
	default:
		options.Greeting = []string{err.Error()}
	}
	return tui.Run(ctx, options)
}

// selectFile makes the chat go to the Blender that has this file open, or to a new one that opens it.
func selectFile(blender *blenderChoice, file string) error {
	if blender.isRemote() {
		blender.selector = file
		return nil
	}
	_, err := os.Stat(file)
	if err != nil && !strings.EqualFold(filepath.Ext(file), ".blend") {
		return usageError{fmt.Errorf(`"%s" is neither a command nor a file`, file)}
	}
	if err != nil {
		return fmt.Errorf("cannot open %s (%w): check the name", file, errors.Unwrap(err))
	}
	blender.selector, err = filepath.Abs(file)
	return err
}

func changeModel(ctx context.Context, wizard login.Wizard, command, argument string) (chat.Model, error) {
	switch command {
	case "login":
		if login.IsAssetService(argument) {
			return nil, wizard.SetUpAssetService(argument)
		}
		return wizard.SetUpProvider(ctx, argument)
	case "effort":
		return wizard.SetEffort(argument)
	}
	return wizard.SwitchModel(ctx, argument)
}
