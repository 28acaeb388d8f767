package tool

import (
	"cmp"
	"context"
	"strings"

	"burin/blenderlink"
)

var obstacleWords = map[string]string{
	blenderlink.ChangedSince: "changed since",
	blenderlink.NotKept:      "no copy was kept",
	blenderlink.StillNeeded:  "open in Blender, or perhaps the only copy of a file that is gone",
}

// UndoneTurnIDs returns the ids of the turns that an undo took back.
func UndoneTurnIDs(result blenderlink.UndoResult) (turns []string) {
	for _, turn := range result.Turns {
		if !result.Redo && turn.Status == "undone" {
			turns = append(turns, turn.ID)
		}
	}
	return turns
}

// ChangedFiles lists the files that these turns changed, on Blender's machine and on this one, and may put them back.
func ChangedFiles(
	ctx context.Context,
	link *blenderlink.Link,
	turns []string,
	putBack bool,
) ([]blenderlink.ChangedFile, error) {
	if len(turns) == 0 {
		return nil, nil
	}
	files, err := link.ChangedFiles(ctx, turns, putBack)
	return append(files, replacedHere(turns, putBack)...), err
}

// PutBackAction reads like "restore a.png, and remove b.png". It is empty if no file can be put back.
func PutBackAction(files []blenderlink.ChangedFile) string {
	return strings.Join(describeRestorable(files, "restore ", "remove "), ", and ")
}

// DescribePutBack words which files were put back, and which were not.
func DescribePutBack(files []blenderlink.ChangedFile) []string {
	return append(describeRestorable(files, "Put back ", "Removed "), DescribeObstacles(files)...)
}

// describeRestorable names the files that can be put back: old ones after restore, and created ones after remove.
func describeRestorable(files []blenderlink.ChangedFile, restore, remove string) (parts []string) {
	var old, created []string
	for _, file := range files {
		switch {
		case file.Obstacle != "":
		case file.Created:
			created = append(created, file.Path)
		default:
			old = append(old, file.Path)
		}
	}
	if old != nil {
		parts = append(parts, restore+nameSome(old))
	}
	if created != nil {
		parts = append(parts, remove+nameSome(created))
	}
	return parts
}

// DescribeObstacles words which files cannot be put back, and why.
func DescribeObstacles(files []blenderlink.ChangedFile) (lines []string) {
	var obstacles []string
	paths := map[string][]string{}
	for _, file := range files {
		if file.Obstacle != "" && paths[file.Obstacle] == nil {
			obstacles = append(obstacles, file.Obstacle)
		}
		paths[file.Obstacle] = append(paths[file.Obstacle], file.Path)
	}
	for _, obstacle := range obstacles {
		reason := cmp.Or(obstacleWords[obstacle], obstacle)
		lines = append(lines, "Not put back ("+reason+"): "+nameSome(paths[obstacle]))
	}
	return lines
}
