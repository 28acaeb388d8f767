package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"burin/blenderlink"
)

func (a *app) launchCommand() *cobra.Command {
	var launch blenderlink.Launch
	cmd := &cobra.Command{
		Use:     "launch [--headless] [FILE.blend] [-- BLENDER_ARGS]",
		Short:   "Start Blender with the add-on loaded, changing no preference",
		Example: "  burin launch ship.blend -- --factory-startup",
		RunE: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, launch.Args = args[:dash], args[dash:]
			}
			if len(args) > 1 {
				return usageError{errors.New("launch takes one file; put Blender's own options after --")}
			}
			if len(args) == 1 {
				launch.File = args[0]
				if instance, err := blenderlink.Choose(blenderlink.Discover(), launch.File); err == nil {
					a.print("Already open: " + instance.String())
					return nil
				}
			}
			process, err := a.launch(cmd.Context(), launch)
			if err != nil {
				return err
			}
			link := blenderlink.New(process.Target())
			defer link.Close()
			if err := link.Settle(cmd.Context()); err != nil {
				return err
			}
			a.print("Started " + process.String())
			return nil
		},
	}
	cmd.Flags().BoolVar(&launch.Headless, "headless", false, "Open no window")
	return cmd
}
