package agent_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"burin/agent"
	"burin/agent/provider"
	mock "burin/agent/provider/providertest"
	"burin/agent/tool"
	. "burin/blenderlink/blendertest"
)

func longConversation(b *testing.B, turns int) *rig {
	r := newRig(b)
	r.server.Unchecked, r.client.Facts.ContextTokens = true, 1<<30
	r.client = provider.New(r.client.Endpoint)
	r.Model = r.client
	for i := range turns {
		r.ask(
			fmt.Sprint("turn ", i),
			mock.Reply{
				Reasoning: strings.Repeat("think ", 100),
				Calls:     []mock.Call{mock.Code("look", "print('x' * 300) # "+strings.Repeat("code ", 200))},
			},
			done,
		)
		r.server.Forget()
	}
	return r
}

// From the end of a reply to the server's first sight of the next request, less the call itself.
func BenchmarkRoundOverhead(b *testing.B) {
	for _, turns := range []int{1, 500} {
		b.Run(fmt.Sprint("turn-", turns), func(b *testing.B) {
			r := longConversation(b, turns-1)
			var total time.Duration
			for b.Loop() {
				r.server.Add(calls(mock.Code("look", "print(1)")), done)
				var call time.Duration
				Must(b, r.try(b.Context(), "go", func(event agent.Event) {
					if update, ok := event.(tool.Update); ok && update.Result != nil {
						call = update.Result.Duration
					}
				}))
				requests := r.server.Requests()
				total += requests[1].At.Sub(*requests[0].Answered) - call
				r.server.Forget()
			}
			b.ReportMetric(total.Seconds()*1000/float64(b.N), "ms-added")
		})
	}
}

func BenchmarkResume500Turns(b *testing.B) {
	r := longConversation(b, 500)
	id := r.Conversation().ID
	for b.Loop() {
		Must(b, r.Resume(id))
		agent.Retell(r.Conversation())
	}
}
