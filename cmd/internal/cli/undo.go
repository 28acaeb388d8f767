package cli

import (
	"context"
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"burin/agent/session"
)

const forceHelp = "Go ahead even if other edits go too"

type undoOptions struct {
	console *console
	session func() *session.Session

	turns     int
	force     bool
	onlyFiles bool
}

func newUndoCommand(f *factory) *cobra.Command {
	opts := &undoOptions{console: f.console, session: f.session, turns: 1}
	cmd := &cobra.Command{
		Use:   "undo [N] [--force] [--files]",
		Short: "Take back Blender's latest turn, whichever client made it",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				turns, err := strconv.Atoi(args[0])
				if err != nil || turns < 1 {
					return usageError{errors.New("N is a number of turns, such as 2")}
				}
				opts.turns = turns
			}
			return runUndo(cmd.Context(), opts)
		},
	}
	const filesHelp = "Undo nothing more, but put back the files of the turns that are undone"
	cmd.Flags().BoolVar(&opts.force, "force", false, forceHelp)
	cmd.Flags().BoolVar(&opts.onlyFiles, "files", false, filesHelp)
	return cmd
}

func runUndo(ctx context.Context, opts *undoOptions) error {
	work := opts.session()
	stopExplaining := opts.console.explainWaits(work)
	defer stopExplaining()
	if opts.onlyFiles {
		files, err := work.PutFilesBack(ctx)
		if err == nil && len(files.Files) == 0 {
			opts.console.print("No undone turn has files to put back.")
		}
		opts.console.print(files.Lines()...)
		return err
	}
	undone, err := work.Undo(ctx, session.UndoOptions{Turns: opts.turns, Force: opts.force})
	opts.console.print(undone.Lines()...)
	if err != nil {
		return err
	}
	files, err := work.OfferFiles(ctx, opts.console.dialogs(ctx), undone)
	opts.console.print(files.Lines()...)
	return err
}
