// Package session is all that a user can do with Burin, for the chat, the command line and the MCP server alike.
// Questions go to the user through Dialogs, and results come back as typed data.
package session

import (
	"context"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/tool"
	"burin/agent/trust"
	"burin/blenderlink"
)

// Session is one user's work with one Blender.
//
// Methods that use the conversation or the model must run one at a time.
// Those that only reach Blender, the queue or the approval mode are safe to call during a turn.
type Session struct {
	agent *agent.Agent
	link  *blenderlink.Link
}

// New returns a session around an agent, which needs no model until Ask or Compact is called.
func New(assistant *agent.Agent) *Session {
	return &Session{agent: assistant, link: assistant.Runner.Link}
}

// OnLink returns a session without tools or history. That is enough to undo, redo, stop, save and look things up.
func OnLink(link *blenderlink.Link) *Session {
	return New(&agent.Agent{Runner: &tool.Runner{Link: link}})
}

// Status returns what is known about Blender, without asking it.
func (s *Session) Status() blenderlink.Status { return s.link.Status() }

// Watch calls changed, on another goroutine, whenever Blender's status changes.
func (s *Session) Watch(changed func(blenderlink.Status)) (stop func()) { return s.link.Watch(changed) }

// Settle waits until Blender has finished what it was asked before.
func (s *Session) Settle(ctx context.Context) error { return s.link.Settle(ctx) }

// WithoutSecrets returns text without the user's keys.
func (s *Session) WithoutSecrets(text string) string { return s.agent.Runner.WithoutSecrets(text) }

// Model returns the model that answers prompts, or nil.
func (s *Session) Model() chat.Model { return s.agent.Model }

// SetModel changes the model that answers prompts.
func (s *Session) SetModel(model chat.Model) { s.agent.Model = model }

// Policy returns the approval mode.
func (s *Session) Policy() tool.Policy { return s.agent.Runner.Policy() }

// SetPolicy changes the approval mode, also for a running turn.
func (s *Session) SetPolicy(policy tool.Policy) { s.agent.Runner.SetPolicy(policy) }

// SetApprovers says who is asked, during a turn, to allow a call and to trust a file that came with the project.
func (s *Session) SetApprovers(calls tool.Approver, files trust.Asker) {
	s.agent.Runner.Ask, s.agent.Trust.Ask = calls, files
}
