package provider

import "burin/agent/chat"

// tell gives the user a notice of a downgrade, unless this client has given it before. The caller must not hold c.mu.
func (c *Client) tell(onDelta func(chat.Delta), notice string) {
	c.mu.Lock()
	isNew := notice != "" && !c.told[notice]
	if c.told == nil {
		c.told = map[string]bool{}
	}
	c.told[notice] = true
	c.mu.Unlock()
	if isNew {
		onDelta(chat.Delta{Notice: notice})
	}
}
