// Package recipe changes the source of scripts, so that nobody has to send one twice.
package recipe

import (
	"errors"
	"fmt"
	"strings"

	"burin/agent/words"
)

const (
	// MaxEdits is the most edits that one call takes, and MaxSource the most bytes that they may leave.
	MaxEdits  = 200
	MaxSource = 1 << 20

	maxShownLines = 6
	maxShownWidth = 200
)

// Edit replaces the one place where Old stands.
type Edit struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// Apply makes the edits in order. If one matches nowhere or twice, the error shows the nearest lines.
func Apply(source string, edits []Edit) (string, error) {
	if len(edits) > MaxEdits {
		return "", fmt.Errorf("a call takes at most %d edits: send fewer, or the whole script", MaxEdits)
	}
	source = Clean(source)
	for i, edit := range edits {
		var err error
		if source, err = apply(source, Clean(edit.Old), Clean(edit.New)); err != nil {
			return "", fmt.Errorf("nothing ran, because edit %d %w", i+1, err)
		}
	}
	return source, nil
}

// Clean removes a byte order mark, and ends each line with LF alone.
func Clean(source string) string {
	return strings.ReplaceAll(strings.TrimPrefix(source, "\uFEFF"), "\r\n", "\n")
}

func apply(source, old, replacement string) (string, error) {
	if old == "" {
		return "", errors.New(`has an empty "old": to add lines, quote the line before them and repeat it in "new"`)
	}
	first := strings.Index(source, old)
	switch {
	case first < 0:
		return "", fmt.Errorf("matches nowhere. The nearest lines are:\n%s", numbered(source, nearest(source, old)))
	case first != strings.LastIndex(source, old):
		const remedy = `make "old" longer, so that it picks one`
		return "", fmt.Errorf("matches more than once: %s of:\n%s", remedy, numbered(source, matching(source, old)))
	case len(source)-len(old)+len(replacement) > MaxSource:
		return "", fmt.Errorf("makes the script longer than %d KB: split the work", MaxSource>>10)
	}
	return source[:first] + replacement + source[first+len(old):], nil
}

// matching returns the indexes of the first few lines on which old starts.
func matching(source, old string) (lines []int) {
	for line := 0; len(lines) < maxShownLines; line++ {
		before, _, found := strings.Cut(source, old)
		if !found {
			break
		}
		line += strings.Count(before, "\n")
		lines = append(lines, line)
		_, source, _ = strings.Cut(source[len(before):], "\n")
	}
	return lines
}

// nearest returns the indexes of the lines around the one that is most like the start of old.
func nearest(source, old string) (found []int) {
	start, _, _ := strings.Cut(strings.TrimSpace(old), "\n")
	wanted := letterPairs(start)
	lines := strings.Split(strings.TrimRight(source, "\n"), "\n")
	best, bestScore := 0, 0.0
	for i, line := range lines {
		pairs, shared := letterPairs(line), 0
		for pair := range pairs {
			if wanted[pair] {
				shared++
			}
		}
		// Old is often a small part of its line, so the line's length only settles ties.
		if score := float64(shared) + float64(shared)/float64(len(pairs)+1); score > bestScore {
			best, bestScore = i, score
		}
	}
	end := min(len(lines), best+2+strings.Count(old, "\n"))
	for i := max(0, best-1); i < end && len(found) < maxShownLines; i++ {
		found = append(found, i)
	}
	return found
}

// letterPairs ignores case and spaces, since those are what a near miss most often gets wrong.
func letterPairs(text string) map[string]bool {
	text = strings.ToLower(strings.Join(strings.Fields(text), ""))
	pairs := map[string]bool{}
	for i := 1; i < len(text); i++ {
		pairs[text[i-1:i+1]] = true
	}
	return pairs
}

func numbered(source string, indexes []int) string {
	lines := strings.Split(source, "\n")
	var shown []string
	for _, i := range indexes {
		shown = append(shown, fmt.Sprintf("%4d| %s", i+1, words.Clip(lines[i], maxShownWidth)))
	}
	return strings.Join(shown, "\n")
}
