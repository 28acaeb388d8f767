package cli

import (
	"context"

	"burin/agent/tool"
)

// withBlender connects the runner of a command that runs without the chat, and does the work.
func (a *app) withBlender(ctx context.Context, runner *tool.Runner, work func() error) error {
	a.askInTerminal(runner)
	a.tellWaits(runner.Link)
	if err := runner.Link.Connect(ctx); err != nil {
		return err
	}
	return work()
}
