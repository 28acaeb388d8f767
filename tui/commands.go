package tui

import (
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
		{name: "stop", help: "Stop the turn", keys: keys("esc ctrl+c"), run: simpleCommand((*model).stop)},
		{name: "undo", argument: "[N]", help: "Take back the latest turns", keys: keys("ctrl+z"), run: (*model).undo},
		{
			name: "redo",
			help: "Bring back an undone turn",
			keys: keys("ctrl+y"),
			run:  taskCommand("Redoing", (*task).redo),
		},
		{
			name: "revert", argument: "[N]", help: "Take back one turn alone: the selected row's, or the Nth latest",
			browseKeys: keys("r"), run: (*model).revert,
		},
		{name: "retry", help: "Undo the last turn and edit its prompt", run: (*model).retry},
		{
			name: "compare", help: "Flip the viewport between before and after the row's turn",
			browseKeys: keys("c"), run: (*model).compare,
		},
		{name: "restore", help: "Open a checkpoint", run: taskCommand("Restoring", (*task).restore)},
		{name: "tweak", argument: "[RECIPE]", help: "Change a recipe's values, with no model", run: (*model).tweak},
		{name: "py", argument: "CODE", help: "Run Python as a turn", run: shortcutCommand(session.Python)},
		{
			name: "look", argument: "[VIEW]", help: "Take a picture: viewport, camera, sheet, front, top, uv…",
			run: (*model).look,
		},
		{
			name: "attach", argument: "[FILE]", help: "Send an image with the next prompt; no file drops them",
			run: (*model).attach,
		},
		{
			name:     "material",
			argument: "[WORDS|FILE] [@OBJECT]",
			help:     "Put a material on the selection; alone, list presets",
			run:      shortcutCommand(session.Material),
		},
		{name: "light", argument: "[STYLE] [camera]", help: "Light the scene", run: shortcutCommand(session.Light)},
		{name: "rig", argument: "[TYPE] [@MESH]", help: "Rig the selected mesh", run: shortcutCommand(session.Rig)},
		{
			name: "assets", argument: "WORDS|N|ID|FILE", help: "Search for assets, or import one",
			run: (*model).assets,
		},
		{
			name: "credits",
			help: "List the sources and licences of imported assets",
			run:  taskCommand("Reading credits", (*task).credits),
		},
		{
			name: "analyze", argument: "[FOCUS]", help: "Measure the scene for faults",
			run: shortcutCommand(session.Analyze),
		},
		{
			name: "fix", argument: "[N]", help: "Fix a finding, or draft the prompt that asks for it",
			keys: keys("f5"), browseKeys: keys("f"), run: (*model).fix,
		},
		{
			name: "render", argument: "[1-24] [FILE]", help: "Render in the background",
			run: shortcutCommand(session.Render),
		},
		{
			name: "deliver", argument: "FILE [@OBJECT]", help: "Write a model for a game or a printer",
			run: shortcutCommand(session.Deliver),
		},
		{name: "approval", argument: "[MODE]", help: "Choose what asks first", run: (*model).approval},
		{name: "model", argument: "[NAME]", help: "Switch the model", run: modelCommand("model")},
		{name: "effort", argument: "[LEVEL]", help: "Set how hard the model reasons", run: modelCommand("effort")},
		{name: "theme", argument: "[dark|light|auto]", help: "Switch the colours", run: (*model).switchTheme},
		{name: "login", argument: "[NAME]", help: "Set up a provider or an asset service", run: modelCommand("login")},
		{name: "demo", help: "Watch a replay build a spaceship in a fresh Blender", run: demoCommand()},
		{
			name: "blender", help: "Choose another Blender, or start one",
			run: func(m *model, _ string) tea.Cmd { return m.connect(true) },
		},
		{
			name: "new",
			help: "Start a new conversation",
			run:  func(m *model, _ string) tea.Cmd { return m.whenIdle(startOverDue{}) },
		},
		{
			name: "resume",
			help: "Go on with an earlier conversation",
			run:  taskCommand("Reading history", (*task).resume),
		},
		{name: "compact", help: "Shorten what the model is sent", run: taskCommand("Compacting", (*task).compact)},
		{
			name: "export", argument: "[FILE] [--turns 2,4-6]", help: "Write the surviving turns as a script",
			run: taskCommand("Exporting", (*task).export),
		},
		{
			name:     "save",
			argument: "NAME [--project]",
			help:     "Keep a turn as the command /NAME",
			run:      (*model).saveCommand,
		},
		{
			name: "newline", help: "Start a new line in the draft",
			keys: keys("shift+enter alt+enter ctrl+j"), run: simpleCommand(func(m *model) { m.composer.Insert("\n") }),
		},
		{name: "paste", help: "Paste an image or text", keys: keys("ctrl+v"), run: (*model).pasteClipboard},
		{name: "editor", help: "Write the draft in $EDITOR", keys: keys("ctrl+g"), run: (*model).openEditor},
		{
			name: "unqueue",
			help: "Take queued messages back (also ↑ in an empty draft)",
			run:  simpleCommand((*model).unqueue),
		},
		{
			name: "browse", help: "Move between the draft and the rows",
			keys: keys("tab"), run: simpleCommand((*model).toggleBrowsing),
		},
		{
			name: "previous",
			help: "Select the row above",
			keys: keys("shift+up"), browseKeys: keys("up k"),
			run: simpleCommand(func(m *model) { m.transcript.Select(-1) }),
		},
		{
			name: "next",
			help: "Select the row below",
			keys: keys("shift+down"), browseKeys: keys("down j"),
			run: simpleCommand(func(m *model) { m.transcript.Select(1) }),
		},
		{
			name: "expand", help: "Expand or fold the row",
			keys: keys("ctrl+o"), browseKeys: keys("enter space"), run: simpleCommand((*model).expand),
		},
		{
			name: "copy", help: "Copy the row, or the last answer",
			keys: keys("alt+y"), browseKeys: keys("y"), run: (*model).copyRow,
		},
		{
			name: "text", help: "Open the row's code in Blender's Text Editor",
			browseKeys: keys("t"), run: (*model).openInBlender,
		},
		{
			name:       "edit",
			argument:   "[RECIPE]",
			help:       "Change the row's code in $EDITOR, and run it in place of the old",
			browseKeys: keys("e"),
			run:        (*model).editCode,
		},
		{
			name: "open", help: "Open the picture's file",
			keys: keys("alt+o"), browseKeys: keys("o"), run: (*model).openPicture,
		},
		{
			name: "search", argument: "[WORDS]", help: "Find words above; again for the next match",
			keys: keys("ctrl+r"), browseKeys: keys("n"), run: (*model).search,
		},
		{
			name: "up", help: "Scroll the transcript up",
			keys: keys("pgup"), run: simpleCommand(func(m *model) { m.scroll(-1, false) }),
		},
		{
			name: "down", help: "Scroll the transcript down",
			keys: keys("pgdown"), run: simpleCommand(func(m *model) { m.scroll(1, false) }),
		},
		{
			name: "inspector-up", help: "Scroll the inspector up",
			keys: keys("alt+up"), browseKeys: keys("K"), run: simpleCommand(func(m *model) { m.scroll(-1, true) }),
		},
		{
			name: "inspector-down", help: "Scroll the inspector down",
			keys: keys("alt+down"), browseKeys: keys("J"), run: simpleCommand(func(m *model) { m.scroll(1, true) }),
		},
		{
			name: "inspector",
			help: "Hide or show the inspector",
			keys: keys("f2"), browseKeys: keys("i"),
			run: layoutCommand(func(l *layout) { l.hidden, l.zoomed = !l.hidden, false }),
		},
		{
			name: "scene", help: "Walk the scene's tree, and select an object in Blender",
			keys: keys("f4"), browseKeys: keys("s"), run: (*model).focusTree,
		},
		{
			name: "zoom", help: "Give the inspector the whole pane",
			keys: keys("f3"), browseKeys: keys("z"), run: layoutCommand(func(l *layout) { l.zoomed = !l.zoomed }),
		},
		{
			name: "wider", help: "Widen the inspector",
			keys: keys("alt+,"), browseKeys: keys("<"), run: layoutCommand(func(l *layout) { l.resize(5) }),
		},
		{
			name: "narrower", help: "Narrow the inspector",
			keys: keys("alt+."), browseKeys: keys(">"), run: layoutCommand(func(l *layout) { l.resize(-5) }),
		},
		{
			name: "help",
			help: "List commands and keys",
			keys: keys("f1"), browseKeys: keys("?"),
			run: simpleCommand(func(m *model) { m.dialogs.openHelp(m.allCommands()) }),
		},
		{name: "quit", help: "Leave; Blender stays open (also Ctrl+C twice)", run: (*model).quit},
	}
}

// simpleCommand adapts an action that takes no argument and starts nothing.
func simpleCommand(action func(*model)) func(*model, string) tea.Cmd {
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
