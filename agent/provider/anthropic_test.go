package provider

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"burin/agent/chat"
	"burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

const sonnet, haiku = "claude-sonnet-5-5", "claude-haiku-4-5"

// claudeChat is a conversation with the strict mock.
type claudeChat struct {
	*Client
	server   *providertest.Server
	system   string
	messages []*chat.Message
	notices  []string
}

func newClaudeChat(t *testing.T, model string, script ...providertest.Reply) *claudeChat {
	server := providertest.New(t, "anthropic", script...)
	p, _ := Named("anthropic")
	endpoint := Endpoint{Provider: p, BaseURL: server.URL, Model: model, Key: "sk-secret-key", KeySource: "THE_KEY"}
	messages := []*chat.Message{{Role: chat.User, Text: "hi"}}
	return &claudeChat{Client: New(endpoint), server: server, system: "Be brief.", messages: messages}
}

// round asks once, and adds the reply and then its results or a new prompt.
func (c *claudeChat) round(t *testing.T, script ...providertest.Reply) (chat.Reply, error) {
	c.server.Add(script...)
	c.Info(t.Context())
	tools := []chat.ToolSpec{{Name: "f", Description: "d", Schema: []byte(`{"type":"object"}`)}}
	request := chat.Request{System: c.system, Tools: tools, Messages: c.messages}
	reply, err := c.Stream(t.Context(), request, func(delta chat.Delta) {
		if delta.Notice != "" {
			c.notices = append(c.notices, delta.Notice)
		}
	})
	if err != nil {
		return reply, err
	}
	c.messages = append(c.messages, &reply.Message)
	for _, call := range reply.Calls {
		c.messages = append(c.messages, &chat.Message{Role: chat.Tool, CallID: call.ID, Text: "ok"})
	}
	if reply.Calls == nil {
		c.messages = append(c.messages, &chat.Message{Role: chat.User, Text: "more"})
	}
	return reply, nil
}

