package tui

import (
	"context"

	"burin/tui/dialog"
)

// liveDialog is a dialog that stays open while a task acts on each change in it. It gets the keys that would stop
// the task, and comes back after any question that the task asks meanwhile.
type liveDialog struct {
	dialog  dialog.Dialog
	mailbox *mailbox
	// latest holds at most one change, so a held key never builds up a queue.
	latest chan dialog.Changed
	ended  chan dialog.Result
}

// openLive shows a dialog until it gives a result other than dialog.Changed, or the task ends.
func (a asker) openLive(d dialog.Dialog) *liveDialog {
	live := &liveDialog{d, a.mailbox, make(chan dialog.Changed, 1), make(chan dialog.Result, 1)}
	a.mailbox.post(liveOpened{live})
	return live
}

// next waits for the latest change, or else for the result that closed the dialog.
func (l *liveDialog) next(ctx context.Context) (dialog.Result, error) {
	select {
	case change := <-l.latest:
		return change, nil
	case result := <-l.ended:
		_, cancelled := result.(dialog.Cancelled)
		if !cancelled && len(l.latest) > 0 { // what is kept includes the last change
			l.ended <- result
			return <-l.latest, nil
		}
		return result, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// report passes on what a key did, and says whether the dialog stays open.
func (l *liveDialog) report(result dialog.Result) (open bool) {
	change, open := result.(dialog.Changed)
	if !open {
		l.ended <- result
		return false
	}
	select {
	case <-l.latest:
	default:
	}
	l.latest <- change
	return true
}
