package provider

import (
	"slices"

	"burin/agent/chat"
)

// retiredReplies are the replies whose signed reasoning a service has refused, as it may after a compaction. Later
// replies are signed without that reasoning, so theirs is still sent. A new refusal replaces the set whole.
type retiredReplies struct{ messages map[*chat.Message]bool }

func (r *retiredReplies) has(message *chat.Message) bool { return r != nil && r.messages[message] }

// with returns the set that covers the request's signed replies. That is r itself if it covers them already.
func (r *retiredReplies) with(request chat.Request) *retiredReplies {
	next, grew := &retiredReplies{messages: map[*chat.Message]bool{}}, false
	for _, message := range request.Messages {
		signedCall := slices.ContainsFunc(message.Calls, func(call chat.ToolCall) bool { return call.Signature != nil })
		if message.Replay != nil || signedCall {
			next.messages[message] = true
			grew = grew || !r.has(message)
		}
	}
	if !grew {
		return r
	}
	return next
}
