package tool

import (
	"fmt"
	"slices"
	"strings"

	"burin/agent/words"
	"burin/blenderlink"
)

// TurnName is how a sentence refers to the turn with this prompt.
func TurnName(prompt string) string { return words.Quote(prompt, 80) }

// DescribeUndo words an undo or a redo. It leaves out effects on the given files, whose fate is told separately.
func DescribeUndo(result blenderlink.UndoResult, files ...blenderlink.ChangedFile) (lines []string) {
	verb, goal := "Undid", "undone"
	if result.Redo {
		verb, goal = "Redid", "applied"
	}
	for _, turn := range result.Turns {
		name := TurnName(turn.Prompt)
		line := verb + " " + name
		if turn.Status != goal {
			line = fmt.Sprintf("Blender did not go all the way: %s is %s", name, turn.Status)
		}
		lines = append(lines, line)
		if !result.Redo {
			lines = append(lines, describeLasting(turn.Outside, files)...)
		}
	}
	if len(result.Others) > 0 {
		lines = append(lines, "With it went: "+strings.Join(result.Others, ", "))
	}
	return lines
}

// DescribeRevert words a revert that succeeded. Its receipt tells the rest.
func DescribeRevert(turn blenderlink.EditingTurn) []string {
	return append([]string{"Reverted " + TurnName(turn.Prompt)}, describeLasting(turn.Outside, nil)...)
}

func describeLasting(effects []blenderlink.Effect, files []blenderlink.ChangedFile) (lines []string) {
	lasting := slices.DeleteFunc(slices.Clone(effects), func(effect blenderlink.Effect) bool {
		// A detail starts with the path, and may go on with "and 3 more" or with the target of a move.
		return slices.ContainsFunc(files, func(file blenderlink.ChangedFile) bool {
			rest, found := strings.CutPrefix(effect.Detail, file.Path)
			return found && (rest == "" || strings.HasPrefix(rest, " and ") || strings.HasPrefix(rest, " → "))
		})
	})
	for i, effect := range lasting {
		if i == maxEffects {
			return append(lines, fmt.Sprintf("Not taken back: %d more effects outside undo", len(lasting)-i))
		}
		lines = append(lines, "Not taken back: "+describeEffect(effect))
	}
	return lines
}
