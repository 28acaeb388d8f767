package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"burin/agent/provider"
	mock "burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

func TestAnUnusableReplyIsAskedForAgainOnce(t *testing.T) {
	r := newRig(t)
	for reason, reply := range map[string]mock.Reply{
		"was empty":       {Text: " \n"},
		"only reasoning":  {Text: "musing</think>"},
		"length limit":    {Reasoning: "Hmm", Finish: "length"},
		"written as text": {Text: `<tool_call>{"name": "get_scene_info", "arguments": {}}</tool_call>`},
	} {
		Equal(t, r.answerTo(reply, done), "Done.")
		Contains(t, r.server.Latest().Last(1), reason)
		r.server.Add(reply, reply)
		Contains(t, fmt.Sprint(r.try(t.Context(), "go", nil)), "asked twice", reason, "/model")
	}
	Equal(t, len(r.server.Requests()), 16)
}

func TestRepairedCallsRunAndAreStoredAsTheyRan(t *testing.T) {
	r := newRig(t)
	paint := mock.Call{Name: "make_material", Arguments: `{"description":"steel","objects":"[\"Cube\"]","wear":"0.3"}`}
	r.ask("go", calls(mock.Code("rename", "```python\nD.objects['Light'].name = 'Sun'\n```"), paint), done)
	r.b.Expect(t, "names()", "Camera Cube Sun")
	stored := r.Conversation().Turns[0].CallsOf(1)
	Contains(t, stored[0].Arguments+stored[1].Arguments, `"code":"D.objects`, `"objects":["Cube"],"wear":0.3`)
	Equal(t, stored[1].Result.Call.Changed, true)
}

// useOllama returns what makes the server report a context of some size.
func (r *rig) useOllama() (load func(tokens int)) {
	ollama, _ := provider.Named("ollama")
	r.server = mock.New(r.t, "ollama")
	r.Model = provider.New(provider.Endpoint{Provider: ollama, BaseURL: r.server.URL, Model: "small"})
	return func(tokens int) {
		r.server.Pages["/api/ps"] = fmt.Sprintf(`{"models":[{"name":"small","context_length":%d}]}`, tokens)
	}
}

func TestASmallContextGetsLess(t *testing.T) {
	r := newRig(t)
	r.b.Script(t, "for i in range(90): kit.add('cube', ''.join(chr(97 + i // k % 26) for k in (1, 26)), (i, 0, 0))")
	load := r.useOllama()
	r.server.Otherwise = func(request mock.Request) mock.Reply {
		load(4096) // Ollama knows the size only once a request has loaded the model
		if request.Body()["tools"] != nil && strings.Contains(request.Last(1), "</blender>") {
			return calls(mock.Code("print", "print('x' * 5000); D.objects['Cube'].location.z += 1"))
		}
		return mock.Reply{Text: strings.Repeat("word ", 100)}
	}
	for i := range 8 {
		r.ask(fmt.Sprint("turn ", i))
	}
	r.b.Expect(t, "D.objects['Cube'].location.z", "8.0")
	requests := r.server.Requests()
	Contains(t, requests[1].Last(1), "Selected: Cube", "left out to save room", "turn 0")
	Contains(t, requests[2].Last(1), "object Cube: location")
	for _, request := range requests[1:] {
		if tokens := len(request.Raw) / 4; tokens > 4096*4/5 { // counted as the mock does
			t.Fatalf("a request had %d tokens", tokens)
		}
	}
	t.Log("the first request that fits has", len(requests[1].Raw), "bytes")
	Equal(t, strings.Count(r.notices, "only 4 of the 14 tools"), 1)
	Contains(t, fmt.Sprint(r.try(t.Context(), strings.Repeat("word ", 4000), nil)), "shorten the prompt")
	load(2048)
	Contains(t, fmt.Sprint(r.try(t.Context(), "go", nil)), "2048 tokens is too small", "OLLAMA_CONTEXT_LENGTH")
}
