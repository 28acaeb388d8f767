package cli

import (
	"context"

	"github.com/spf13/cobra"

	"burin/agent/chat"
	"burin/blenderlink"
	"burin/cmd/internal/demo"
	"burin/tui"
)

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Watch a model-written replay build a spaceship in a fresh Blender; needs no key",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options, err := a.chatOptions()
			if err != nil {
				return err
			}
			options.OpenWithDemo, options.Greeting = true, nil
			return tui.Run(cmd.Context(), options)
		},
	}
}

// startDemo always starts a Blender, since the replay must not touch the user's work.
func (a *app) startDemo(ctx context.Context, link *blenderlink.Link) (chat.Model, []string, error) {
	const noSplash = "import bpy; bpy.context.preferences.view.show_splash = False"
	process, err := a.launch(ctx, blenderlink.Launch{Args: []string{"--factory-startup", "--python-expr", noSplash}})
	if err != nil {
		return nil, nil, err
	}
	link.Switch(process.Target())
	return demo.Model{}, demo.Prompts(), link.Connect(ctx)
}
