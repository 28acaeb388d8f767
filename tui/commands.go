package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"burin/agent/session"
)

// command is an action. Its slash command, its keys, the hints, the help and the docs all come from here.
type command struct {
	name, argument, help string
	// keys work everywhere, browseKeys only while rows are being browsed.
	keys, browseKeys []string
	run              func(m *model, argument string) tea.Cmd
}

func commandTable() []command {
	keys := strings.Fields
	return []command{
		{"stop", "", "Stop the turn", keys("esc ctrl+c"), nil, plainly((*model).stop)},
		{"undo", "[N]", "Take back the latest turns", keys("ctrl+z"), nil, (*model).undo},
		{"redo", "", "Bring back an undone turn", keys("ctrl+y"), nil, (*model).redo},
		{"retry", "", "Undo the last turn and edit its prompt", nil, nil, (*model).retry},
		{"restore", "", "Open a checkpoint", nil, nil, (*model).restore},
		{"py", "CODE", "Run Python as a turn", nil, nil, shortcutCommand(session.Python)},
		{"look", "[VIEW]", "Take a picture: viewport, camera, sheet, frames or window", nil, nil, (*model).look},
		{"attach", "[FILE]", "Send an image with the next prompt; no file drops them", nil, nil, (*model).attach},
		{
			"material",
			"[WORDS|FILE] [@OBJECT]",
			"Put a material on the selection; alone, list presets",
			nil,
			nil,
			shortcutCommand(session.Material),
		},
		{"light", "[STYLE] [camera]", "Light the scene", nil, nil, shortcutCommand(session.Light)},
		{"rig", "[TYPE] [@MESH]", "Rig the selected mesh", nil, nil, shortcutCommand(session.Rig)},
		{"assets", "WORDS|ID|FILE", "Search for assets, or import one", nil, nil, shortcutCommand(session.Assets)},
		{"credits", "", "List the sources and licences of imported assets", nil, nil, (*model).credits},
		{"analyze", "[FOCUS]", "Measure the scene for faults", nil, nil, shortcutCommand(session.Analyze)},
		{"render", "[1-24] [FILE]", "Render in the background", nil, nil, shortcutCommand(session.Render)},
		{"approval", "[MODE]", "Choose what asks first", nil, nil, (*model).approval},
		{"model", "[NAME]", "Switch the model", nil, nil, modelCommand("model")},
		{"effort", "[LEVEL]", "Set how hard the model reasons", nil, nil, modelCommand("effort")},
		{"login", "", "Set up a provider", nil, nil, modelCommand("login")},
		{"demo", "", "Watch a replay build a spaceship in a fresh Blender", nil, nil, (*model).demo},
		{
			"blender",
			"",
			"Choose another Blender, or start one",
			nil,
			nil,
			func(m *model, _ string) tea.Cmd { return m.connect(true) },
		},
		{"new", "", "Start a new conversation", nil, nil, (*model).startOver},
		{"resume", "", "Go on with an earlier conversation", nil, nil, (*model).resume},
		{"compact", "", "Shorten what the model is sent", nil, nil, (*model).compact},
		{"export", "[FILE]", "Write the surviving turns as a script", nil, nil, (*model).export},
		{
			"newline",
			"",
			"Start a new line in the draft",
			keys("shift+enter alt+enter ctrl+j"),
			nil,
			plainly(func(m *model) { m.composer.Insert("\n") }),
		},
		{"editor", "", "Write the draft in $EDITOR", keys("ctrl+g"), nil, (*model).openEditor},
		{"unqueue", "", "Take queued messages back (also ↑ in an empty draft)", nil, nil, plainly((*model).unqueue)},
		{"browse", "", "Move between the draft and the rows", keys("tab"), nil, plainly((*model).toggleBrowsing)},
		{
			"previous",
			"",
			"Select the row above",
			keys("shift+up"),
			keys("up k"),
			plainly(func(m *model) { m.transcript.Select(-1) }),
		},
		{
			"next",
			"",
			"Select the row below",
			keys("shift+down"),
			keys("down j"),
			plainly(func(m *model) { m.transcript.Select(1) }),
		},
		{"expand", "", "Expand or fold the row", keys("ctrl+o"), keys("enter space"), plainly((*model).expand)},
		{"copy", "", "Copy the row, or the last answer", keys("alt+y"), keys("y"), (*model).copyRow},
		{"text", "", "Open the row's code in Blender's Text Editor", nil, keys("t"), (*model).openInBlender},
		{"open", "", "Open the picture's file", keys("alt+o"), keys("o"), (*model).openPicture},
		{"search", "[WORDS]", "Find words above; again for the next match", keys("ctrl+r"), keys("n"), (*model).search},
		{"up", "", "Scroll the transcript up", keys("pgup"), nil, plainly(func(m *model) { m.scroll(-1, false) })},
		{"down", "", "Scroll the transcript down", keys("pgdown"), nil, plainly(func(m *model) { m.scroll(1, false) })},
		{
			"inspector-up",
			"",
			"Scroll the inspector up",
			keys("alt+up"),
			keys("K"),
			plainly(func(m *model) { m.scroll(-1, true) }),
		},
		{
			"inspector-down",
			"",
			"Scroll the inspector down",
			keys("alt+down"),
			keys("J"),
			plainly(func(m *model) { m.scroll(1, true) }),
		},
		{
			"inspector",
			"",
			"Hide or show the inspector",
			keys("f2"),
			keys("i"),
			layoutCommand(func(l *layout) { l.hidden, l.zoomed = !l.hidden, false }),
		},
		{
			"zoom",
			"",
			"Give the inspector the whole pane",
			keys("f3"),
			keys("z"),
			layoutCommand(func(l *layout) { l.zoomed = !l.zoomed }),
		},
		{"wider", "", "Widen the inspector", keys("alt+,"), keys("<"), layoutCommand(func(l *layout) { l.resize(5) })},
		{
			"narrower",
			"",
			"Narrow the inspector",
			keys("alt+."),
			keys(">"),
			layoutCommand(func(l *layout) { l.resize(-5) }),
		},
		{"help", "", "List commands and keys", keys("f1"), keys("?"), plainly((*model).help)},
		{"quit", "", "Leave; Blender stays open (also Ctrl+C twice)", nil, nil, (*model).quit},
	}
}

