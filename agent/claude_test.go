package agent_test

import (
	"strings"
	"testing"

	"burin/agent"
	"burin/agent/provider"
	mock "burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

// The mock refuses a thinking block if anything before it has changed, and a tool schema that Claude cannot take.
func TestClaudeKeepsThinkingAcrossACompactionAndARestart(t *testing.T) {
	r := newRig(t)
	r.server = mock.New(t, "anthropic")
	anthropic, _ := provider.Named("anthropic")
	endpoint := provider.Endpoint{Provider: anthropic, BaseURL: r.server.URL, Model: "claude-sonnet-5-5"}
	connect := func() { r.Model = provider.New(endpoint) }
	turn := func(name string) {
		edit := mock.Code("Print", "print('word ' * 500)")
		r.ask(name, mock.Reply{Reasoning: "plan " + name, Calls: []mock.Call{edit}}, mock.Reply{Text: "Done."})
	}
	connect()
	turn("one")
	turn("two")
	Contains(t, string(r.server.Latest().Raw), "plan one", "plan two")

	r.server.Add(mock.Reply{Text: "THE SUMMARY"})
	Must(t, r.Compact(t.Context(), func(agent.Event) {}))
	turn("three")
	r.restart()
	connect()
	turn("four")
	latest := string(r.server.Latest().Raw)
	Contains(t, latest, "THE SUMMARY", "plan three", "plan four")
	if requests := len(r.server.Requests()); requests != 9 || strings.Contains(latest, "plan two") {
		t.Errorf("%d requests were made, of which 9 were needed. The last: %s", requests, latest)
	}
}
