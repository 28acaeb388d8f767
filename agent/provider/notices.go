package provider

import (
	"slices"

	"burin/agent/chat"
)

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

// heldNotice tells of a downgrade that the service has not yet accepted.
type heldNotice struct{ topic, text string }

// hold keeps a notice until a reply begins. It replaces one on the same topic, if it has one. The caller holds c.mu.
func (c *Client) hold(topic, text string) {
	c.held = slices.DeleteFunc(c.held, func(old heldNotice) bool { return topic != "" && old.topic == topic })
	c.held = append(c.held, heldNotice{topic, text})
}

// tellDowngrades says in what ways the request that is being answered falls short of what the user asked for.
func (c *Client) tellDowngrades(request chat.Request, onDelta func(chat.Delta)) {
	c.mu.Lock()
	notices := []string{c.effortNotice()}
	if c.quirks.textOnly && len(c.quirks.limits.sentPictures(request)) > 0 {
		notices = append(notices, c.Model+" cannot see pictures, so Burin leaves them out. /model chooses another.")
	}
	for _, notice := range c.held {
		notices = append(notices, notice.text)
	}
	c.held = nil
	c.mu.Unlock()
	for _, notice := range notices {
		c.tell(onDelta, notice)
	}
}
