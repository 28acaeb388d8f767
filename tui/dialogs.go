package tui

import "burin/tui/dialog"

// dialogs knows which dialog has the keys, and who waits for its result.
type dialogs struct {
	// open is nil while no dialog shows.
	open dialog.Dialog
	// waiting takes the result of the open dialog, if that is a question.
	waiting chan<- dialog.Result
	// live is the task's live dialog, which shows whenever no other does.
	live *liveDialog
}

func (d *dialogs) ask(question questionAsked) { d.open, d.waiting = question.dialog, question.answer }

func (d *dialogs) withdraw(question dialog.Dialog) {
	if d.open == question {
		d.close()
	}
}

func (d *dialogs) openLive(live *liveDialog) {
	d.live = live
	d.close()
}

// openHelp never takes the place of another dialog.
func (d *dialogs) openHelp(commands commandList) {
	if d.open != nil {
		return
	}
	help := &dialog.Help{}
	for _, c := range commands {
		row := dialog.HelpRow{Name: c.name, Argument: c.argument, Does: c.help, Keys: c.keyNames()}
		help.Rows = append(help.Rows, row)
	}
	d.open = help
}

func (d *dialogs) inLive() bool { return d.live != nil && d.open == d.live.dialog }

func (d *dialogs) inHelp() bool {
	_, isHelp := d.open.(*dialog.Help)
	return isHelp
}

// answer passes the open dialog's result to whoever asked. A nil result leaves the dialog open.
func (d *dialogs) answer(result dialog.Result) {
	if result == nil {
		return
	}
	if d.inLive() {
		if d.live.report(result) {
			return
		}
		d.live = nil
	}
	if d.waiting != nil {
		d.waiting <- result
	}
	d.close()
}

// endTask closes whatever the task has left open.
func (d *dialogs) endTask() {
	d.live = nil
	if !d.inHelp() {
		d.close()
	}
}

func (d *dialogs) close() {
	d.open, d.waiting = nil, nil
	if d.live != nil {
		d.open = d.live.dialog
	}
}
