package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"burin/agent/chat"
)

// serviceError is a refusal as the service put it.
type serviceError struct {
	status     int
	message    string
	raw        string
	retryAfter time.Duration
}

func (e *serviceError) Error() string { return e.message }

// check turns a failed request into an error. The SDK's own errors hide the service's message.
func (c *Client) check(ctx context.Context, response *http.Response, err error) error {
	if response != nil && response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		body, _ := io.ReadAll(io.LimitReader(response.Body, 1<<16))
		refusal := parseServiceError(response.StatusCode, body)
		refusal.retryAfter = cmp.Or(retryAfter(response.Header), refusal.retryAfter)
		return refusal
	}
	if err == nil || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // without the URL, which may hold a password
	}
	fault := chat.Passing
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
		fault, err = chat.Fatal, failed.Err
	}
	const remedy = "check the base URL, the network, and that the server is running"
	return &chat.Error{Fault: fault, Message: fmt.Sprintf("cannot reach %s (%v): %s", host(c.BaseURL), err, remedy)}
}

func retryAfter(header http.Header) time.Duration {
	if wait, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil {
		return wait
	}
	if when, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(when)
	}
	wait, _ := time.ParseDuration(header.Get("Retry-After") + "s")
	return wait
}

var retryDelay = regexp.MustCompile(`"retryDelay":\s*"([\d.]+s)"`)

// parseServiceError reads the shapes that services use: {error: {…}}, {error: "…"}, a flat object, or a list of one.
func parseServiceError(status int, body []byte) *serviceError {
	var parsed any
	_ = json.Unmarshal(body, &parsed) // anything else is quoted as it is
	if list, ok := parsed.([]any); ok && len(list) > 0 {
		parsed = list[0]
	}
	if object, ok := parsed.(fields); ok && object["error"] != nil {
		parsed = object["error"]
	}
	refusal := &serviceError{status: status, raw: string(body), message: string(body)}
	switch v := parsed.(type) {
	case string:
		refusal.message = v
	case fields:
		if message, ok := v["message"].(string); ok {
			refusal.message = message
		}
		if metadata, ok := v["metadata"].(fields); ok && metadata["raw"] != nil {
			refusal.message += fmt.Sprint(": ", metadata["raw"])
		}
		for _, name := range []string{"code", "status_code"} {
			if code, ok := v[name].(float64); ok && refusal.status == 0 {
				refusal.status = int(code)
			}
		}
	}
	if match := retryDelay.FindSubmatch(body); match != nil {
		refusal.retryAfter, _ = time.ParseDuration(string(match[1]))
	}
	return refusal
}

// What the services' refusals say, by cause.
var (
	noCredit = regexp.MustCompile(
		`(?i)insufficient[_ ](quota|balance|credits)|credit.balance|spend_limit_exceeded|limit: 0\b`,
	)
	badKey       = regexp.MustCompile(`(?i)api[_ ]key[_ ](not valid|invalid)|(pass a |in)valid.api.key`)
	unknownModel = regexp.MustCompile(
		`(?i)model_not_found|model.{0,80}(not found|not exist)|(invalid|unknown|not a valid) model`,
	)
	overflow = regexp.MustCompile(`(?i)context_length_exceeded|exceeds the (available )?context|` +
		`maximum context length|prompt (is )?too long|input token count.*exceeds|` +
		`greater than the context length|request_too_large`)
	contextSize = regexp.MustCompile(`(?i)maximum context length is (\d+)|"n_ctx":\s*(\d+)|> (\d+) maximum`)
	noImages    = regexp.MustCompile(`(?i)image|vision|multi-?modal|mmproj`)
	staleReplay = regexp.MustCompile(`(?i)invalid_encrypted_content|invalid.{0,20}signature`)
	userAfter   = regexp.MustCompile(`(?i)role .user. after role .tool.`)
)

// adapt changes how requests are encoded if that may cure the refusal.
func (c *Client) adapt(refusal *serviceError, request chat.Request) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := c.quirks
	hasImages := slices.ContainsFunc(request.Messages, func(m *chat.Message) bool { return len(m.Images) > 0 })
	switch {
	case refusal.status == 0 || refusal.status == http.StatusTooManyRequests || overflow.MatchString(refusal.raw):
		// Another encoding cannot help, even if the message happens to mention pictures.
	case hasImages && noImages.MatchString(refusal.raw):
		c.quirks.textOnly = true
	case staleReplay.MatchString(refusal.raw):
		c.quirks.dropReplay = true
	case userAfter.MatchString(refusal.raw):
		c.quirks.noUserAfterTool = true
	}
	if c.quirks == before {
		return false
	}
	c.encoded = nil
	return true
}

// explain turns a refusal into an error that names the cause and the remedy.
func (c *Client) explain(refusal *serviceError) *chat.Error {
	message := refusal.message
	if c.Key != "" {
		message = strings.ReplaceAll(message, c.Key, "[key]")
	}
	said := fmt.Sprintf("%.300s", cmp.Or(strings.Join(strings.Fields(message), " "), http.StatusText(refusal.status)))
	failure := &chat.Error{RetryAfter: refusal.retryAfter}
	what, remedy := "refused the request", "try again, or choose another model with /model"
	status, raw := refusal.status, refusal.raw
	switch {
	case status == http.StatusUnauthorized || badKey.MatchString(raw):
		what, remedy = "refused the key", "check "+cmp.Or(c.KeySource, "the key")+", or run `burin login`"
		if c.Key == "" {
			what, remedy = "wants a key", "set "+cmp.Or(c.KeySource, "one")+", or run `burin login`"
		}
	case noCredit.MatchString(raw) || (status == http.StatusPaymentRequired && refusal.retryAfter == 0):
		what = "says there is no credit for this model"
		remedy = "top up the account, or choose another model with /model"
	case status == http.StatusTooManyRequests || status == http.StatusPaymentRequired:
		what, remedy = "is limiting requests", "wait a little and try again"
		failure.Fault = chat.Passing
	case overflow.MatchString(raw) || status == http.StatusRequestEntityTooLarge:
		what = "says the conversation is too long"
		remedy = cmp.Or(c.Provider.contextRemedy, "start a new one with /new")
		failure.Fault = chat.Overflow
		if match := contextSize.FindStringSubmatch(raw); match != nil {
			size, _ := strconv.Atoi(strings.Join(match[1:], ""))
			c.learn(Facts{ContextTokens: size})
		}
	case unknownModel.MatchString(raw):
		what, remedy = fmt.Sprintf("does not know the model %q", c.Model), "choose one with /model, or set BURIN_MODEL"
	case status == http.StatusNotFound || status/100 == 3:
		remedy = "check the base URL (it often ends in /v1) and the model's name"
	case status == 0, // the error came in the middle of a stream
		status == http.StatusRequestTimeout, status == http.StatusConflict, status >= http.StatusInternalServerError:
		what = "failed"
		failure.Fault = chat.Passing
	}
	failure.Message = fmt.Sprintf("%s %s (%s): %s", host(c.BaseURL), what, said, remedy)
	return failure
}