func plainly(action func(*model)) func(*model, string) tea.Cmd {
	return func(m *model, _ string) tea.Cmd {
		action(m)
		return nil
	}
}

func layoutCommand(change func(*layout)) func(*model, string) tea.Cmd {
	return func(m *model, _ string) tea.Cmd {
		change(&m.layout)
		return m.refreshOutline()
	}
}

// bind returns the table with the user's keys in place of the defaults.
func bind(rebound map[string][]string) ([]command, error) {
	table := commandTable()
	for name, keys := range rebound {
		at := slices.IndexFunc(table, func(c command) bool { return strings.EqualFold(c.name, name) })
		if at < 0 {
			return nil, fmt.Errorf("the settings bind keys to %q, which is no command: /help lists the names", name)
		}
		keys = strings.Fields(strings.ToLower(strings.Join(keys, " ")))
		for i := range table {
			table[i].keys = slices.DeleteFunc(
				table[i].keys,
				func(key string) bool { return slices.Contains(keys, key) },
			)
		}
		table[at].keys = keys
	}
	return table, nil
}

func (c command) keyNames() string {
	names := strings.Join(c.keys, " ")
	if c.browseKeys != nil {
		names += " [" + strings.Join(c.browseKeys, " ") + "]"
	}
	return strings.TrimSpace(names)
}

func (m *model) command(name string) (command, bool) {
	at := slices.IndexFunc(m.commands, func(c command) bool { return strings.EqualFold(c.name, name) })
	if at < 0 {
		return command{}, false
	}
	return m.commands[at], true
}
