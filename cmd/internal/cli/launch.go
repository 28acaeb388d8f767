package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"burin/blenderlink"
)

type launchOptions struct {
	console *console

	launch blenderlink.Launch
}

func newLaunchCommand(f *factory) *cobra.Command {
	opts := &launchOptions{console: f.console}
	cmd := &cobra.Command{
		Use:     "launch [--headless] [FILE.blend] [-- BLENDER_ARGS]",
		Short:   "Start Blender with the add-on loaded, changing no preference",
		Example: "  burin launch ship.blend -- --factory-startup",
		RunE: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, opts.launch.Args = args[:dash], args[dash:]
			}
			if len(args) > 1 {
				return usageError{errors.New("launch takes one file; put Blender's own options after --")}
			}
			opts.launch.File = optionalArgument(args, 0)
			return runLaunch(cmd.Context(), opts)
		},
	}
	cmd.Flags().BoolVar(&opts.launch.Headless, "headless", false, "Open no window")
	return cmd
}

func runLaunch(ctx context.Context, opts *launchOptions) error {
	if opts.launch.File != "" {
		if instance, err := blenderlink.Choose(blenderlink.Discover(), opts.launch.File); err == nil {
			opts.console.print("Already open: " + instance.String())
			return nil
		}
	}
	process, err := startBlender(ctx, opts.launch)
	if err != nil {
		return err
	}
	link := blenderlink.New(process.Target())
	defer link.Close()
	if err := link.Settle(ctx); err != nil {
		return err
	}
	opts.console.print("Started " + process.String())
	return nil
}
