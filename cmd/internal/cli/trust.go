package cli

import (
	"context"
	"strings"

	"burin/agent/trust"
	"burin/blenderlink"
)

// trustKeeper asks about a project's files in the terminal, if someone is there to answer.
func (a *app) trustKeeper() trust.Checker {
	keeper := trust.Checker{StateDir: blenderlink.StateDir(), TrustAll: a.yes}
	if isTerminal(a.stdin) && isTerminal(a.stderr) {
		keeper.Ask = func(ctx context.Context, question, text string) (bool, error) {
			a.tell("\n%s\n", a.redact(strings.TrimSpace(text)))
			answer, err := a.prompter(ctx).Input(question+" Type allow to use it", false)
			return strings.EqualFold(answer, "allow"), err
		}
	}
	return keeper
}
