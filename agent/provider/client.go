package provider

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"

	"burin/agent/chat"
)

const (
	remoteStall  = 3 * time.Minute
	localStall   = 10 * time.Minute
	longestReply = time.Hour
)

// Endpoint says whom to ask.
type Endpoint struct {
	Provider Provider
	BaseURL  string
	Key      string
	// KeySource says where the key came from, or should come from.
	KeySource string
	Model     string
	Effort    string
	// Facts overrides what the table and the service say.
	Facts Facts
	// Stall is how long the service may stay silent; zero means a default.
	Stall time.Duration
}

// Client implements chat.Model for one endpoint.
type Client struct {
	Endpoint
	api        openai.Client
	claude     *anthropic.Client
	catalogued sync.Once

	mu     sync.Mutex
	facts  Facts
	probed bool
	quirks quirks
	// claudeModel matters only to the Messages format.
	claudeModel claudeModel
	// told holds the notices that the user has been given.
	told map[string]bool
	held []heldNotice
	// doubted says that the last request ended in a fault that may recur.
	doubted bool
	// encoded caches each message's JSON, so that a long conversation is not encoded again in every round.
	encoded map[*chat.Message][]byte
}

// quirks are a service's special needs, which the client learns from its refusals.
type quirks struct {
	// textOnly leaves pictures out.
	textOnly bool
	// retired holds the replies whose signed reasoning is left out.
	retired *retiredReplies
	// noMessagesAPI falls back on Chat Completions.
	noMessagesAPI bool
	// noUserAfterTool puts an assistant message between a tool result and a user message.
	noUserAfterTool bool
	// noEcho leaves the fields of Provider.echo out of earlier replies.
	noEcho bool
	// noEffort leaves the effort level out.
	noEffort bool
	// omitted holds the paths of optional fields that are left out, with spaces between them.
	omitted string
	limits  *pictureLimits
}

// exchange says where a request goes, and reads its reply.
type exchange interface {
	path() string
	decode(event []byte, a *assembly) error
}

// dialect is one of OpenAI's wire formats.
type dialect interface {
	exchange
	// envelope returns the request's fields, the name of its list of messages, and the items that come first in it.
	envelope(request chat.Request) (body fields, list string, leading []any)
	encode(message *chat.Message) []any
	// afterResults returns what must follow a run of tool results.
	afterResults(results []*chat.Message, next *chat.Message) []any
}

// New returns a client. It reads nothing from the environment but the proxy settings.
func New(endpoint Endpoint) *Client {
	// A redirect could take the key and the conversation to another host.
	web := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	options := []option.RequestOption{
		option.WithBaseURL(endpoint.BaseURL),
		option.WithHTTPClient(web),
		option.WithMaxRetries(0),
	}
	if endpoint.Key != "" {
		options = append(options, option.WithHeader("Authorization", "Bearer "+endpoint.Key))
	}
	// openai.NewClient would send OPENAI_* variables to any server.
	c := &Client{Endpoint: endpoint, api: openai.Client{Options: options}}
	if endpoint.Provider.messages {
		c.claude, c.claudeModel = claudeAPI(endpoint, web), guessClaudeModel(endpoint.Model)
	}
	c.learn(Facts{})
	return c
}

// Stream implements chat.Model.
func (c *Client) Stream(ctx context.Context, request chat.Request, onDelta func(chat.Delta)) (chat.Reply, error) {
	c.consultCatalogue()
	// The user hears of a downgrade once the service has accepted it, so a guess that did not help is never told.
	accepted := sync.OnceFunc(func() {
		if !request.Unwatched {
			c.tellDowngrades(request, onDelta)
		}
	})
	c.mu.Lock()
	earlier, held := c.quirks, slices.Clone(c.held)
	c.mu.Unlock()
	for {
		reply, err := c.stream(ctx, request, func(delta chat.Delta) {
			accepted()
			onDelta(delta)
		})
		if ctx.Err() != nil {
			return reply, context.Cause(ctx)
		}
		if err == nil {
			accepted()
			reply.Uncounted = reply.Usage == chat.Usage{}
		}
		refusal, refused := errors.AsType[*serviceError](err)
		if !refused {
			return reply, c.stopIfRepeated(err)
		}
		// Once a part of the reply has been shown, only the loop can start again.
		begun := reply.Text != "" || reply.Reasoning != "" || len(reply.Calls) > 0
		if begun {
			return reply, c.explain(refusal)
		}
		if !c.adapt(refusal, request) {
			failure := c.explain(refusal)
			if failure.Fault != chat.Passing {
				c.restore(earlier, held)
			}
			return reply, failure
		}
	}
}

