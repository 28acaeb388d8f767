package tui

import (
	"context"

	"burin/agent"
	"burin/agent/chat"
	savedcommand "burin/agent/command"
	"burin/agent/history"
	"burin/agent/recipe"
	"burin/agent/session"
	"burin/agent/tool"
	"burin/agent/trust"
	"burin/blenderlink"
)

// Session is all that the screen can ask of the rest of Burin. Package session implements and documents it.
type Session interface {
	// Turns.
	Ask(ctx context.Context, prompt agent.Prompt, emit func(agent.Event)) error
	RunShortcut(ctx context.Context, shortcut session.Shortcut, emit func(agent.Event)) error
	Fix(ctx context.Context, finding tool.Finding, emit func(agent.Event)) error
	PickVariant(ctx context.Context, offer tool.Offer, user session.Flipper, emit func(agent.Event)) error
	Queue() *agent.Queue

	// Recipes.
	Recipes(ctx context.Context) ([]recipe.Recipe, error)
	Recipe(ctx context.Context, name string) (recipe.Recipe, error)
	Tweak(ctx context.Context, original recipe.Recipe, user session.Tweaker, emit func(agent.Event)) error
	Revisable(ctx context.Context, ran blenderlink.Script) (blenderlink.Script, error)

	// Going back.
	Undo(ctx context.Context, options session.UndoOptions) (session.UndoResult, error)
	Redo(ctx context.Context, options session.UndoOptions) (session.UndoResult, error)
	Revert(ctx context.Context, which session.WhichTurn, emit func(agent.Event)) error
	Retry(ctx context.Context, ask session.Confirmer) (string, session.UndoResult, error)
	Compare(ctx context.Context, turn string, open func(laterWork bool) session.Flipper) error
	LastTurnIsUndoable(ctx context.Context) (bool, error)
	OfferFiles(ctx context.Context, ask session.Confirmer, undone session.UndoResult) (session.FilesResult, error)
	OfferToEnableUndo(ctx context.Context, ask session.Confirmer) (bool, error)
	Checkpoints(ctx context.Context) ([]session.Checkpoint, error)
	Restore(ctx context.Context, checkpoint session.Checkpoint) (session.Restored, error)

	// The conversation.
	Events() []agent.Event
	StoredEvents() func() ([]agent.Event, error)
	Follow() (switched bool, err error)
	StartOver()
	Conversations() []history.Listing
	Resume(id string) error
	Compact(ctx context.Context, emit func(agent.Event)) error
	Prompts() []string
	Export(ask session.Confirmer, path, choice string) (session.Exported, error)

	// Saved commands.
	SaveCommand(ctx context.Context, ask session.Confirmer, options session.SaveOptions) (session.CommandSaved, error)
	SavedCommands() []session.SavedCommand
	CommandValues(ctx context.Context, name string) ([]savedcommand.Value, error)
	RunCommand(ctx context.Context, name string, pairs []string, emit func(agent.Event)) error

	// Blender.
	Status() blenderlink.Status
	Watch(changed func(blenderlink.Status)) (stop func())
	Outline(ctx context.Context, rows int, folded []string) (session.Outline, error)
	Select(ctx context.Context, name string) (remark string, err error)
	Names(ctx context.Context, part string) ([]session.Name, error)
	Credits(ctx context.Context) (string, error)
	ShowCode(ctx context.Context, name, code string, line int) (string, error)
	ServeSidebar(ctx context.Context, views <-chan blenderlink.SidebarView, receive func(blenderlink.SidebarInput))
	OfferSave(ctx context.Context, ask session.Dialogs) error

	// Settings.
	Model() chat.Model
	SetModel(model chat.Model)
	Policy() tool.Policy
	SetPolicy(policy tool.Policy)
	SetApprovers(calls tool.Approver, files trust.Asker)
	WithoutSecrets(text string) string
}
