package cli

import (
	"context"

	"github.com/spf13/cobra"

	"burin/agent/session"
)

type redoOptions struct {
	console *console
	session func() *session.Session

	force bool
}

func newRedoCommand(f *factory) *cobra.Command {
	opts := &redoOptions{console: f.console, session: f.session}
	cmd := &cobra.Command{
		Use:   "redo [--force]",
		Short: "Bring back the turn that was undone last",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return runRedo(cmd.Context(), opts) },
	}
	cmd.Flags().BoolVar(&opts.force, "force", false, forceHelp)
	return cmd
}

func runRedo(ctx context.Context, opts *redoOptions) error {
	work := opts.session()
	stopExplaining := opts.console.explainWaits(work)
	defer stopExplaining()
	redone, err := work.Redo(ctx, session.UndoOptions{Force: opts.force})
	opts.console.print(redone.Lines()...)
	return err
}
