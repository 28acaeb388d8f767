package tool

import (
	"fmt"
	"slices"
	"strings"

	"burin/blenderlink"
)

// DescribeUndo words an undo or a redo. It leaves out effects on the given files, whose fate is told separately.
func DescribeUndo(result blenderlink.UndoResult, files ...blenderlink.ChangedFile) (lines []string) {
	verb, goal := "Undid", "undone"
	if result.Redo {
		verb, goal = "Redid", "applied"
	}
	for _, turn := range result.Turns {
		line := fmt.Sprintf("%s %.80q", verb, turn.Prompt)
		if turn.Status != goal {
			line = fmt.Sprintf("Blender did not go all the way: %.80q is %s", turn.Prompt, turn.Status)
		}
		lines = append(lines, line)
		for _, change := range turn.Summary {
			if effect, outside := strings.CutPrefix(change, "! "); outside && !result.Redo && !concerns(effect, files) {
				lines = append(lines, "Not taken back: "+effect)
			}
		}
	}
	if len(result.Others) > 0 {
		lines = append(lines, "With it went: "+strings.Join(result.Others, ", "))
	}
	return lines
}

func concerns(effect string, files []blenderlink.ChangedFile) bool {
	return slices.ContainsFunc(files, func(file blenderlink.ChangedFile) bool {
		// The path may be followed by "and 3 more", or by the target of a move.
		_, rest, found := strings.Cut(effect, " "+file.Path)
		return found && (rest == "" || strings.HasPrefix(rest, " and ") || strings.HasPrefix(rest, " → "))
	})
}
