package cli

import (
	"cmp"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/tool"
	"burin/blenderlink"
	"burin/cmd/internal/resultjson"
)

// eventJSON returns an event in the form that docs/scripting.md documents, or nil if it is not printed.
func eventJSON(event agent.Event) any {
	switch e := event.(type) {
	case agent.Started:
		return object{"type": "start", "format": 1, "turn": e.ID, "prompt": e.Prompt, "model": e.Model}
	case chat.Delta:
		if e.Retract {
			return object{"type": "retract"}
		} else if e.Reasoning != "" {
			return object{"type": "reasoning", "text": e.Reasoning}
		} else if e.Text != "" {
			return object{"type": "text", "text": e.Text}
		}
	case agent.Replied:
		reply := object{"type": "reply", "text": e.Message.Text, "calls": len(e.Message.Calls), "usage": e.Usage}
		if e.Final {
			reply["final"] = true
		}
		return reply
	case agent.Retrying:
		return object{"type": "retry", "reason": e.Reason, "seconds": e.Wait.Seconds()}
	case agent.Notice:
		return object{"type": "notice", "text": e.Text}
	case tool.Update:
		return updateJSON(e)
	case agent.Ended:
		return object{"type": "end", "ok": e.Err == nil, "receipt": cmp.Or(e.Changes, blenderlink.NewReceipt())}
	}
	return nil
}

type resultEvent struct {
	Type string `json:"type"`
	ID   string `json:"id"`
	Tool string `json:"tool"`
	resultjson.Result
}

func updateJSON(update tool.Update) any {
	call := update.Call
	switch {
	case update.Result != nil:
		return resultEvent{Type: "result", ID: call.ID, Tool: call.Name, Result: resultjson.From(*update.Result)}
	case update.Progress != "":
		return object{"type": "progress", "id": call.ID, "tool": call.Name, "text": update.Progress}
	}
	return object{"type": "call", "id": call.ID, "tool": call.Name, "arguments": call.Arguments}
}
