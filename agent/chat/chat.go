// Package chat holds the types that the model loop, the providers and the history share.
package chat

import (
	"context"
	"encoding/json"
	"time"
)

// Model streams replies.
type Model interface {
	// Stream returns the whole reply, or an error and what arrived before it. Failures of the service are *Error.
	Stream(ctx context.Context, request Request, onDelta func(Delta)) (Reply, error)
	// Info may ask the service once, and then remembers.
	Info(ctx context.Context) Info
}

// Info describes a model. Zero means unknown.
type Info struct {
	Name          string
	ContextTokens int
	// ContextRemedy tells how to get a larger context.
	ContextRemedy string
	// Unpriced says that the model may cost money, and that its prices are not known.
	Unpriced bool
}

// Request is a conversation so far.
type Request struct {
	System   string
	Tools    []ToolSpec
	Messages []*Message
	// Unwatched says that nobody sees the deltas, so notices wait for a later request.
	Unwatched bool
}

// ToolSpec is what a model is told about a tool.
type ToolSpec struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"parameters"`
}

// Role is the author of a message.
type Role string

// The authors.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Message never changes once it has been in a request, so providers may cache its encoding by pointer.
type Message struct {
	Role      Role       `json:"role"`
	Text      string     `json:"text,omitempty"`
	Images    []Image    `json:"images,omitempty"`
	Reasoning string     `json:"reasoning,omitempty"`
	Calls     []ToolCall `json:"calls,omitempty"`
	// CallID is the call that a tool message answers.
	CallID string `json:"call_id,omitempty"`
	// Origin is the endpoint and model that wrote the message.
	Origin string `json:"origin,omitempty"`
	// Replay is data that the service wants back with the message, such as signed reasoning. Only Origin gets it.
	Replay json.RawMessage `json:"replay,omitempty"`
}

// ToolCall is a model's request to run a tool. Arguments is JSON if the model got it right.
type ToolCall struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments string          `json:"arguments"`
	Signature json.RawMessage `json:"signature,omitempty"`
}

// Image is a picture in a file.
type Image struct {
	Path string `json:"path"`
	MIME string `json:"mime"`
	// Source is the file that the user attached, of which Path is a scaled copy.
	Source string `json:"source,omitempty"`
}

// Reply is one round's answer.
type Reply struct {
	Message
	Usage Usage
	// Truncated says that the reply hit the length limit, so its calls may be half-made.
	Truncated bool
	// Uncounted says that the service did not tell how many tokens the reply took.
	Uncounted bool
}

// Usage counts tokens. Input includes Cached, which was read from the service's cache, and CacheWritten.
type Usage struct {
	Input        int     `json:"input"`
	Cached       int     `json:"cached"`
	CacheWritten int     `json:"cache_written,omitempty"`
	Output       int     `json:"output"`
	USD          float64 `json:"usd,omitempty"`
}

// Add adds another round's usage.
func (u *Usage) Add(other Usage) {
	u.Input += other.Input
	u.Cached += other.Cached
	u.CacheWritten += other.CacheWritten
	u.Output += other.Output
	u.USD += other.USD
}

// Delta is a piece of a streaming reply. One field is set.
type Delta struct {
	Reasoning string
	Text      string
	// Call holds the call's place in the reply, its name, and the next piece of its arguments.
	Call *CallDelta
	// Retract takes back the text so far, which has turned out to be reasoning and follows as that.
	Retract bool
	// Notice tells the user that the provider now sends less than before, and why. It is no part of the reply.
	Notice string
}

// CallDelta is a piece of a tool call.
type CallDelta struct {
	Index     int
	Name      string
	Arguments string
}

// Fault classifies an Error by what the loop should do.
type Fault int

// The faults.
const (
	// Fatal means that trying again will not help.
	Fatal Fault = iota
	// Passing means that the same request may succeed a little later.
	Passing
	// Overflow means that the conversation is too long for the model, and must be compacted.
	Overflow
)

// Error is a failure of the model's service. Its message names the remedy.
type Error struct {
	Fault   Fault
	Message string
	// RetryAfter is how long the service asked to wait before the next request.
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Message }
