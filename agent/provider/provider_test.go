package provider

import (
	"bytes"

	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"burin/agent/chat"
	"burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

func TestMain(m *testing.M) { os.Exit(Main(m)) }

func clientFor(name string, server *providertest.Server) *Client {
	p, _ := Named(name)
	return New(Endpoint{Provider: p, BaseURL: server.URL, Model: "small", Key: "sk-secret-key", KeySource: "THE_KEY"})
}

func ask(t *testing.T, c *Client, messages ...*chat.Message) (chat.Reply, error) {
	t.Helper()
	if messages == nil {
		messages = []*chat.Message{{Role: chat.User, Text: "hi"}}
	}
	var text, reasoning string
	tools := []chat.ToolSpec{{Name: "f", Description: "d", Schema: []byte(`{"type":"object"}`)}}
	request := chat.Request{System: "s", Tools: tools, Messages: messages}
	reply, err := c.Stream(t.Context(), request, func(d chat.Delta) {
		text += d.Text
		reasoning += d.Reasoning
	})
	if err == nil && (text != reply.Text || reasoning != reply.Reasoning) {
		t.Fatalf("streamed %q and %q, but returned %+v", text, reasoning, reply)
	}
	return reply, err
}

func summary(reply chat.Reply, err error) string {
	text := fmt.Sprintf("text %d %.20q", len(reply.Text), reply.Text)
	text += fmt.Sprintf(", reasoning %d %.20q", len(reply.Reasoning), reply.Reasoning)
	text += fmt.Sprintf(", usage %d/%d/%d", reply.Usage.Input, reply.Usage.Cached, reply.Usage.Output)
	for _, call := range reply.Calls {
		text += ", " + call.Name + call.Arguments
	}
	if err != nil {
		_, said, _ := strings.Cut(err.Error(), "(")
		text += fmt.Sprintf(", error %.19s", said)
	}
	return text
}

var recordings = map[string]string{
	"claude-compat-tool-index-1": `text 11 "Reading it.", reasoning 0 "", usage 0/0/0, ` +
		`read_file{"path": "a.txt"}`,
	"deepseek-chat-tool": `text 28 "Let me look that up ", reasoning 0 "", usage 291/0/39, ` +
		`best_language_to_learn{}`,
	"deepseek-reasoning": `text 43 "Hello there! 😊 How c", reasoning 882 "Hmm, the user just s", usage 6/0/212`,
	"groq-midstream-error-event": `text 0 "", reasoning 412 "We need to call the ", usage 0/0/0, ` +
		`error Tool call validatio`,
	"llamacpp-reasoning-tool": `text 0 "", reasoning 67 "We need to call func", usage 139/138/42, ` +
		`weather{"location":"Florence, Italy"}`,
	"mistral-whole-tool-call": `text 0 "", reasoning 0 "", usage 159/128/28, ` +
		`weather{"latitude": "52.5200", "longitude": "13.4050"}`,
	"ollama-cloud-reasoning-tool": `text 0 "", reasoning 81 "We need to call weat", usage 169/0/55, ` +
		`weather{"latitude":"52.5200","longitude":"13.4050"}`,
	"ollama-local-reasoning-tool": `text 0 "", reasoning 439 "Okay, the user is as", usage 195/0/140, ` +
		`weather{"latitude":"52.5200","longitude":"13.4050"}`,
	"openai-chat-parallel-tools": `text 0 "", reasoning 0 "", usage 190/0/379, ` +
		`add{"a": 2, "b": 3}, multiply{"a": 2, "b": 3}`,
	"openai-responses-reasoning-tool": `text 0 "", reasoning 0 "", usage 60/0/225, ` +
		`weather{"location":"Florence, Italy"}`,
	"openrouter-claude-signed-reasoning-tool": `text 0 "", reasoning 211 "The user is asking f", usage 626/0/106, ` +
		`reasoning_weather{"city": "Berlin"}`,
	"openrouter-gemini-encrypted-parallel-tools": `text 0 "", reasoning 0 "", usage 157/0/32, ` +
		`add{"a":2,"b":3}, multiply{"a":2,"b":3}`,
	"openrouter-grok-summary-encrypted-tool": `text 0 "", reasoning 182 "The user asked: \"Wha", usage 366/365/155, ` +
		`weather{"location":"Florence, Italy"}`,
	"openrouter-midstream-error": `text 0 "", reasoning 42 "We need to respond t", usage 43/0/10, ` +
		`error Token limit reached`,
	"xai-reasoning-parallel-tools": `text 0 "", reasoning 134 "The user asked to \"A", usage 466/192/334, ` +
		`add{"a":2,"b":3}, multiply{"a":2,"b":3}`,
}

func TestRecordingsDecode(t *testing.T) {
	files, _ := filepath.Glob("../../../shared/streams/*.sse")
	if len(files) == 0 {
		t.Skip("the recordings are not beside the project")
	}
	for name := range recordings {
		file := filepath.Join(filepath.Dir(files[0]), name+".sse")
		body, err := os.ReadFile(file)
		Must(t, err)
		dialect := map[string]string{"openai-responses-reasoning-tool": "openai"}[name]
		server := providertest.New(t, dialect, providertest.Reply{Status: http.StatusOK, Body: string(body)})
		if got := summary(ask(t, clientFor(dialect, server))); got != recordings[name] {
			t.Errorf("%s\n got: %s\nwant: %s", name, got, recordings[name])
		}
	}
}

// One conversation passes through every provider, three turns each, as /model would take it.
func TestEveryDialectAcceptsAConversation(t *testing.T) {
	picture := chat.Image{Path: filepath.Join(t.TempDir(), "p.png"), MIME: "image/png"}
	Must(t, os.WriteFile(picture.Path, []byte("pixels"), 0o600))
	var messages []*chat.Message
	for _, p := range append([]Provider{Custom}, Providers...) {
		server := providertest.New(t, p.Name)
		client := clientFor(p.Name, server)
		for turn := range 3 {
			calls := []providertest.Call{
				{Name: "f", Arguments: `{"a":"椅子, long enough to be cut"}`},
				{Name: "g", Arguments: `{"cut`},
			}
			server.Add(
				providertest.Reply{Reasoning: "Let me think about this.", Calls: calls},
				providertest.Reply{Reasoning: "Good.", Text: "Done <b>."},
			)
			messages = append(messages, &chat.Message{Role: chat.User, Text: fmt.Sprint("turn ", turn)})
			reply, err := ask(t, client, messages...)
			Must(t, err)
			if len(reply.Calls) != 2 || reply.Calls[0].Arguments != calls[0].Arguments || reply.Reasoning == "" {
				t.Fatalf("%s: %+v", p.Name, reply)
			}
			messages = append(messages, &reply.Message,
				&chat.Message{Role: chat.Tool, CallID: reply.Calls[0].ID, Text: "ok", Images: []chat.Image{picture}},
				&chat.Message{Role: chat.Tool, CallID: reply.Calls[1].ID, Text: "broken"})
			answer, err := ask(t, client, messages...)
			Must(t, err)
			Contains(t, answer.Text+string(server.Latest().Raw), "Done <b>.", "image/png", "cGl4ZWxz")
			messages = append(messages, &answer.Message)
		}
		requests := server.Requests()
		for i, request := range requests[1:] {
			if !bytes.HasPrefix(unmarked(request), bytes.TrimSuffix(unmarked(requests[i]), []byte("]}"))) {
				t.Fatalf(
					"%s: the request\n%s\ndoes not begin with the one before:\n%s",
					p.Name,
					request.Raw,
					requests[i].Raw,
				)
			}
		}
		wanted := map[string]string{
			"deepseek":   `"reasoning_content":"Let me think`,
			"openrouter": `"signature":"signedLet me`,
			"gemini":     `"thought_signature":"signed"`,
			"openai":     `"encrypted_content":"signed"`,
			"ollama":     `"reasoning":"Let me`,
			"anthropic":  `"thinking":"Let me`,
		}
		Contains(t, string(server.Latest().Raw), wanted[p.Name])
	}
}

func TestErrorsNameTheRemedy(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
		fault      chat.Fault
	}{
		{401, `{"error":{"message":"Incorrect API key sk-secret-key"}}`, "key [key]): check THE_KEY", chat.Fatal},
		{400, `[{"error":{"code":400,"message":"Please pass a valid API key"}}]`, "refused the key", chat.Fatal},
		{429, `{"error":{"code":"insufficient_quota","message":"quota"}}`, "top up", chat.Fatal},
		{402, `{"error":{"message":"Insufficient Balance"}}`, "top up", chat.Fatal},
		{404, `{"error":"model 'small' not found"}`, "/model", chat.Fatal},
		{404, `<html>nothing</html>`, "check the base URL", chat.Fatal},
		{307, ``, "check the base URL", chat.Fatal},
		{200, `{"choices":[]}`, "did not answer with a stream", chat.Fatal},
		{200, "\n<html>" + strings.Repeat(`<img src="data:,">`, 900), "did not answer with a stream", chat.Fatal},
		{429, `{"error":{"message":"too many tokens: maximum context length per minute"}}`, "limiting", chat.Passing},
		{503, ``, "Service Unavailable", chat.Passing},
		{200, "data: {\"choices\":[{\"delta\":{\"content\":\"a", "cut off", chat.Passing},
		{200, "data: {\"choices\":[]}\n\nerror: {\"code\":500,\"message\":\"no slot\"}\n\n", "no slot", chat.Passing},
		{400, `{"error":{"message":"This model's maximum context length is 9000 tokens"}}`, "too long", chat.Overflow},
	} {
		redirect := map[string]string{"Location": "/v1/chat/completions"}
		server := providertest.New(t, "", providertest.Reply{Status: c.status, Body: c.body, Header: redirect})
		_, err := ask(t, clientFor("", server))
		failure, ok := errors.AsType[*chat.Error](err)
		if !ok || failure.Fault != c.fault || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%d %s: got %#v", c.status, c.body, err)
		}
	}
}

