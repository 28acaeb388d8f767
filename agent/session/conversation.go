package session

import (
	"cmp"
	"errors"
	"os"

	"burin/agent"
	"burin/agent/history"
	"burin/agent/script"
	"burin/agent/userpath"
)

// Events returns the conversation so far, as the events that its turns emitted.
func (s *Session) Events() []agent.Event { return agent.Retell(s.agent.Conversation()) }

// StoredEvents returns a function that reads the present conversation's events from disk, and that may be called
// at any later time. It returns nil if the conversation is not safely on disk.
func (s *Session) StoredEvents() func() ([]agent.Event, error) {
	conversation, store := s.agent.Conversation(), s.agent.Store
	if !conversation.Saved() {
		return nil
	}
	id := conversation.ID
	return func() ([]agent.Event, error) {
		stored, err := store.Open(id)
		if err != nil {
			return nil, err
		}
		return agent.Retell(stored), nil
	}
}

// Follow keeps the conversation in step with Blender's file and with its undone turns.
// It reports a switch to another conversation, unless both are empty.
func (s *Session) Follow() (switched bool, err error) {
	turnsBefore := len(s.agent.Conversation().Turns)
	switched, err = s.agent.Follow(s.link.Status().State)
	return switched && turnsBefore+len(s.agent.Conversation().Turns) > 0, err
}

// StartOver begins a new conversation for the open file.
func (s *Session) StartOver() { s.agent.StartOver() }

// Conversations lists the stored conversations, latest first.
func (s *Session) Conversations() []history.Listing { return s.agent.Store.List() }

// Resume makes a stored conversation the open file's.
func (s *Session) Resume(id string) error { return s.agent.Resume(id) }

// Prompts returns the prompt of each turn, in order. That of an undone turn is empty.
func (s *Session) Prompts() []string {
	turns := s.agent.Conversation().Turns
	prompts := make([]string, len(turns))
	for i, turn := range turns {
		if !turn.TakenBack() {
			prompts[i] = turn.Prompt
		}
	}
	return prompts
}

// Exported is a script that Export wrote. It is zero if the user chose to keep an existing file.
type Exported struct {
	Path  string
	Turns int
}

// Export writes the turns that are still in force as a script. Without a path it names the file itself.
// A choice of turns reads like "2,4-6"; without one, all are written.
func (s *Session) Export(ask Confirmer, path, choice string) (Exported, error) {
	conversation, err := s.agent.Conversation().WithAllEntries()
	if err != nil {
		return Exported{}, err
	}
	if conversation, err = script.Choose(conversation, choice); err != nil {
		return Exported{}, err
	}
	tools := s.agent.Runner.Tools
	turns := script.FromConversation(conversation, tools)
	if len(turns) == 0 {
		return Exported{}, errors.New("no turn that changed the scene is in force, so there is nothing to export")
	}
	path = userpath.Clean(cmp.Or(path, "burin-"+s.agent.Conversation().ID+".py"))
	if _, err := os.Stat(path); err == nil {
		if yes, err := ask.Confirm(Question{ReplaceFile, path}); !yes {
			return Exported{}, err
		}
	}
	if err := os.WriteFile(path, []byte(script.Write(turns, tools)), 0o666); err != nil {
		return Exported{}, err
	}
	return Exported{Path: path, Turns: len(turns)}, nil
}