func (c *Client) stream(ctx context.Context, request chat.Request, onDelta func(chat.Delta)) (chat.Reply, error) {
	tooLong := &chat.Error{Message: "the reply took over an hour: try again, or choose another model with /model"}
	ctx, giveUp := context.WithTimeoutCause(ctx, longestReply, tooLong)
	defer giveUp()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	body := &watchedBody{patience: c.stall()}
	body.timer = time.AfterFunc(body.patience, func() {
		message := host(c.BaseURL) + " went silent for " + body.patience.String() + ": try again"
		cancel(&chat.Error{Fault: chat.Passing, Message: message})
	})
	defer body.timer.Stop()

	wire, payload := c.encodeRequest(request)
	response, err := c.post(ctx, wire, payload)
	if err != nil {
		return chat.Reply{}, err
	}
	defer response.Body.Close()
	body.Reader = response.Body
	// A blank line is added, because the decoder would lose a last event that has none after it.
	events := ssestream.NewDecoder(&http.Response{Body: io.NopCloser(io.MultiReader(body, strings.NewReader("\n\n")))})
	a := &assembly{onDelta: onDelta}
	for err == nil && !a.closed && events.Next() {
		if data := bytes.TrimSpace(events.Event().Data); string(data) == "[DONE]" {
			a.closed = true
		} else if bytes.HasPrefix(data, []byte("{")) { // anything else keeps the connection alive
			err = cmp.Or(wire.decode(data, a), a.overLimit())
		}
	}
	reply := a.reply(c.Provider.echo)
	reply.Origin = c.origin()
	reply.Usage.USD = cmp.Or(reply.Usage.USD, c.price(reply.Usage))
	if err == nil && a.finish == "" && !a.isWhole() {
		err = cmp.Or(context.Cause(ctx), body.diagnose(c))
		if a.closed && errors.Is(err, errCutOff) {
			err = errUnfinished
		}
	}
	if errors.Is(err, errMalformed) && !events.Next() { // the connection broke in the middle of the last event
		err = cmp.Or(context.Cause(ctx), error(errCutOff))
	}
	return reply, cmp.Or(err, a.finishError())
}

func (c *Client) post(ctx context.Context, wire exchange, payload []byte) (*http.Response, error) {
	if _, isClaude := wire.(*claudeStream); isClaude {
		return c.callClaude(ctx, wire.path(), payload)
	}
	var response *http.Response
	withBody := option.WithRequestBody("application/json", payload)
	err := c.api.Post(ctx, wire.path(), nil, &response, withBody, option.WithResponseInto(&response))
	return response, c.check(ctx, response, err)
}

func (c *Client) stall() time.Duration {
	if c.Provider.Local {
		return cmp.Or(c.Stall, localStall)
	}
	return cmp.Or(c.Stall, remoteStall)
}

func (c *Client) origin() string {
	origin := host(c.BaseURL) + " " + c.Model
	if c.Provider.messages { // the same host may serve the model through Chat Completions, with other replay data
		origin += " messages"
	}
	return origin
}

func (c *Client) price(usage chat.Usage) float64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	perMillion := c.facts
	uncached := float64(usage.Input-usage.Cached-usage.CacheWritten) * perMillion.Input
	cached := float64(usage.Cached) * cmp.Or(perMillion.Cached, perMillion.Input)
	written := float64(usage.CacheWritten) * cmp.Or(perMillion.CacheWrite, perMillion.Input*cacheWriteFactor)
	output := float64(usage.Output) * perMillion.Output
	return (uncached + cached + written + output) / 1e6
}
