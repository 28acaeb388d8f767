package provider

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"burin/agent/chat"
)

// serviceError is a refusal as the service put it.
type serviceError struct {
	status  int
	message string
	raw     string
	// codes holds the error's code, its type and the like, the most exact first.
	codes []string
	// param is the field of the request that the service blames.
	param      string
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
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	if badCertificate || errors.Is(err, http.ErrSchemeMismatch) {
		fault = chat.Fatal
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
		refusal.readFields(v)
	}
	if match := retryDelay.FindSubmatch(body); match != nil {
		refusal.retryAfter, _ = time.ParseDuration(string(match[1]))
	}
	return refusal
}

func (e *serviceError) readFields(object fields) {
	for _, name := range []string{"detail", "message"} {
		if message, ok := object[name].(string); ok {
			e.message = message
		}
	}
	e.param, _ = object["param"].(string)
	if metadata, ok := object["metadata"].(fields); ok && metadata["raw"] != nil {
		// A router passes on the refusal of the service behind it.
		upstream := parseServiceError(0, fmt.Append(nil, metadata["raw"]))
		e.message += ": " + upstream.message
		e.codes, e.param = upstream.codes, cmp.Or(e.param, upstream.param)
	}
	details, _ := object["details"].(fields)
	if code, ok := details["error_code"].(string); ok {
		e.codes = append(e.codes, code)
	}
	for _, name := range []string{"code", "status_code", "type", "status"} {
		code := fmt.Sprint(object[name])
		if status, err := strconv.Atoi(code); err == nil && status >= 400 && status < 600 {
			e.status = cmp.Or(e.status, status)
		} else if _, isText := object[name].(string); isText {
			e.codes = append(e.codes, code)
		}
	}
}

var contextSize = phrase(`maximum (?:context|prompt|model) length (?:is|of) (\d+)|"n_ctx":\s*(\d+)|` +
	`> (\d+) maximum|context length (?:\(|of only )(\d+)`)

// explain turns a refusal into an error that names the cause and the remedy.
func (c *Client) explain(refusal *serviceError) *chat.Error {
	message := refusal.message
	if c.Key != "" {
		message = strings.ReplaceAll(message, c.Key, "[key]")
	}
	said := fmt.Sprintf("%.300s", cmp.Or(strings.Join(strings.Fields(message), " "), http.StatusText(refusal.status)))
	failure := &chat.Error{RetryAfter: refusal.retryAfter}
	what, remedy := "refused the request", "try again, or choose another model with /model"
	switch refusal.cause() {
	case badKey:
		what, remedy = "refused the key", "check "+cmp.Or(
			c.KeySource,
			"the key",
		)+", or run `burin login` (/login in the chat)"
		if c.Key == "" {
			what, remedy = "wants a key", "set "+cmp.Or(
				c.KeySource,
				"one",
			)+", or run `burin login` (/login in the chat)"
		}
	case noCredit:
		what = "says there is no credit for this model"
		remedy = "top up the account, or choose another model with /model"
	case rateLimit:
		what, remedy = "is limiting requests", "wait a little and try again"
		failure.Fault = chat.Passing
	case overflow, bodyTooLarge:
		what = "says the conversation is too long"
		remedy = cmp.Or(c.Provider.contextRemedy, "start a new one with /new")
		failure.Fault = chat.Overflow
		if match := contextSize.FindStringSubmatch(refusal.raw); match != nil {
			size, _ := strconv.Atoi(strings.Join(match[1:], ""))
			c.learn(Facts{ContextTokens: size})
		}
	case unknownModel:
		what, remedy = fmt.Sprintf("does not know the model %q", c.Model), "choose one with /model, or set BURIN_MODEL"
	case noTools:
		what = "does not let this model call tools"
		remedy = "turn on tool calling in the model's server, or choose another model with /model"
	case outage:
		what = "failed"
		failure.Fault = chat.Passing
	default:
		if refusal.status == http.StatusNotFound || refusal.status/100 == 3 {
			remedy = "check the base URL (it often ends in /v1) and the model's name"
		}
	}
	failure.Message = fmt.Sprintf("%s %s (%s): %s", host(c.BaseURL), what, said, remedy)
	return failure
}