func TestRetryAfterIsPassedOn(t *testing.T) {
	server := providertest.New(t, "",
		providertest.Reply{Status: 429, Header: map[string]string{"Retry-After": "28"}},
		providertest.Reply{Status: 429, Body: `[{"error":{"details":[{"retryDelay": "28s"}]}}]`})
	for range 2 {
		_, err := ask(t, clientFor("", server))
		if failure, _ := errors.AsType[*chat.Error](err); failure.RetryAfter != 28*time.Second {
			t.Errorf("got %#v", failure)
		}
	}
}

func TestAStalledOrEndlessStreamEnds(t *testing.T) {
	largeEvent := `data: {"choices":[{"delta":{"content":"` + strings.Repeat("x", 1<<16) + "\"}}]}\n\n"
	server := providertest.New(t, "",
		providertest.Reply{Text: "a", Gate: make(chan struct{})},
		providertest.Reply{Calls: make([]providertest.Call, 1000)},
		providertest.Reply{Status: 200, Body: strings.Repeat(largeEvent, 100)})
	client := clientFor("", server)
	client.Stall = 50 * time.Millisecond
	for _, want := range []string{"went silent", "200 calls", "4 MB"} {
		_, err := ask(t, client)
		Contains(t, fmt.Sprint(err), want)
		client.Stall = 0
	}
}

