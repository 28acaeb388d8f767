package demo

import (
	_ "embed"
	"encoding/json"

	tea "charm.land/bubbletea/v2"

	"burin/agent/chat"
	"burin/agent/toolset"
	"burin/tui"
)

var (
	//go:embed ship/fighter.py
	fighter string
	//go:embed ship/flight.py
	flight string
)

// step is what the user does and, for a prompt, the call and the answer that it gets. A model wrote all of it.
type step struct {
	line   string
	keys   []rune
	call   chat.ToolCall
	answer string
}

type fields = map[string]any

func call(id, tool string, arguments fields) chat.ToolCall {
	text, _ := json.Marshal(arguments)
	return chat.ToolCall{ID: id, Name: tool, Arguments: string(text)}
}

const pickOne = "Here are three. The number keys flip the viewport between them."

var steps = []step{
	{
		line: "Replace the cube with a sleek starfighter",
		call: call("build", toolset.ExecuteCode,
			fields{"purpose": "build the fighter", "name": "Fighter", "code": fighter, "picture": "sheet"}),
		answer: "The fighter is a **recipe**, so its span, sweep and paint can change with no model.",
	},
	{line: "/tweak", keys: []rune{tea.KeyRight, tea.KeyRight, tea.KeyRight, tea.KeyEnter}},
	{
		line: "Show me some other designs",
		call: call("vary", "revise", fields{"name": "Fighter", "final": pickOne, "variants": []fields{
			{"label": "blue dart", "values": fields{"SPAN": 2.3, "SWEEP": 1.8, "PAINT": "#17e"}},
			{"label": "yellow glider", "values": fields{"SPAN": 4, "SWEEP": 0.3, "PAINT": "#fb0"}},
			{"label": "red, swept forward", "values": fields{"SWEEP": -1.1, "PAINT": "#e21"}},
		}}),
		answer: pickOne,
		keys:   []rune{'1', '2', '3', tea.KeyEnter},
	},
	{line: "/material gold @Hull"},
	{
		line: "Fly it past a ringed planet",
		call: call("fly", toolset.ExecuteCode,
			fields{"purpose": "add a planet, motion and light", "code": flight}),
		answer: "It banks from side to side; Space in Blender plays it. " +
			"If the gold was a mistake, a revert takes back that turn alone.",
	},
	{line: "/revert 2"},
	{line: "/look"},
}

// Steps returns what the user does, in order.
func Steps() (played []tui.DemoStep) {
	for _, s := range steps {
		played = append(played, tui.DemoStep{Line: s.line, Keys: s.keys})
	}
	return played
}
