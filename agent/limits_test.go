package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"burin/agent/provider"
	mock "burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

func TestALimitThatCannotBeEnforcedIsRefused(t *testing.T) {
	r := newRig(t)
	r.Limits.USD = 0.01
	Contains(t, fmt.Sprint(r.try(t.Context(), "go", nil)), "max_cost cannot be enforced", "price_input")
	Equal(t, len(r.server.Requests()), 0)

	endpoint := r.client.Endpoint
	endpoint.Facts = provider.Facts{Input: 1, Output: 2}
	endpoint.Model, endpoint.Effort = "deepseek-flash", "medium"
	r.Model = provider.New(endpoint)
	r.ask("go", done)
	Contains(t, r.notices, `no effort level "medium", so Burin uses high`)

	const uncounted = `data: {"choices":[{"finish_reason":"tool_calls","delta":{"tool_calls":[` +
		`{"id":"a","function":{"name":"get_scene_info","arguments":"{}"}}]}}]}`
	r.server.Add(mock.Reply{Status: 200, Body: uncounted})
	Contains(t, fmt.Sprint(r.try(t.Context(), "look", nil)), "does not count tokens")
}

func TestASummaryCountsTowardsTheLimits(t *testing.T) {
	r := newRig(t)
	r.ask("first", mock.Reply{Text: strings.Repeat("word ", 9000)})
	r.Limits.Tokens = 900_000
	const costlySummary = `data: {"choices":[{"finish_reason":"stop","delta":{"content":"Short."}}],` +
		`"usage":{"prompt_tokens":900000}}`
	r.server.Add(
		mock.Reply{Status: 400, Body: `{"error":{"message":"prompt is too long"}}`},
		mock.Reply{Status: 200, Body: costlySummary},
		mock.Reply{Calls: []mock.Call{mock.Code("look", "pass")}},
	)
	Contains(t, fmt.Sprint(r.try(t.Context(), "second", nil)), "limit of 900000 tokens")
}
