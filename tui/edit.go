package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"burin/agent/session"
	"burin/agent/tool"
	"burin/blenderlink"
	"burin/tui/terminal"
	"burin/tui/transcript"
)

const maxEditedCode = 4 << 20

// codeEdit is a script, and the text that the user has made of it.
type codeEdit struct {
	script blenderlink.Script
	text   string
}

// scriptOf returns what a row's call ran. Its Source is empty for any other row.
func scriptOf(row *transcript.Row) blenderlink.Script {
	if row.Result != nil && row.Result.Script != nil {
		return *row.Result.Script
	}
	return blenderlink.Script{Name: tool.Argument(row.Call, "name"), Source: row.Code()}
}

// editCode opens a recipe's code, or else a row's, in the user's editor.
func (m *model) editCode(recipeName string) tea.Cmd {
	ran := blenderlink.Script{Name: strings.Trim(recipeName, `"'`)}
	if ran.Name == "" {
		row := m.target(func(row *transcript.Row) bool { return scriptOf(row).Source != "" })
		if row == nil {
			m.flash = "No row has code"
			return nil
		}
		ran = scriptOf(row)
	}
	m.browsing = false
	m.transcript.Follow() // a refusal shows at the end
	return m.start("Opening", func(t *task) error {
		script, err := t.session.Revisable(t.ctx, ran)
		if err == nil {
			t.mailbox.post(codeFetched(script))
		}
		return err
	})
}

func (m *model) openCode(script blenderlink.Script) tea.Cmd {
	text := script.Source
	if m.unapplied.script == script {
		text = m.unapplied.text
	}
	return terminal.EditFile("burin-*.py", text, maxEditedCode, func(edited terminal.Edited) tea.Msg {
		return codeEdited{codeEdit{script, edited.Text}, edited.Err}
	})
}

// applyCode revises the script. If that fails, the editor opens with the user's text the next time.
func (m *model) applyCode(edited codeEdited) tea.Cmd {
	edit := edited.codeEdit
	m.unapplied = codeEdit{}
	if edited.err != nil {
		m.fail(fmt.Errorf("the editor failed (%w), so nothing ran: check $EDITOR", edited.err))
		if edit.text != "" {
			m.unapplied = edit
		}
		return nil
	}
	before := strings.ReplaceAll(edit.script.Source, "\r\n", "\n")
	if edit.text == strings.TrimRight(before, "\n") {
		m.flash = "The code is unchanged, so nothing ran"
		return nil
	}
	m.unapplied = edit
	return m.startTurn(func(t *task) error {
		err := t.session.RunShortcut(t.ctx, session.Rewrite(edit.script, edit.text+"\n"), t.emit)
		if err == nil {
			t.mailbox.post(codeApplied{})
		} else {
			t.Say(fmt.Sprintf("Your text is kept: %s opens it again.", strings.TrimSpace("/edit "+edit.script.Name)))
		}
		return err
	})
}
