package agent

import (
	"context"

	"burin/agent/chat"
	"burin/agent/history"
	"burin/agent/tool"
)

// LiveTurn is a turn without the model that stays open while the user tries one call after another.
// Blender holds them all in one undo step, and the history gets only what is passed to Record.
type LiveTurn struct{ loop *turnLoop }

// Live runs work inside such a turn. The model is told about it with the next prompt.
func (a *Agent) Live(ctx context.Context, title string, emit func(Event), work func(LiveTurn) error) error {
	prompt := Prompt{Text: a.Runner.WithoutSecrets(title)}
	return a.runTurn(ctx, prompt, "", emit, func(t *turnLoop) error { return work(LiveTurn{t}) })
}

// ID names the turn, in Blender and in the history.
func (l LiveTurn) ID() string { return l.loop.blender.ID }

// Context ends when the turn is stopped, from here or from Blender.
func (l LiveTurn) Context() context.Context { return l.loop.blender.Context() }

// MarkDirect says that each call from now on is a key press of the user's. See tool.RunningTurn.
func (l LiveTurn) MarkDirect() { l.loop.blender.Direct = true }

// Try runs a call, which is neither stored nor shown.
func (l LiveTurn) Try(call chat.ToolCall) tool.Result {
	return l.loop.blender.Run([]chat.ToolCall{call}, func(tool.Update) {})[0]
}

// Record stores and shows a call that stands for all that was tried. It does not run it.
func (l LiveTurn) Record(call chat.ToolCall, result tool.Result) {
	request := chat.Message{Role: chat.Assistant, Calls: []chat.ToolCall{call}}
	l.loop.add(&history.Entry{Message: l.loop.withoutSecrets(request)})
	l.loop.emit(Replied{Message: &request})
	l.loop.report(tool.Update{Call: call, Result: &result})
}

// Tell gives the model a sentence about what the user chose, with the next prompt.
func (l LiveTurn) Tell(choice string) { l.loop.choice = choice }
