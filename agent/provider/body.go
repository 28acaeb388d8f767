package provider

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"time"

	"burin/agent/chat"
)

// tailBytes is how much of the end of a response is kept to explain a failure.
const tailBytes = 4096

// watchedBody restarts the stall timer whenever bytes arrive, keep-alive comments included, and keeps the last ones.
type watchedBody struct {
	io.Reader
	timer    *time.Timer
	patience time.Duration
	tail     []byte
	// first is the first byte that is not white space, or zero.
	first byte
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	b.timer.Reset(b.patience)
	if text := bytes.TrimSpace(p[:n]); b.first == 0 && len(text) > 0 {
		b.first = text[0]
	}
	b.tail = append(b.tail[max(0, len(b.tail)-tailBytes):], p[:n]...)
	return n, err
}

// diagnose explains a stream that ended without a finish reason.
func (b *watchedBody) diagnose(c *Client) error {
	text := string(b.tail)
	if at := strings.LastIndex("\n"+text, "\nerror:"); at >= 0 {
		return parseServiceError(0, []byte(text[at+len("error:"):]))
	}
	trimmed := strings.TrimSpace(text)
	if strings.HasPrefix(trimmed, "{") && strings.Contains(trimmed, `"error"`) && json.Valid(b.tail) {
		return parseServiceError(0, b.tail)
	}
	mayBeStream := trimmed == "" || strings.Contains(text, "data:") || strings.HasPrefix(trimmed, ":")
	isPageOrJSON := b.first == '<' || b.first == '{' || b.first == '['
	if isPageOrJSON || (!mayBeStream && len(text) < tailBytes) {
		const remedy = "check that the base URL is a Chat Completions endpoint (it often ends in /v1)"
		return &chat.Error{Message: host(c.BaseURL) + " did not answer with a stream: " + remedy}
	}
	return errCutOff
}

var errCutOff = &chat.Error{Fault: chat.Passing, Message: "the reply was cut off: try again"}

// These may be an accident, or the way that the server always answers. They are worth one more try.
var (
	errMalformed  = &chat.Error{Fault: chat.Passing, Message: "the reply held an event that is not JSON: try again"}
	errUnfinished = &chat.Error{
		Fault:   chat.Passing,
		Message: "the reply was cut off without a finish reason: try again",
	}
)

// stopIfRepeated makes a doubtful fault fatal when it comes twice in a row.
func (c *Client) stopIfRepeated(err error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	doubtful := errors.Is(err, errMalformed) || errors.Is(err, errUnfinished)
	repeated := doubtful && c.doubted
	c.doubted = doubtful && !repeated
	if !repeated {
		return err
	}
	const remedy = "check the server's log, or choose another model with /model"
	return &chat.Error{Message: host(c.BaseURL) + " twice sent a reply that was malformed or unfinished: " + remedy}
}
