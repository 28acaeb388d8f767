package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"burin/agent/session"
	"burin/agent/tool"
)

type stopOptions struct {
	console *console
	session func() *session.Session
}

func newStopCommand(f *factory) *cobra.Command {
	opts := &stopOptions{console: f.console, session: f.session}
	return &cobra.Command{
		Use:   "stop",
		Short: "Stop Blender's running turn, whichever client made it",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return runStop(cmd.Context(), opts) },
	}
}

func runStop(ctx context.Context, opts *stopOptions) error {
	work := opts.session()
	stopExplaining := opts.console.explainWaits(work)
	defer stopExplaining()
	prompts, err := work.Stop(ctx)
	if err != nil {
		return err
	}
	if len(prompts) == 0 {
		opts.console.print("No turn is running.")
		return nil
	}
	slowNotice := time.AfterFunc(time.Second, func() {
		opts.console.tell("Stopping: Blender is in native code, which has to return first")
	})
	defer slowNotice.Stop()
	if err := work.Settle(ctx); err != nil {
		return err
	}
	for _, prompt := range prompts {
		opts.console.print("Stopped " + tool.TurnName(prompt))
	}
	return nil
}
