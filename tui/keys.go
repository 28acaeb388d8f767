package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"burin/agent"
	"burin/agent/picture"
	"burin/agent/words"
	"burin/tui/composer"
	"burin/tui/dialog"
	"burin/tui/terminal"
)

const secondCtrlCWithin = 2 * time.Second

func (m *model) key(msg tea.KeyPressMsg) tea.Cmd {
	name := msg.String()
	m.flash = ""
	if m.inspector.Focused && m.dialogs.open == nil {
		if cmd, handled := m.treeKey(name); handled {
			return cmd
		}
	}
	stop, _ := m.commands.find("stop")
	stops := name == "ctrl+c" || slices.Contains(stop.keys, name)
	switch {
	case stops && m.dialogs.inLive():
		m.dialogs.answer(dialog.Cancelled{})
		return nil
	case stops && !m.dialogs.inHelp():
		return m.stopKey(name)
	case m.dialogs.open != nil:
		m.dialogs.answer(m.dialogs.open.Key(msg))
		return nil
	}
	if cmd, handled := m.menuKey(name); handled {
		return cmd
	}
	for _, c := range m.commands {
		if slices.Contains(c.keys, name) || (m.browsing && slices.Contains(c.browseKeys, name)) {
			return c.run(m, "")
		}
	}
	m.browsing = false
	return m.composerKey(msg)
}

// stopKey stops the task, or else backs out of whatever is open. Ctrl+C always works, since tmux delays Esc.
func (m *model) stopKey(name string) tea.Cmd {
	busy := m.task != nil && !m.task.stopping()
	switch {
	case busy:
		m.stop()
	case m.composer.Menu.Choices != nil:
		m.composer.Menu = composer.Menu{}
	case name != "ctrl+c":
		m.browsing, m.layout.zoomed = false, false
		m.transcript.Follow()
	case time.Since(m.lastCtrlC) < secondCtrlCWithin:
		return m.quit("")
	default:
		m.flash, m.lastCtrlC = "Press Ctrl+C again to leave", time.Now()
		if m.task == nil {
			m.composer.Take()
		}
	}
	return nil
}

func (m *model) composerKey(msg tea.KeyPressMsg) tea.Cmd {
	switch name := msg.String(); {
	case name == "enter":
		return m.submit()
	case name == "up" && m.composer.Text() == "" && len(m.Session.Queue().Waiting()) > 0:
		m.unqueue()
		return nil
	case name == "up" || name == "down":
		m.composer.Key(msg)
		return nil
	}
	m.composer.Key(msg)
	return m.suggest()
}

func (m *model) submit() tea.Cmd {
	text := strings.TrimSpace(m.composer.Text())
	if text != "" && !strings.EqualFold(text, "/zoom") { // or what follows would be out of sight
		m.layout.zoomed = false
	}
	end := strings.IndexFunc(text+" ", unicode.IsSpace)
	name, slashed := strings.CutPrefix(text[:end], "/")
	if c, known := m.commands.find(name); slashed && known {
		argument := strings.TrimSpace(text[end:])
		if argument != "" && c.argument == "" {
			m.fail(fmt.Errorf("/%s takes nothing after its name, so it did not run: send it alone", c.name))
			return nil
		}
		m.composer.Take()
		return c.run(m, argument)
	}
	switch {
	case slashed && m.isSaved(name):
		m.composer.Take()
		return runSaved(name)(m, text[end:])
	case slashed && !strings.ContainsAny(name, "/."): // a path may start a prompt
		m.fail(fmt.Errorf("there is no command /%s: /help lists them", name))
	case text != "":
		m.composer.Take()
		return m.send(text)
	}
	return nil
}

func (m *model) paste(text string) tea.Cmd {
	if m.dialogs.open != nil && !m.dialogs.inHelp() {
		m.dialogs.open.Paste(text)
		return nil
	}
	m.browsing, m.inspector.Focused = false, false
	// A picture that is dropped into a command is an argument of that command, and is not attached.
	if _, dropped := picture.Dropped(text); dropped && !strings.HasPrefix(m.composer.Text(), "/") {
		return m.attach(text)
	}
	m.composer.Insert(text)
	return nil
}

func (m *model) openEditor(string) tea.Cmd { return terminal.Edit(m.composer.Text(), agent.MaxPrompt) }

func (m *model) mouse(msg tea.MouseMsg) tea.Cmd {
	mouse := msg.Mouse()
	left, _ := m.layout.split()
	step := map[tea.MouseButton]int{tea.MouseWheelUp: -3, tea.MouseWheelDown: 3}[mouse.Button]
	_, clicked := msg.(tea.MouseClickMsg)
	switch {
	case mouse.X >= left:
		if step != 0 {
			m.inspector.Scroll(step)
		}
	case step != 0:
		m.transcript.Scroll(step)
	case clicked && mouse.Button == tea.MouseLeft && mouse.Y < m.layout.body:
		m.transcript.Click(mouse.Y)
	}
	if text := m.drag.follow(msg, m.layout, m.panes); text != "" {
		m.flash = "Copied " + words.Count(strings.Count(text, "\n")+1, "line")
		return terminal.Copy(text)
	}
	if clicked {
		return m.clickInspector(mouse)
	}
	return nil
}
