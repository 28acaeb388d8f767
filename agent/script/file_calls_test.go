package script_test

import (
	"testing"

	"burin/agent/chat"
	"burin/agent/history"
	"burin/agent/script"
	"burin/agent/tool"
	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

func TestOnlyCallsThatWroteANamedFileAreAdded(t *testing.T) {
	calls := []chat.ToolCall{
		{ID: "preview", Name: "render", Arguments: `{}`},
		{ID: "failed", Name: "export_asset", Arguments: `{"path": "a.xyz"}`},
		{ID: "written", Name: "export_asset", Arguments: `{"path": "a.glb"}`},
	}
	entries := []*history.Entry{{Message: chat.Message{Role: chat.Assistant, Calls: calls}}}
	for i, status := range []tool.Status{tool.OK, tool.Failed, tool.OK} {
		entries = append(entries, history.ResultEntry(calls[i], tool.Result{Status: status}))
	}
	c := &history.Conversation{Turns: []*history.StoredTurn{{Status: history.Applied, Entries: entries}}}
	tools := toolset.All(toolset.Setup{})
	Equal(t, len(script.FromConversation(c, tools)), 0)
	kept := script.WithFileCalls(c, tools)[0].Calls
	Equal(t, len(kept), 1)
	Equal(t, kept[0].ID, "written")
}
