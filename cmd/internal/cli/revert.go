package cli

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"burin/agent/session"
	"burin/agent/tool"
)

type revertOptions struct {
	console *console
	runner  func() (*tool.Runner, error)
	scene   *sceneOptions

	which session.WhichTurn
}

func newRevertCommand(f *factory) *cobra.Command {
	opts := &revertOptions{console: f.console, runner: f.runner}
	cmd := &cobra.Command{
		Use:   "revert [N] [--force]",
		Short: "Take back the Nth latest editing turn alone, and keep all later work",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				number, err := strconv.Atoi(args[0])
				if err != nil || number < 1 {
					return usageError{errors.New("N is the number of a turn, where 1 is the latest")}
				}
				opts.which.Number = number
			}
			return runRevert(cmd.Context(), opts)
		},
	}
	opts.scene = addSceneFlags(cmd, f)
	return cmd
}

func runRevert(ctx context.Context, opts *revertOptions) error {
	runner, err := opts.runner()
	if err != nil {
		return err
	}
	return opts.scene.use(ctx, runner, func() error {
		result, err := session.RevertOnce(ctx, runner, opts.which)
		switch {
		case err != nil:
			return err
		case result.Status == tool.Stopped:
			return context.Canceled
		case result.Status != tool.OK:
			opts.console.tell("burin: %s", describeFailure(result))
			return errReported
		}
		opts.console.print(strings.Split(result.Text, "\n")...)
		return nil
	})
}
