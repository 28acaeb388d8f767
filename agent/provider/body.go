package provider

import (
	"encoding/json"
	"io"
	"strings"
	"time"

	"burin/agent/chat"
)

// watchedBody counts any byte as a sign of life, comments included, and keeps the last few for diagnosis.
type watchedBody struct {
	io.Reader
	timer    *time.Timer
	patience time.Duration
	tail     []byte
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	b.timer.Reset(b.patience)
	b.tail = append(b.tail[max(0, len(b.tail)-4096):], p[:n]...)
	return n, err
}

// diagnose explains a stream that ended without a finish reason.
func (b *watchedBody) diagnose(c *Client) error {
	text := string(b.tail)
	if at := strings.LastIndex("\n"+text, "\nerror:"); at >= 0 {
		return parseServiceError(0, []byte(text[at+len("error:"):]))
	}
	if trimmed := strings.TrimSpace(
		text,
	); strings.HasPrefix(trimmed, "{") && strings.Contains(trimmed, `"error"`) &&
		json.Valid(b.tail) {
		return parseServiceError(0, b.tail)
	} else if trimmed != "" && !strings.Contains(text, "data:") && !strings.HasPrefix(trimmed, ":") &&
		len(text) < 4096 {
		return &chat.Error{
			Message: host(
				c.BaseURL,
			) + " did not answer with a stream: check that the base URL is a Chat Completions endpoint (it often ends in /v1)",
		}
	}
	return errCut
}

var errCut = &chat.Error{Fault: chat.Passing, Message: "the reply was cut off: try again"}
