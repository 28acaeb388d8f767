package provider

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"burin/agent/chat"
	"burin/agent/picture"
	"burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

var fine = providertest.Reply{Text: "fine"}

func refusalOf(status int, members string) providertest.Reply {
	return providertest.Reply{Status: status, Body: `{"error":{` + members + `}}`}
}

func modelAt(name, model, effort string, server *providertest.Server) *Client {
	p, _ := Named(name)
	return New(Endpoint{Provider: p, BaseURL: server.URL, Model: model, Effort: effort, Key: "key"})
}

// askAndListen sends one message, and returns the notices.
func askAndListen(t *testing.T, c *Client, images ...chat.Image) (notices []string, err error) {
	request := chat.Request{System: "s", Messages: []*chat.Message{{Role: chat.User, Text: "hi", Images: images}}}
	_, err = c.Stream(t.Context(), request, func(d chat.Delta) {
		if d.Notice != "" {
			notices = append(notices, d.Notice)
		}
	})
	return notices, err
}

func widePicture(t *testing.T) chat.Image {
	data, err := picture.PNG(image.NewRGBA(image.Rect(0, 0, 1500, 30)))
	Must(t, err)
	path := filepath.Join(t.TempDir(), "wide.png")
	Must(t, os.WriteFile(path, data, 0o600))
	return chat.Image{Path: path, MIME: "image/png"}
}

// widthsSent returns the width of each picture in the latest request.
func widthsSent(t *testing.T, server *providertest.Server) string {
	widths := []int{}
	for _, match := range regexp.MustCompile(`base64,([^"]+)`).FindAllSubmatch(server.Latest().Raw, -1) {
		size, _, err := image.DecodeConfig(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(match[1])))
		Must(t, err)
		widths = append(widths, size.Width)
	}
	return fmt.Sprint(widths)
}

func faultOf(err error) chat.Fault {
	if failure, ok := errors.AsType[*chat.Error](err); ok {
		return failure.Fault
	}
	return -1
}

func TestPicturesAreGivenUpOnlyForTheCauseSeen(t *testing.T) {
	tooLarge := refusalOf(400, `"message":"messages.0.content.1.image.source.base64: image exceeds 5 MB maximum"`)
	images := []chat.Image{widePicture(t), widePicture(t)}
	type replies = []providertest.Reply
	for _, c := range []struct {
		refusals       replies
		widths, notice string
	}{
		{replies{tooLarge}, "[1024 1024]", "at most 1024 pixels"},
		{replies{tooLarge, tooLarge}, "[512 512]", "at most 512 pixels"},
		{replies{tooLarge, tooLarge, tooLarge, tooLarge}, "[]", "even when it was small"},
		{replies{{Status: 413, Body: "<html>"}}, "[1024 1024]", "size"},
		{replies{refusalOf(400, `"code":"image_parse_error"`)}, "[1024 1024]", "could not read"},
		{replies{refusalOf(400, `"message":"At most 1 image(s) may be provided"`)}, "[1500]", "the oldest"},
		{replies{refusalOf(500, `"message":"image input is not supported"`)}, "[]", "cannot see"},
		{replies{refusalOf(404, `"message":"No endpoints found that support image input"`)}, "[]", "cannot see"},
		{replies{refusalOf(503, `"message":"provisioned throughput does not support images now"`)}, "[1500 1500]", ""},
		{replies{refusalOf(400, `"message":"The model llama-vision is being revised"`)}, "[1500 1500]", ""},
		{replies{tooLarge, refusalOf(401, ``)}, "[1500 1500]", ""},
	} {
		server := providertest.New(t, "", append(c.refusals, fine, fine)...)
		client := clientFor("", server)
		first, err := askAndListen(t, client, images...)
		Equal(t, err == nil, c.notice != "")
		second, err := askAndListen(t, client, images...)
		Must(t, err)
		Equal(t, widthsSent(t, server), c.widths)
		Equal(t, len(first)+len(second), min(len(c.notice), 1))
		Contains(t, fmt.Sprint(first), c.notice)
	}
}

func TestARefusedFieldIsLeftOutAndToldOnce(t *testing.T) {
	for _, c := range []struct{ provider, refusal, gone, kept, notice string }{
		{"openai", `"param":"reasoning.summary","code":"unsupported_value"`, `"summary"`, `"effort":"low"`, "not shown"},
		{"openai", `"param":"reasoning.effort"`, `"effort"`, `"summary"`, `"low"`},
		{"ollama", `"message":"\"small\" does not support thinking"`, "reasoning_effort", "stream_options", `"low"`},
		{"", `"message":"Unknown argument: stream_options"`, "stream_options", "reasoning_effort", "counted"},
	} {
		server := providertest.New(t, c.provider, refusalOf(400, c.refusal), fine, fine)
		server.Unchecked = true
		client := modelAt(c.provider, "small", "low", server)
		for _, want := range []int{1, 0} {
			notices, err := askAndListen(t, client)
			Must(t, err)
			Equal(t, len(notices), want)
			sent := string(server.Latest().Raw)
			if strings.Contains(sent, c.gone) || !strings.Contains(sent, c.kept) {
				t.Errorf("after %s Burin sent %s", c.refusal, sent)
			}
			if want == 1 {
				Contains(t, notices[0], c.notice)
			}
		}
	}
}

