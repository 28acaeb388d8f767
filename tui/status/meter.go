package status

import (
	"cmp"
	"fmt"

	"burin/agent"
	"burin/agent/chat"
)

// Meter counts what the conversation has used.
type Meter struct {
	total, last chat.Usage
	// Limit is the size of the context in tokens, or 0 if that is not known.
	Limit int
}

// Add counts a reply of the model.
func (u *Meter) Add(reply agent.Replied) {
	if reply.Usage.Input > 0 {
		u.total.Add(reply.Usage)
		u.last, u.Limit = reply.Usage, cmp.Or(reply.ContextTokens, u.Limit)
	}
}

// parts are in the order in which a narrow pane keeps them.
func (u *Meter) parts() []string {
	if u.total.Input == 0 {
		return nil
	}
	used := u.last.Input + u.last.Output
	parts := []string{"context " + thousands(used)}
	if u.Limit > 0 {
		parts[0] = fmt.Sprintf("context %d%%", used*100/u.Limit)
	}
	if u.total.USD > 0 {
		parts = append(parts, fmt.Sprintf("$%.3f", u.total.USD))
	}
	parts = append(parts, thousands(u.total.Input+u.total.Output)+" tokens")
	if u.total.Cached > 0 {
		parts = append(parts, fmt.Sprintf("%d%% cached", u.total.Cached*100/u.total.Input))
	}
	return parts
}

func thousands(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%.1fk", float64(n)/1000)
}
