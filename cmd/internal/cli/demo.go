package cli

import (
	"context"

	"github.com/spf13/cobra"

	"burin/agent/chat"
	"burin/blenderlink"
	"burin/cmd/internal/demo"
	"burin/tui"
)

// newDemoCommand returns the chat, set to begin with /demo.
func newDemoCommand(f *factory) *cobra.Command {
	opts := newChatOptions(f)
	opts.openWithDemo = true
	return &cobra.Command{
		Use:   "demo",
		Short: "Watch a model-written replay build a spaceship in a fresh Blender; needs no key",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return runChat(cmd.Context(), opts) },
	}
}

// startDemo always starts a Blender, since the replay must not touch the user's work.
func startDemo(ctx context.Context, link *blenderlink.Link) (chat.Model, []tui.DemoStep, error) {
	launch := blenderlink.Launch{Args: []string{"--factory-startup", "--python-expr", demo.View}}
	process, err := startBlender(ctx, launch)
	if err != nil {
		return nil, nil, err
	}
	link.Switch(process.Target())
	return demo.Model{}, demo.Steps(), link.Connect(ctx)
}
