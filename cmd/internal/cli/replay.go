package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"burin/agent"
	"burin/agent/script"
	"burin/agent/textfile"
)

const maxReplayFile = 64 << 20

func (a *app) replayCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "replay FILE",
		Short:   "Play an exported conversation without a model, one undo step per turn",
		Example: "  burin replay ship.py",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			out := a.printer(asJSON)
			return out.finish(a.replay(cmd.Context(), args[0], out))
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "Print one JSON event per line")
	return a.withBatchFlags(cmd)
}

func (a *app) replay(ctx context.Context, file string, out *printer) error {
	text, err := textfile.Read(file, maxReplayFile)
	if err != nil {
		return err
	}
	assistant, err := a.agent()
	if err != nil {
		return err
	}
	turns, err := script.Parse(text, assistant.Runner.Tools)
	if err != nil {
		return fmt.Errorf("cannot replay %s: %w", file, err)
	}
	return a.withBlender(ctx, assistant.Runner, func() error {
		if a.batch.wanted() {
			assistant.StartOver()
		}
		for i, turn := range turns {
			if err := assistant.Do(ctx, turn.Prompt, turn.Calls, out.event); errors.Is(err, agent.ErrCallFailed) {
				return fmt.Errorf(
					"the replay ended at turn %d of %d, where %w: the reason is above",
					i+1,
					len(turns),
					err,
				)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
}
