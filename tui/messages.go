package tui

import (
	tea "charm.land/bubbletea/v2"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/recipe"
	"burin/agent/session"
	"burin/blenderlink"
	"burin/tui/composer"
	"burin/tui/dialog"
)

// Messages that a task sends to the model.
type (
	// agentEvent is the progress of a turn.
	agentEvent struct{ event agent.Event }
	// notice is a line for the transcript.
	notice string
	// questionAsked opens a dialog, whose result goes to answer.
	questionAsked struct {
		dialog dialog.Dialog
		answer chan<- dialog.Result
	}
	// questionWithdrawn closes a dialog whose answer nobody waits for any more.
	questionWithdrawn struct{ dialog dialog.Dialog }
	// liveOpened opens a dialog that reports each change.
	liveOpened struct{ live *liveDialog }
	// tweakTried shows in the list of values what became of a change.
	tweakTried struct {
		list   *dialog.Tweak
		result session.TweakResult
	}
	// flipTried shows in a picker why its choice is not in the viewport, or with no problem that it is.
	flipTried struct {
		flip    *dialog.Flip
		problem string
	}
	// codeFetched is a script to open in the user's editor.
	codeFetched blenderlink.Script
	// codeApplied says that the edited script has run.
	codeApplied struct{}
	// promptEnded follows a turn with the model. Answered says that the model replied at least once.
	promptEnded struct {
		prompt   agent.Prompt
		answered bool
		err      error
	}
	// promptReturned puts an earlier prompt back in the composer.
	promptReturned string
	// modelChanged follows /login, /model and /effort.
	modelChanged struct{ info chat.Info }
	// demoReady says that the demo's Blender is up.
	demoReady struct {
		standIn chat.Model
		steps   []DemoStep
	}
	// demoKeyDue says that the demo may press its next key.
	demoKeyDue struct{}
	// readyToLeave says that no unsaved work is in the way of quitting.
	readyToLeave struct{}
	// taskEnded is the last message of every task.
	taskEnded struct{ err error }
)

// Messages that wait until no task runs, as a job does.
type (
	// promptDue is a prompt that the running task could not take.
	promptDue string
	// startOverDue follows /new.
	startOverDue struct{}
)

// Messages from Blender, timers and other background work.
type (
	blenderChanged struct{}
	outlineRead    struct {
		outline session.Outline
		recipes []recipe.Recipe
		err     error
	}
	outlinePauseEnded struct{}
	// codeEdited comes back from the user's editor.
	codeEdited struct {
		codeEdit
		err error
	}
	// namesFound completes word with names in the scene or of files.
	namesFound struct {
		word string
		menu composer.Menu
	}
	// clipboardText is what Ctrl+V found in place of an image.
	clipboardText string
	pictureRead   struct {
		image chat.Image
		err   error
	}
	// graphicsDue is what the pictures in the last frame need done.
	graphicsDue tea.Cmd
	tick        struct{}
)
