package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"burin/agent"
	"burin/agent/script"
	"burin/agent/session"
	"burin/agent/textfile"
)

const maxReplayFile = 64 << 20

type replayOptions struct {
	printer eventPrinter
	agent   func() (*agent.Agent, error)
	scene   *sceneOptions

	file string
}

func newReplayCommand(f *factory) *cobra.Command {
	opts := &replayOptions{printer: eventPrinter{console: f.console}, agent: f.agent}
	cmd := &cobra.Command{
		Use:     "replay FILE",
		Short:   "Play an exported conversation without a model, one undo step per turn",
		Example: "  burin replay ship.py",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.file = args[0]
			return opts.printer.finish(runReplay(cmd.Context(), opts))
		},
	}
	cmd.Flags().BoolVar(&opts.printer.asJSON, "json", false, "Print one JSON event per line")
	opts.scene = addSceneFlags(cmd, f)
	return cmd
}

func runReplay(ctx context.Context, opts *replayOptions) error {
	text, err := textfile.Read(opts.file, maxReplayFile)
	if err != nil {
		return err
	}
	assistant, err := opts.agent()
	if err != nil {
		return err
	}
	turns, err := script.Parse(text, assistant.Runner.Tools)
	if err != nil {
		return fmt.Errorf("cannot replay %s: %w", opts.file, err)
	}
	assistant.Unbound = opts.scene.isBatch()
	work := session.New(assistant)
	return opts.scene.use(ctx, assistant.Runner, func() error {
		if opts.scene.isBatch() {
			work.StartOver()
		}
		for i, turn := range turns {
			err := work.Do(ctx, turn.Prompt, turn.Calls, opts.printer.event)
			if errors.Is(err, agent.ErrCallFailed) {
				const format = "the replay ended at turn %d of %d, where %w: the reason is above"
				return fmt.Errorf(format, i+1, len(turns), err)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
