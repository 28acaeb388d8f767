// Package agent runs the model loop. It knows no terminal and no HTTP.
package agent

import (
	"cmp"

	"burin/agent/chat"
	"burin/agent/history"
	"burin/agent/skill"
	"burin/agent/tool"
	"burin/agent/trust"
	"burin/blenderlink"
)

// Agent holds one conversation with a model about one Blender.
// Only its queue may be used while a turn runs.
type Agent struct {
	Runner *tool.Runner
	// Model is nil until one is set up.
	Model  chat.Model
	Store  history.Store
	Limits Limits
	// SettingsDir may hold an AGENTS.md.
	SettingsDir string
	Skills      skill.Finder
	// Trust decides on the instructions, skills and commands that came with the open file.
	Trust trust.Checker
	// Remote says that Blender's disk is not this one, even where paths look alike.
	Remote bool
	// Unbound keeps this conversation from becoming the open file's, as for a batch run on a copy.
	Unbound bool
	Queue   Queue

	conversation *history.Conversation
	place        history.Place
	pid          int
	window       window
	instructions instructions
	// spent is what the latest turn has used, with its summaries and its failed requests.
	spent chat.Usage
	// saveFailed keeps a full disk from being reported at every record.
	saveFailed bool
	// toldOfContext is the size of context that the user has last been told about.
	toldOfContext int
}

// Conversation returns the current conversation.
func (a *Agent) Conversation() *history.Conversation {
	if a.conversation == nil {
		a.use(a.Store.New(""))
	}
	return a.conversation
}

func (a *Agent) use(c *history.Conversation) {
	if a.conversation != nil {
		a.Runner.ForgetGrants()
	}
	a.conversation, a.window = c, newWindow(c)
}

// Follow keeps the conversation in step with Blender: its file, and which turns are undone.
// It reports whether the conversation is now another one.
func (a *Agent) Follow(state blenderlink.State) (switched bool, err error) {
	place := history.Place{Document: state.Document, File: state.File}
	next := a.Conversation()
	switch {
	case place == a.place || place.Document == "":
		// Nothing has changed, or Blender has not answered yet.
	case place.Document == a.place.Document:
		// The open file was saved under another name.
		next, err = a.Store.Move(next, place)
	case place.File == a.place.File && (place.File != "" || state.PID != a.pid) && a.place.Document != "":
		// The same file again, or a Blender that came back: the chat carries on.
	default:
		switched = true
		if next, err = a.Store.For(place); next == nil {
			next = a.Store.New(place.File)
		}
	}
	a.place, a.pid = place, state.PID
	if next != a.conversation {
		a.use(next)
	}
	for _, turn := range next.Turns {
		if status := statusIn(state, turn); status != turn.Status {
			err = cmp.Or(err, next.Append(history.Record{Turn: turn.ID, Status: status}))
		}
	}
	return switched, err
}

// statusIn says whether a turn's changes are in the scene. Blender knows of undos only since the file was opened, and
// of reverts for as long as it keeps the turn in its journal.
func statusIn(state blenderlink.State, turn *history.StoredTurn) string {
	reverted, known := state.Reverted[turn.ID]
	switch {
	case state.Undone[turn.ID] != "":
		return state.Undone[turn.ID]
	case reverted:
		return history.Reverted
	case known || (turn.Document == state.Document && turn.Status != history.Reverted):
		return history.Applied
	}
	return turn.Status
}

// StartOver begins a new conversation for the open file.
func (a *Agent) StartOver() {
	state := a.Runner.Link.Status()
	a.place, a.pid = history.Place{Document: state.Document, File: state.File}, state.PID
	a.use(a.Store.New(state.File))
}

// Resume makes a stored conversation the open file's.
func (a *Agent) Resume(id string) error {
	c, err := a.Store.Open(id)
	if err != nil {
		return err
	}
	a.StartOver()
	c, err = a.Store.Move(c, a.place)
	a.use(c)
	return err
}
