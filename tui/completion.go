package tui

import (
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"burin/agent/picture"
	"burin/agent/session"
	"burin/agent/userpath"
	"burin/tui/composer"
)

func (m *model) menuKey(name string) (cmd tea.Cmd, handled bool) {
	menu := &m.composer.Menu
	if len(menu.Choices) == 0 {
		return nil, false
	}
	chosen, word := menu.Choices[menu.At].Text, m.composer.Word()
	// Enter sends a word that is whole, and a bare /attach unless a file was chosen with the arrows.
	sends := strings.EqualFold(chosen, word) || (word == "" && menu.At == 0)
	if name != "tab" && (name != "enter" || sends) {
		return nil, menu.Key(name)
	}
	m.composer.Complete()
	if strings.HasSuffix(chosen, "/") || m.composer.Text() == composer.AttachCommand {
		return m.suggest(), true
	}
	return nil, true
}

// suggest offers commands at once, and names when Blender and the disk have answered.
func (m *model) suggest() tea.Cmd {
	word := m.composer.Word()
	m.composer.Menu = composer.Menu{}
	if m.composer.Text() == composer.AttachCommand+word {
		return func() tea.Msg { return namesFound{word, imageMenu(word)} }
	}
	if strings.HasPrefix(word, "/") {
		for _, c := range m.allCommands() {
			choice := composer.Choice{Text: "/" + c.name, Help: strings.TrimSpace(c.argument + " " + c.help)}
			if strings.EqualFold(choice.Text, word) {
				m.composer.Menu.At = len(m.composer.Menu.Choices)
			}
			if strings.HasPrefix(choice.Text, strings.ToLower(word)) {
				m.composer.Menu.Choices = append(m.composer.Menu.Choices, choice)
			}
		}
	}
	if !strings.HasPrefix(word, "@") {
		return m.suggestValues()
	}
	connected, start := m.blender.Connected, strings.TrimPrefix(word[1:], `"`)
	return func() tea.Msg {
		var names []session.Name
		if connected {
			names, _ = m.Session.Names(m.ctx, start) // without an answer there are still the files
		}
		return namesFound{word, nameMenu(names, userpath.Complete(start, func(string) bool { return true }))}
	}
}

func imageMenu(start string) (menu composer.Menu) {
	for _, path := range userpath.Complete(start, picture.IsImageName) {
		menu.Choices = append(menu.Choices, composer.Choice{Text: path})
	}
	return menu
}

func nameMenu(inScene []session.Name, paths []string) (menu composer.Menu) {
	add := func(name, kind string) {
		if strings.ContainsFunc(name, unicode.IsSpace) {
			name = `"` + name
			if kind != "folder" { // its quote stays open for the rest of the path
				name += `"`
			}
		}
		menu.Choices = append(menu.Choices, composer.Choice{Text: "@" + name, Help: kind})
	}
	for _, entry := range inScene {
		add(entry.Name, entry.Kind)
	}
	for _, path := range paths {
		if strings.HasSuffix(path, "/") {
			add(path, "folder")
		} else {
			add(path, "file")
		}
	}
	return menu
}
