package tui

import (
	"testing"

	tea "charm.land/bubbletea/v2"

	. "burin/blenderlink/blendertest"
	"burin/tui/dialog"
)

func TestStoppingBetweenTwoStepsEndsTheDemo(t *testing.T) {
	m := offline(t, 100, 30)
	m.replay = &replay{steps: []DemoStep{{Line: "build a ship"}}, modelName: "the user's own"}
	m.continueDemo()
	m.Update(tea.KeyPressMsg{Code: 'c', Mod: tea.ModCtrl})
	m.Update(taskEnded{})
	Equal(t, m.task, nil)
	Equal(t, m.ModelName, "the user's own")
}

func TestTheDemoPressesNoKeyInAQuestion(t *testing.T) {
	m := offline(t, 100, 30)
	m.replay = &replay{keys: []rune{tea.KeyEnter}}
	answer := make(chan dialog.Result, 1)
	m.Update(questionAsked{dialog.NewPicker("Which?", []string{"Cube"}), answer})
	m.Update(demoKeyDue{})
	Equal(t, len(answer), 0)
	Equal(t, len(m.replay.keys), 1)
}