func TestATextOnlyModelStillAnswers(t *testing.T) {
	refusal := providertest.Reply{Status: 400, Body: `{"error":{"message":"unknown variant image_url"}}`}
	server := providertest.New(t, "", refusal, providertest.Reply{Text: "fine"})
	withPicture := &chat.Message{Role: chat.User, Text: "look", Images: []chat.Image{{Path: "provider_test.go"}}}
	_, err := ask(t, clientFor("", server), withPicture)
	Must(t, err)
	Contains(t, server.Latest().Last(1), "cannot see pictures")
}

func TestNothingOfOpenAIsEnvironmentLeaks(t *testing.T) {
	for _, name := range []string{"API_KEY", "ORG_ID", "PROJECT_ID"} {
		t.Setenv("OPENAI_"+name, "leaked")
	}
	server := providertest.New(t, "", providertest.Reply{Text: "fine"})
	_, err := ask(t, New(Endpoint{Provider: Custom, BaseURL: server.URL}))
	Must(t, err)
	headers := fmt.Sprint(server.Latest().Header)
	if strings.Contains(headers, "leaked") || strings.Contains(headers, "Authorization") {
		t.Fatal(headers)
	}
}

func TestServicesTellTheirContextSize(t *testing.T) {
	for name, page := range map[string][2]string{
		"ollama":   {"/api/ps", `{"models":[{"name":"small:latest","context_length":4096}]}`},
		"llamacpp": {"/props", `{"default_generation_settings":{"n_ctx":4096}}`},
		"lmstudio": {"/api/v1/models", `{"models":[{"key":"small","max_context_length":9,` +
			`"loaded_instances":[{"config":{"context_length":4096}}]}]}`},
		"vllm":       {"/v1/models", `{"data":[{"id":"small","max_model_len":4096}]}`},
		"openrouter": {"/v1/models", `{"data":[{"id":"small","context_length":4096,"pricing":{"prompt":"0.000002"}}]}`},
	} {
		server := providertest.New(t, name)
		server.Pages[page[0]] = page[1]
		if got := clientFor(name, server).Info(t.Context()); got.ContextTokens != 4096 {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestThinkTagsSurviveAnyChunking(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.StringMatching(`[a</> \n]{0,12}`)
		thought, answer := words.Draw(t, "thought"), words.Draw(t, "answer")
		content := answer
		if tag := rapid.SampledFrom([]string{"", "think", "thought"}).Draw(t, "tag"); tag != "" {
			content = "\n<" + tag + ">" + thought + "</" + tag + ">" + answer
		} else {
			thought = ""
		}
		a := &assembly{onDelta: func(chat.Delta) {}}
		for content != "" {
			size := rapid.IntRange(1, len(content)).Draw(t, "size")
			a.addContent(content[:size])
			content = content[size:]
		}
		if reply := a.reply(nil); reply.Reasoning != thought || reply.Text != answer {
			t.Fatalf("got %q and %q", reply.Reasoning, reply.Text)
		}
	})
}

func FuzzAssembly(f *testing.F) {
	f.Add(`{"choices":[{"delta":{"tool_calls":[{"index":-1,"function":{"name":"f","arguments":{}}}],` +
		`"reasoning_details":[null,{"type":"reasoning.text"}]}}]}`)
	f.Add(`{"type":"response.output_item.done","item":{"type":"function_call"}}
{"type":"response.function_call_arguments.delta","output_index":3}`)
	f.Fuzz(func(t *testing.T, events string) {
		for _, wire := range []dialect{completions{}, responses{}} {
			a := &assembly{onDelta: func(chat.Delta) {}}
			for event := range strings.Lines(events) {
				_ = wire.decode([]byte(event), a)
			}
			reply, ids := a.reply(Custom.echo), map[string]bool{}
			for _, call := range reply.Calls {
				if ids[call.ID] || call.ID == "" || call.Arguments == "" {
					t.Fatalf("a call cannot be answered: %+v", reply.Calls)
				}
				ids[call.ID] = true
			}
			wire.encode(&reply.Message)
		}
	})
}
