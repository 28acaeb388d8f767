package tui

import "context"

// askTrust shows a file that came with the project, and asks whether to use it.
func (m *model) askTrust(ctx context.Context, question, text string) (bool, error) {
	return confirm(ctx, m, question, m.Agent.Runner.WithoutSecrets(text))
}
