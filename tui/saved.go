package tui

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	savedcommand "burin/agent/command"
	"burin/agent/session"
	"burin/agent/words"
	"burin/tui/plain"
)

// allCommands returns the built-in commands, and then the saved ones whose names are free.
// It reads the files each time, so that one which was just edited or copied there works at once.
func (m *model) allCommands() []command {
	all := slices.Clone(m.commands)
	for _, saved := range m.Session.SavedCommands() {
		if _, isBuiltIn := m.commands.find(saved.Name); isBuiltIn {
			continue
		}
		help := plain.Line(fmt.Sprintf("%.200s", saved.Description))
		all = append(all, command{name: saved.Name, argument: "[KEY=VALUE…]", help: help, run: runSaved(saved.Name)})
	}
	return all
}

func (m *model) isSaved(name string) bool {
	return slices.ContainsFunc(m.Session.SavedCommands(), func(saved session.SavedCommand) bool {
		return strings.EqualFold(saved.Name, name)
	})
}

func runSaved(name string) func(*model, string) tea.Cmd {
	return func(m *model, typed string) tea.Cmd {
		return m.startTurn(func(t *task) error {
			return t.session.RunCommand(t.ctx, name, savedcommand.SplitArguments(typed), t.emit)
		})
	}
}

// saveCommand keeps the selected row's turn as a command, or else the latest.
func (m *model) saveCommand(typed string) tea.Cmd {
	given := strings.Fields(typed)
	options := session.SaveOptions{InProject: slices.Contains(given, "--project")}
	given = slices.DeleteFunc(given, func(word string) bool { return word == "--project" })
	if len(given) != 1 {
		m.fail(errors.New("give the command a name of one word, as in /save bolt-ring; " +
			"the scene itself is saved in Blender"))
		return nil
	}
	options.Name = given[0]
	if row := m.transcript.Selected(); row != nil && row.Turn != nil {
		options.Turn = row.Turn.ID
	}
	for _, builtIn := range m.commands {
		options.Reserved = append(options.Reserved, builtIn.name)
	}
	m.transcript.Follow()
	return m.start("Saving the command", func(t *task) error {
		saved, err := t.session.SaveCommand(t.ctx, t, options)
		if saved.Path != "" {
			t.sayLines(describeSaved(saved))
		}
		return err
	})
}

func describeSaved(saved session.CommandSaved) []string {
	usage := strings.TrimSpace("/" + saved.Name + " " + savedcommand.Usage(saved.Values))
	lines := []string{"Saved " + saved.Path, "Run it with " + usage}
	named := words.Clip(strings.Join(saved.Named, ", "), 200)
	if saved.Rewritten {
		lines = append(lines, "The model rewrote it to act on the selection instead of "+named+".")
	} else if named != "" {
		lines = append(lines, "It acts on "+named+" by name, not on the selection, since there is no model to "+
			"rewrite it. Edit the file, or /login and save it again.")
	}
	return lines
}

// usageFound carries the arguments of the saved command that is being typed.
type usageFound struct{ draft, usage string }

// suggestValues looks up a saved command's arguments once its name is typed, to show them in place of the key hints.
func (m *model) suggestValues() tea.Cmd {
	draft := m.composer.Text()
	first, _, spaced := strings.Cut(draft, " ")
	name, slashed := strings.CutPrefix(first, "/")
	_, isBuiltIn := m.commands.find(name)
	if !slashed || !spaced || isBuiltIn || !m.blender.Connected {
		return nil
	}
	return func() tea.Msg {
		values, _ := m.Session.CommandValues(m.ctx, name) // running it reports what is wrong
		var usage []string
		for _, value := range values {
			usage = append(usage, value.String())
		}
		return usageFound{draft, plain.Line(strings.Join(usage, "  "))}
	}
}

func (m *model) showUsage(found usageFound) {
	if found.usage != "" && found.draft == m.composer.Text() {
		m.flash = found.usage
	}
}
