package provider

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"burin/agent/chat"
	"burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

// recording is a public stream, and what another reader found in it.
type recording struct {
	Responses              bool
	Text, Reasoning, Error string
	Calls                  []string
	Input, Output          int
	body                   string
}

func readRecordings(t *testing.T) (all map[string]*recording) {
	const folder = "../../../shared/streams/more"
	data, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	if err != nil {
		t.Skip("the recordings are not beside the project")
	}
	Must(t, json.Unmarshal(data, &all))
	for name, r := range all {
		body, err := os.ReadFile(filepath.Join(folder, name+".sse"))
		Must(t, err)
		r.body = string(body)
	}
	return all
}

// play gives a stream to a new client.
func play(t *testing.T, server *providertest.Server, isResponses bool, body string) (chat.Reply, error) {
	server.Unchecked = true
	server.Add(providertest.Reply{Status: 200, Body: body})
	return ask(t, clientFor(map[bool]string{true: "openai"}[isResponses], server))
}

func callsOf(reply chat.Reply) (calls []string) {
	for _, call := range reply.Calls {
		calls = append(calls, call.Name+call.Arguments)
	}
	return calls
}

func TestRecordingsMatchAnotherReader(t *testing.T) {
	server := providertest.New(t, "")
	withoutSpace := func(text string) string { return strings.Join(strings.Fields(text), "") }
	for name, want := range readRecordings(t) {
		t.Run(name, func(t *testing.T) {
			reply, err := play(t, server, want.Responses, want.body)
			if want.Error != "" {
				Contains(t, fmt.Sprint(err), want.Error)
				return
			}
			Must(t, err)
			Equal(t, strings.TrimSpace(reply.Text), strings.TrimSpace(want.Text))
			Equal(t, withoutSpace(reply.Reasoning), withoutSpace(want.Reasoning))
			Equal(t, fmt.Sprint(callsOf(reply)), fmt.Sprint(want.Calls))
			Equal(t, [2]int{reply.Usage.Input, reply.Usage.Output}, [2]int{want.Input, want.Output})
		})
	}
}

// essentialFields carry the answer and the calls, or say that the reply has ended.
var essentialFields = strings.Fields("choices delta content text thinking tool_calls function name arguments " +
	"type item index output_index finish_reason error")

// changeTypes replaces the named fields, at any depth, with odd values.
func changeTypes(value any, odd map[string]any) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			changeTypes(item, odd)
		}
	case fields:
		for name, inner := range v {
			if replacement, found := odd[name]; found {
				v[name] = replacement
			} else {
				changeTypes(inner, odd)
			}
		}
	}
}

func collectNames(value any, names map[string]bool) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			collectNames(item, names)
		}
	case fields:
		for name, inner := range v {
			if !slices.Contains(essentialFields, name) {
				names[name] = true
			}
			collectNames(inner, names)
		}
	}
}

func TestOptionalFieldsMayHaveAnyType(t *testing.T) {
	all := readRecordings(t)
	// A stream without a finish reason needs its usage, to tell it from one that was cut off.
	maps.DeleteFunc(all, func(_ string, r *recording) bool {
		return r.Error != "" || len(r.body) > 40_000 || (!r.Responses && !strings.Contains(r.body, `"finish_reason":"`))
	})
	server := providertest.New(t, "")
	odd := rapid.SampledFrom([]any{nil, true, -1, 2.5, 1e300, "", []any{}, []any{1, nil}, fields{"a": fields{}}})
	rapid.Check(t, func(rt *rapid.T) {
		want := all[rapid.SampledFrom(slices.Sorted(maps.Keys(all))).Draw(rt, "recording")]
		var events []any
		names := map[string]bool{}
		for line := range strings.Lines(want.body) {
			var event any
			if data, ok := strings.CutPrefix(line, "data:"); ok && json.Unmarshal([]byte(data), &event) == nil {
				events = append(events, event)
				collectNames(event, names)
			}
		}
		changes := rapid.MapOfN(rapid.SampledFrom(slices.Sorted(maps.Keys(names))), odd, 1, 8).Draw(rt, "changes")
		var body strings.Builder
		for _, event := range events {
			changeTypes(event, changes)
			data, _ := json.Marshal(event)
			fmt.Fprintf(&body, "data: %s\n\n", data)
		}
		reply, err := play(t, server, want.Responses, body.String())
		Must(rt, err)
		Equal(rt, strings.TrimSpace(reply.Text), strings.TrimSpace(want.Text))
		Equal(rt, fmt.Sprint(callsOf(reply)), fmt.Sprint(want.Calls))
	})
}