// think plays one round with a call for each thought, and returns the thoughts that the last request sent back.
func (c *claudeChat) think(t *testing.T, thoughts ...string) string {
	t.Helper()
	for _, thought := range thoughts {
		calls := []providertest.Call{{Name: "f"}}
		_, err := c.round(t, providertest.Reply{Reasoning: thought, Text: "\n", Calls: calls})
		Must(t, err)
	}
	var sent []string
	for _, message := range c.server.Latest().Messages() {
		switch first := message["content"].([]any)[0].(fields); first["type"] {
		case "thinking":
			sent = append(sent, first["thinking"].(string))
		case "redacted_thinking":
			sent = append(sent, "hidden")
		}
	}
	return strings.Join(sent, " ")
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestClaudeLosesOnlyStaleThinking(t *testing.T) {
	c := newClaudeChat(t, sonnet)
	expect(t, "at first", c.think(t, "a", providertest.Redacted, "c", "d"), "a hidden c")
	c.messages[4] = &chat.Message{Role: chat.Tool, CallID: c.messages[4].CallID, Text: "[the rest was dropped]"}
	expect(t, "after a trim", c.think(t, "e", "f"), "a hidden e")
	c.Client = New(c.Endpoint)
	expect(t, "after a restart", c.think(t, "g"), "a hidden e f")
	c.messages = append([]*chat.Message{{Role: chat.User, Text: "A summary"}}, c.messages[5:]...)
	expect(t, "after a summary", c.think(t, "h", "i"), "h")
	c.system = "New instructions."
	expect(t, "after new instructions", c.think(t, "j", "k"), "j")
	expect(t, "requests, of which none was refused", len(c.server.Requests()), 11)

	older := newClaudeChat(t, haiku)
	older.think(t, "a", "b")
	older.system = "New instructions."
	expect(t, "a model that does not bind", older.think(t, "c"), "a b")
}

func TestClaudeKeepsNewThinkingAfterARefusal(t *testing.T) {
	c := newClaudeChat(t, sonnet)
	c.think(t, "a", "b")
	const said = "messages.1.content.0: Invalid `signature` in `thinking` block"
	c.server.Add(providertest.ClaudeError(400, "invalid_request_error", said))
	expect(t, "thoughts", c.think(t, "c", "d", "e"), "c d")
	Contains(t, fmt.Sprint(c.notices), "earlier reasoning")
}

func TestClaudeReadsAllButTheTailFromTheCache(t *testing.T) {
	c := newClaudeChat(t, sonnet)
	c.Facts = Facts{Input: 2, Cached: 0.2, Output: 10}
	before := 0
	for range 3 {
		reply, err := c.round(t, providertest.Reply{Calls: slices.Repeat([]providertest.Call{{Name: "f"}}, 15)})
		Must(t, err)
		usage := reply.Usage
		expect(t, "read", usage.Cached, before)
		expect(t, "written", usage.CacheWritten, usage.Input-before)
		want := (float64(before)*0.2 + float64(usage.CacheWritten)*2.5 + 50*10) / 1e6
		if math.Abs(usage.USD-want) > 1e-12 || usage.CacheWritten == 0 {
			t.Errorf("%+v should cost %g", usage, want)
		}
		before = usage.Input
	}
	c.messages = []*chat.Message{{Role: chat.User, Text: "a new conversation"}}
	if reply, _ := c.round(t, providertest.Reply{Text: "ok"}); reply.Usage.Cached == 0 {
		t.Error("the tools and the system prompt were not cached")
	}
}

func TestClaudeCarriesOnAnyConversation(t *testing.T) {
	picture := chat.Image{Path: filepath.Join(t.TempDir(), "p.png"), MIME: "image/png"}
	Must(t, os.WriteFile(picture.Path, []byte("pixels"), 0o600))
	texts := rapid.SampledFrom([]string{"", " \n", "椅子 <b>", `"}`})
	ids := rapid.SampledFrom([]string{"call_0", "call_1", "functions.f:0", "a|b", strings.Repeat("x", 99)})
	replays := rapid.SampledFrom([]string{`[{"type":"reasoning"}]`, `{"reasoning_content":"x"}`, `null`,
		`{"version":1,"parts":[{"text_bytes":99}]}`})
	chats := []*claudeChat{newClaudeChat(t, sonnet), newClaudeChat(t, haiku)}
	rapid.Check(t, func(r *rapid.T) {
		c := chats[rapid.IntRange(0, 1).Draw(r, "model")]
		c.messages = nil
		for range rapid.IntRange(1, 5).Draw(r, "replies") {
			if rapid.Bool().Draw(r, "prompt") {
				c.messages = append(c.messages, &chat.Message{Role: chat.User, Text: texts.Draw(r, "prompt")})
			}
			reply := &chat.Message{Role: chat.Assistant, Text: texts.Draw(r, "text"), Origin: c.origin()}
			reply.Replay = []byte(replays.Draw(r, "replay"))
			c.messages = append(c.messages, reply)
			for _, id := range rapid.SliceOfNDistinct(ids, 0, 3, rapid.ID).Draw(r, "ids") {
				call := chat.ToolCall{ID: id, Name: "a.b c", Arguments: texts.Draw(r, "input")}
				reply.Calls = append(reply.Calls, call)
				result := &chat.Message{Role: chat.Tool, CallID: id, Text: texts.Draw(r, "result")}
				result.Images = []chat.Image{picture}[:rapid.IntRange(0, 1).Draw(r, "pictures")]
				c.messages = append(c.messages, result)
			}
		}
		c.messages = append(c.messages, &chat.Message{Role: chat.User, Text: texts.Draw(r, "last")})
		if _, err := c.round(t, providertest.Reply{Text: "ok"}); err != nil || c.notices != nil {
			r.Fatal(err, c.notices)
		}
	})
}

func TestClaudeGetsOnlyEffortsThatItHas(t *testing.T) {
	const yes = `{"supported":true}`
	described := `{"id":"x","max_input_tokens":500000,"max_tokens":128000,"capabilities":{"image_input":` + yes +
		`,"effort":{"low":` + yes + `,"high":` + yes + `},"thinking":{"types":{"adaptive":` + yes +
		`,"between_tools":` + yes + `}}}}`
	for _, test := range []struct {
		model, effort, want string
		told                bool
	}{
		{sonnet, "", `"thinking":{"display":"summarized","type":"adaptive"}`, false},
		{sonnet, "low", `"effort":"low"`, false},
		{sonnet, "none", `"thinking":{"type":"between_tools"}`, false},
		{sonnet, "max", `"effort":"high"`, true},
		{"claude-opus-5-5", "none", `"effort":"low"`, true},
		{haiku, "high", `"budget_tokens":16000`, false},
		{haiku, "none", `"thinking":{"type":"disabled"}`, false},
	} {
		c := newClaudeChat(t, test.model)
		c.Effort, c.server.Pages["/v1/models/"+sonnet] = test.effort, described
		c.think(t, "a")
		Contains(t, string(c.server.Latest().Raw), test.want)
		expect(t, test.model+" at "+test.effort+" gave a notice", c.notices != nil, test.told)
		if test.model == sonnet {
			expect(t, "context", c.Info(t.Context()).ContextTokens, 500_000)
		}
	}
}

func TestClaudeErrorsGoByStatusAndType(t *testing.T) {
	refusal := providertest.ClaudeError
	inStream := func(kind string) providertest.Reply {
		return providertest.Reply{Status: 200, Body: "event: error\ndata: " + refusal(0, kind, "no").Body + "\n\n"}
	}
	spent := `{"error":{"type":"rate_limit_error","message":"x",` +
		`"details":{"error_code":"enforced_spend_limit_reached"}}}`
	for _, test := range []struct {
		reply providertest.Reply
		want  string
		fault chat.Fault
	}{
		{refusal(401, "authentication_error", "invalid x-api-key sk-secret-key"), "[key]): check THE_KEY", chat.Fatal},
		{refusal(400, "invalid_request_error", "Your credit balance is too low"), "top up", chat.Fatal},
		{refusal(403, "permission_error", "no"), "refused", chat.Fatal},
		{refusal(404, "not_found_error", "model: claude-9"), "does not know the model", chat.Fatal},
		{refusal(400, "invalid_request_error", "prompt is too long: 9001 tokens > 9000 maximum"), "", chat.Overflow},
		{refusal(413, "request_too_large", "too large"), "too long", chat.Overflow},
		{refusal(429, "rate_limit_error", "slow down"), "limiting", chat.Passing},
		{refusal(529, "overloaded_error", "Overloaded"), "Overloaded", chat.Passing},
		{providertest.Reply{Status: 429, Body: spent}, "top up", chat.Fatal},
		{providertest.Reply{Status: 307, Header: map[string]string{"Location": "/v1/messages"}}, "URL", chat.Fatal},
		{inStream("overloaded_error"), "failed", chat.Passing},
		{inStream("invalid_request_error"), "refused", chat.Fatal},
		{providertest.Reply{Text: "a", Finish: "cut"}, "cut off", chat.Passing},
		{providertest.Reply{Text: "a", Finish: "refusal"}, "reword", chat.Fatal},
		{providertest.Reply{Text: "a", Gate: make(chan struct{})}, "went silent", chat.Passing},
	} {
		c := newClaudeChat(t, sonnet)
		if test.reply.Gate != nil {
			c.Stall = 300 * time.Millisecond
		}
		_, err := c.round(t, test.reply)
		failure, ok := errors.AsType[*chat.Error](err)
		if !ok || failure.Fault != test.fault || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%+v: got %#v", test.reply, err)
		}
		expect(t, "requests, as the SDK must not retry", len(c.server.Requests()), 1)
	}
}

