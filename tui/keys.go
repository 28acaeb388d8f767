package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"burin/agent/picture"
	"burin/blenderlink"
	"burin/tui/composer"
	"burin/tui/plain"
)

const secondCtrlCWithin = 2 * time.Second

func (m *model) key(msg tea.KeyPressMsg) tea.Cmd {
	name := msg.String()
	m.flash = ""
	stop, _ := m.command("stop")
	_, inHelp := m.dialog.(*helpDialog)
	switch {
	case !inHelp && (name == "ctrl+c" || slices.Contains(stop.keys, name)):
		return m.stopKey(name)
	case m.dialog != nil:
		m.dialog.key(m, msg)
		return nil
	case m.menuKey(name):
		return nil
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

func (m *model) menuKey(name string) bool {
	menu := &m.composer.Menu
	if len(menu.Choices) == 0 {
		return false
	}
	if name == "tab" || (name == "enter" && !strings.EqualFold(menu.Choices[menu.At].Text, m.composer.Word())) {
		m.composer.Complete()
		return true
	}
	return menu.Key(name)
}

func (m *model) composerKey(msg tea.KeyPressMsg) tea.Cmd {
	switch name := msg.String(); {
	case name == "enter":
		return m.submit()
	case name == "up" && m.composer.Text() == "" && len(m.Agent.Queue.Waiting()) > 0:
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
	end := strings.IndexFunc(text+" ", unicode.IsSpace)
	name, slashed := strings.CutPrefix(text[:end], "/")
	if c, known := m.command(name); slashed && known {
		m.composer.Take()
		return c.run(m, strings.TrimSpace(text[end:]))
	}
	switch {
	case slashed && !strings.ContainsAny(name, "/."): // a path may start a prompt
		m.fail(fmt.Errorf("there is no command /%s: /help lists them", name))
	case text != "":
		m.composer.Take()
		return m.send(text)
	}
	return nil
}

func (m *model) paste(text string) tea.Cmd {
	switch d := m.dialog.(type) {
	case *inputDialog:
		d.text += plain.Line(text)
	case *picker:
		d.text += plain.Line(text)
		d.narrow()
	case *confirmDialog:
		d.typed(m, text)
	default:
		m.browsing = false
		// In a command the path is an argument, not a reference.
		if _, dropped := picture.Dropped(text); dropped && !strings.HasPrefix(m.composer.Text(), "/") {
			return m.attach(text)
		}
		m.composer.Insert(text)
	}
	return nil
}

// suggest offers commands at once, and names when Blender has answered.
func (m *model) suggest() tea.Cmd {
	word := m.composer.Word()
	m.composer.Menu = composer.Menu{}
	if strings.HasPrefix(word, "/") {
		for _, c := range m.commands {
			choice := composer.Choice{Text: "/" + c.name, Help: strings.TrimSpace(c.argument + " " + c.help)}
			if strings.EqualFold(choice.Text, word) {
				m.composer.Menu.At = len(m.composer.Menu.Choices)
			}
			if strings.HasPrefix(choice.Text, strings.ToLower(word)) {
				m.composer.Menu.Choices = append(m.composer.Menu.Choices, choice)
			}
		}
	}
	if !strings.HasPrefix(word, "@") || !m.blender.Connected {
		return nil
	}
	return func() tea.Msg {
		var found [][2]string
		call := blenderlink.Call{Function: "scene.names", Arguments: map[string]string{"part": word[1:]}, AtOnce: true}
		_ = m.link.Query(m.ctx, call, &found) // without Blender there is nothing to offer
		m.mailbox.do(func() {
			if m.composer.Word() == word {
				m.composer.Menu = nameMenu(found)
			}
		})
		return nil
	}
}

func nameMenu(found [][2]string) (menu composer.Menu) {
	for _, entry := range found {
		name := entry[0]
		if strings.ContainsFunc(name, unicode.IsSpace) {
			name = `"` + name + `"`
		}
		menu.Choices = append(menu.Choices, composer.Choice{Text: "@" + name, Help: entry[1]})
	}
	return menu
}

func (m *model) mouse(msg tea.MouseMsg) {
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
}
