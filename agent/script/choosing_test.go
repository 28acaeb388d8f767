package script_test

import (
	"fmt"
	"strings"
	"testing"

	"burin/agent/history"
	"burin/agent/script"
)

func TestTurnsAreChosenByNumber(t *testing.T) {
	c := &history.Conversation{}
	for _, status := range []string{history.Applied, history.Undone, history.Applied, history.Applied} {
		c.Turns = append(c.Turns, &history.StoredTurn{Status: status})
	}
	for choice, want := range map[string]string{
		"": "[1 3 4]", "4, 1": "[1 4]", "1 - 3": "[1 3]", "3-LAST": "[3 4]",
		"2": "undone", "0": "from 1 to 4", "3-5": "from 1 to 4", "4-3": "from 1 to 4", "x": "like 2,4-6",
	} {
		chosen, err := script.Choose(c, choice)
		got := fmt.Sprint(err)
		if err == nil {
			var numbers []int
			for i, turn := range chosen.Turns {
				if turn.Status != history.Undone {
					numbers = append(numbers, i+1)
				}
			}
			got = fmt.Sprint(numbers)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gave %s, not %s", choice, got, want)
		}
	}
}