func TestNothingOfAnthropicsEnvironmentIsRead(t *testing.T) {
	elsewhere := providertest.New(t, "anthropic")
	t.Setenv("ANTHROPIC_BASE_URL", strings.TrimSuffix(elsewhere.URL, "/v1"))
	t.Setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Extra: leaked")
	t.Setenv("ANTHROPIC_CONFIG_DIR", t.TempDir())
	for _, name := range []string{"API_KEY", "AUTH_TOKEN", "PROFILE", "WORKSPACE_ID", "IDENTITY_TOKEN"} {
		t.Setenv("ANTHROPIC_"+name, "leaked")
	}
	for _, key := range []string{"", "sk-secret-key"} {
		c := newClaudeChat(t, sonnet)
		c.Key = key
		c.Client = New(c.Endpoint)
		c.think(t, "a")
		header := c.server.Latest().Header
		if strings.Contains(fmt.Sprint(header), "leaked") || header.Get("X-Api-Key") != key {
			t.Error(header)
		}
	}
	expect(t, "requests elsewhere", len(elsewhere.Requests()), 0)
}

func TestClaudeListsAnAliasThatTheServiceKnows(t *testing.T) {
	for model, want := range map[string]string{haiku: "[small large " + haiku + "]", "typo": "[small large]"} {
		c := newClaudeChat(t, model)
		c.server.Pages["/v1/models/"+haiku] = `{"id":"claude-haiku-4-5-20251001"}`
		models, err := c.Models(t.Context())
		Must(t, err)
		expect(t, model, fmt.Sprint(models), want)
	}
}

