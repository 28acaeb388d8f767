package tui

import (
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"burin/agent/session"
	"burin/tui/composer"
)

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

// suggest offers commands at once, and names when Blender has answered.
func (m *model) suggest() tea.Cmd {
	word := m.composer.Word()
	m.composer.Menu = composer.Menu{}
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
	if !strings.HasPrefix(word, "@") || !m.blender.Connected {
		return m.suggestValues()
	}
	return func() tea.Msg {
		names, _ := m.Session.Names(m.ctx, word[1:]) // without Blender there is nothing to offer
		return namesFound{word, names}
	}
}

func nameMenu(found []session.Name) (menu composer.Menu) {
	for _, entry := range found {
		name := entry.Name
		if strings.ContainsFunc(name, unicode.IsSpace) {
			name = `"` + name + `"`
		}
		menu.Choices = append(menu.Choices, composer.Choice{Text: "@" + name, Help: entry.Kind})
	}
	return menu
}