func TestOnlyALevelThatTheModelHasIsSent(t *testing.T) {
	for _, c := range []struct{ provider, model, effort, sent, notice string }{
		{"gemini", "gemini-3.8-flash", "none", `"thinking_level":"low"`, "uses low"},
		{"gemini", "gemini-9", "max", `"thinking_level":"high"`, "uses high"},
		{"gemini", "gemini-2.5-pro", "high", `{"include_thoughts":true}`, "its default"},
		{"openai", "gpt-5", "none", `"effort":"minimal"`, "uses minimal"},
		{"openai", "gpt-4o", "high", `"model":"gpt-4o","store"`, "its default"},
		{"deepseek", "deepseek-flash", "none", `"disabled"`, ""},
		{"", "any", "ultra", `"reasoning_effort":"ultra"`, ""},
	} {
		server := providertest.New(t, c.provider, fine)
		server.Unchecked = true
		notices, err := askAndListen(t, modelAt(c.provider, c.model, c.effort, server))
		Must(t, err)
		Contains(t, string(server.Latest().Raw), c.sent)
		Equal(t, len(notices), min(len(c.notice), 1))
		Contains(t, fmt.Sprint(notices), c.notice)
	}
}

func TestTheCatalogueKnowsModels(t *testing.T) {
	for _, p := range Providers {
		facts := lookUp(Endpoint{Provider: p, Model: p.DefaultModel})
		if !p.Local && (facts.Input == 0 || facts.Output == 0 || facts.ContextTokens == 0 || facts.TextOnly) {
			t.Errorf("%s: %+v", p.DefaultModel, facts)
		}
	}
	// These rows hold the price of a cache read in different fields.
	for name, cached := range map[string]float64{
		"openai/gpt-5.6-sol": 0.5, "openai/gpt-5.4": 0.25, "gemini/gemini-3.7-flash": 0.075,
		"anthropic/claude-haiku-4-5": 0.1, "openai/unheard-of": 0,
	} {
		service, model, _ := strings.Cut(name, "/")
		p, _ := Named(service)
		Equal(t, lookUp(Endpoint{Provider: p, Model: model}).Cached, cached)
	}
}

func TestLlamaCppInRouterModeIsAskedAboutTheModel(t *testing.T) {
	for props, textOnly := range map[string]bool{
		`{"default_generation_settings":{"n_ctx":9000},"modalities":{"vision":true}}`:  false,
		`{"default_generation_settings":{"n_ctx":9000},"modalities":{"vision":false}}`: true,
		`{"default_generation_settings":{"n_ctx":9000}}`:                               false,
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Query().Get("model") == "org/a&b" {
				fmt.Fprint(w, props)
			} else {
				fmt.Fprint(w, `{"role":"router","default_generation_settings":{"params":null,"n_ctx":0}}`)
			}
		}))
		t.Cleanup(server.Close)
		p, _ := Named("llamacpp")
		client := New(Endpoint{Provider: p, BaseURL: server.URL + "/v1", Model: "org/a&b"})
		Equal(t, client.Info(t.Context()).ContextTokens, 9000)
		Equal(t, client.quirks.textOnly, textOnly)
	}
}

func TestCodeAndStatusComeBeforeText(t *testing.T) {
	inStream := func(members string) providertest.Reply {
		return providertest.Reply{Status: 200, Body: `data: {"error":{` + members + "}}\n\n"}
	}
	for _, c := range []struct {
		reply providertest.Reply
		want  chat.Fault
	}{
		{refusalOf(503, `"message":"model shard not found; invalid api key for the cache"`), chat.Passing},
		{refusalOf(400, `"type":"too_many_prompt_tokens"`), chat.Overflow},
		{refusalOf(400, `"code":"tool_use_failed","message":"prompt too long"`), chat.Fatal},
		{refusalOf(500, `"message":"tools param requires --jinja flag"`), chat.Fatal},
		{refusalOf(429, `"code":"rate_limit_exceeded","message":"Request too large for small"`), chat.Overflow},
		{refusalOf(501, ``), chat.Fatal},
		{inStream(`"type":"invalid_request_error"`), chat.Fatal},
		{inStream(`"code":"403"`), chat.Fatal},
		{inStream(`"code":"server_error"`), chat.Passing},
	} {
		_, err := ask(t, clientFor("", providertest.New(t, "", c.reply)))
		if faultOf(err) != c.want {
			t.Errorf("%s: got %#v", c.reply.Body, err)
		}
	}
}