// Burin 0.2.0 spoke Chat Completions to whatever ANTHROPIC_API_URL named.
func TestAGatewayWithoutTheMessagesAPIStillServes(t *testing.T) {
	c := newClaudeChat(t, sonnet, providertest.Reply{Status: http.StatusNotFound, Body: "404 page not found"})
	reply, err := c.round(t, providertest.Reply{Text: "fine"})
	Must(t, err)
	Contains(t, reply.Text+fmt.Sprint(c.notices), "fine", "no Messages API")
}

func FuzzClaudeStream(f *testing.F) {
	f.Add(`{"type":"content_block_start","content_block":{"type":"thinking","signature":"s"}}
{"type":"content_block_start","content_block":{"type":"tool_use","id":7}}
{"type":"content_block_delta","index":"x","delta":{"partial_json":"{"}}
{"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":[]}`)
	f.Fuzz(func(t *testing.T, events string) {
		stream, a := &claudeStream{}, &assembly{onDelta: func(chat.Delta) {}}
		for event := range strings.Lines(events) {
			_ = stream.decode([]byte(event), a)
		}
		reply := a.reply(nil)
		p, _ := Named("anthropic")
		c := New(Endpoint{Provider: p, Model: haiku})
		reply.Origin = c.origin()
		_, body := c.encodeRequest(chat.Request{Messages: []*chat.Message{&reply.Message}})
		if (providertest.Request{Raw: body}).Body() == nil {
			t.Fatalf("the reply cannot be sent back: %s", body)
		}
	})
}

// unmarked returns a request without its marks for the cache, which move and are no part of what is cached.
func unmarked(request providertest.Request) []byte {
	return []byte(strings.ReplaceAll(string(request.Raw), `,"cache_control":{"type":"ephemeral"}`, ""))
}

func TestOtherServicesKeepNewReasoningAfterARefusal(t *testing.T) {
	for name, signed := range map[string]string{"openrouter": `"signature"`, "openai": `"encrypted_content":`} {
		server := providertest.New(t, name)
		c := &claudeChat{Client: clientFor(name, server), server: server}
		c.messages = []*chat.Message{{Role: chat.User, Text: "hi"}}
		for round := range 4 {
			if round == 2 {
				server.Add(providertest.Reply{Status: 400, Body: `{"error":{"code":"invalid_encrypted_content"}}`})
			}
			_, err := c.round(t, providertest.Reply{Reasoning: "Hm.", Text: "ok"})
			Must(t, err)
		}
		expect(t, name+"'s signed replies", strings.Count(string(server.Latest().Raw), signed), 1)
	}
}