func TestAMalformedReplyIsTriedOnlyOnceMore(t *testing.T) {
	for _, event := range []string{`{"choices":[{"delta":{"content":"a"}}]}`, `{'choices':[]}`} {
		reply := providertest.Reply{Status: 200, Body: "data: " + event + "\n\ndata: [DONE]\n\n"}
		client := clientFor("", providertest.New(t, "", reply, reply))
		for _, want := range []chat.Fault{chat.Passing, chat.Fatal} {
			_, err := ask(t, client)
			Equal(t, faultOf(err), want)
		}
	}
}

func TestAnUnusualStreamGivesItsAnswer(t *testing.T) {
	reply, err := play(t, providertest.New(t, ""), false, strings.Join([]string{
		`data: {"choices":[{"delta":{"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm"}]}]}}]}`,
		`data: ping`,
		`data: {"error":false,"choices":[{"finish_reason":false,"delta":{"content":"Teal.","tool_calls":{}}}]}`,
		`data: {"choices":{},"usage":{"prompt_tokens":"7","completion_tokens":2.0,"cost":{"total_cost":0.5}}}`,
		`data: [DONE]`,
	}, "\n\n"))
	Must(t, err)
	Equal(t, reply.Reasoning+" "+reply.Text, "Hm Teal.")
	Equal(t, reply.Usage, chat.Usage{Input: 7, Output: 2, USD: 0.5})
}

func TestAServiceMayRefuseItsOwnReasoningField(t *testing.T) {
	reasoned := providertest.Reply{
		Status: 200,
		Body:   `data: {"choices":[{"finish_reason":"stop","delta":{"reasoning_content":"Hm","content":"A"}}]}`,
	}
	refusal := refusalOf(400, `"message":"messages.2: property 'reasoning_content' is unsupported"`)
	server := providertest.New(t, "", reasoned, refusal, fine)
	client := clientFor("", server)
	first, err := ask(t, client)
	Must(t, err)
	prompt := &chat.Message{Role: chat.User, Text: "hi"}
	request := chat.Request{System: "s", Messages: []*chat.Message{prompt, &first.Message, prompt}}
	notices := ""
	_, err = client.Stream(t.Context(), request, func(delta chat.Delta) { notices += delta.Notice })
	Must(t, err)
	Contains(t, notices, "reasoning_content")
	if sent := string(server.Latest().Raw); strings.Contains(sent, "reasoning_content") {
		t.Errorf("Burin sent %s", sent)
	}
}

func TestEveryWordForTheLengthLimitIsKnown(t *testing.T) {
	for _, reason := range []string{"length", "model_length", "MAX_TOKENS"} {
		event := `data: {"choices":[{"finish_reason":"` + reason + `","delta":{"content":"A"}}]}`
		reply, err := play(t, providertest.New(t, ""), false, event)
		Must(t, err)
		Equal(t, reply.Truncated, true)
	}
}

func TestAGatewayMaySendClaudesCallWhole(t *testing.T) {
	body := "data: " + strings.Join([]string{
		`{"type":"message_start","message":{"usage":"none"}}`,
		`{"type":"content_block_start","content_block":{"type":"tool_use","id":"a","name":"f","input":{"n":1}}}`,
		`{"type":"content_block_stop","index":"0"}`,
		`{"type":"message_delta","delta":{"stop_reason":"tool_use","stop_sequence":7},"usage":[]}`,
	}, "\n\ndata: ")
	reply, err := ask(
		t,
		clientFor("anthropic", providertest.New(t, "anthropic", providertest.Reply{Status: 200, Body: body})),
	)
	Must(t, err)
	Equal(t, reply.Calls[0].Arguments, `{"n":1}`)
}

// The messages are model-written, in the manner of several services.
func TestOneCodeForEveryBadRequestStillGivesTheCause(t *testing.T) {
	for message, want := range map[string]cause{
		"input length and max_tokens exceed context limit: 190000 + 20000 > 200000": overflow,
		"Input is too long for requested model.":                                    overflow,
		"This model's maximum prompt length is 131072":                              overflow,
		"The input (9000 tokens) is longer than the model's context length":         overflow,
		"prompt token count of 140000 exceeds the limit of 128000":                  overflow,
		"input image exceeds 5 MB":                                                  pictureTooLarge,
		"context deadline exceeded":                                                 otherCause,
		"At most 0 image(s) may be provided in one prompt.":                         noVision,
		"small does not support tools":                                              noTools,
	} {
		if got := (&serviceError{status: 400, message: message}).cause(); got != want {
			t.Errorf("%q gave cause %d, not %d", message, got, want)
		}
	}
}
