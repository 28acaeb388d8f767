package markdown

import (
	"regexp"
	"strings"
)

// A block that grows past this many bytes is cut at the next line, or within a line that never ends.
const maxBlock = 1500

// Of the line that opens a code block, this much is repeated after a cut.
const maxFence = 40

var (
	fenceStart = regexp.MustCompile("^(`{3,})[^`]*$|^(~{3,})")
	// tableRule is the line under a table's headings, such as |---|--:|.
	tableRule = regexp.MustCompile(`^[ :-]*\|[ :|-]*-[ :|-]*$`)
)

// Block is a piece of an answer that renders on its own.
type Block struct {
	Source string
	// Continues says that no blank line belongs before it.
	Continues bool
}

// Splitter cuts a streaming answer into blocks that will not change any more.
type Splitter struct {
	tail Block
	// scanned is how many bytes of the tail have been read as whole lines, and previous is the last of those lines.
	scanned  int
	previous string
	// fence opened the code block, and tableHead the table, that the tail ends in. A cut repeats them.
	fence, tableHead string
}

// Write adds text and returns the blocks that it finished.
func (s *Splitter) Write(text string) (finished []Block) {
	s.tail.Source += text
	for {
		line, _, whole := strings.Cut(s.tail.Source[s.scanned:], "\n")
		if len(line) > maxBlock {
			s.tableHead = ""
			finished = append(finished, s.cut(s.scanned+breakPoint(line), true))
			continue
		}
		if !whole {
			return finished
		}
		trimmed := strings.TrimSpace(line)
		if trimmed == "" {
			s.tableHead = ""
		}
		isRule := s.fence == "" && s.previous != "" && tableRule.MatchString(trimmed)
		afterGap := s.fence == "" && s.previous == ""
		startsAnew := afterGap && trimmed != "" && line[0] != ' ' && line[0] != '\t'
		tooLong := s.scanned > maxBlock && (!isRule || s.tableHead != "")
		if (startsAnew || tooLong) && strings.TrimSpace(s.tail.Source[:s.scanned]) != "" {
			continues := s.fence != "" || (!afterGap && trimmed != "" && s.tableHead == "")
			finished = append(finished, s.cut(s.scanned, continues))
		}
		if isRule && s.tableHead == "" {
			s.tableHead = s.previous + "\n" + trimmed
		}
		s.scanned += len(line) + 1
		s.previous, s.fence = trimmed, nextFence(s.fence, trimmed)
	}
}

// Tail returns the block that is still growing.
func (s *Splitter) Tail() Block { return s.tail }

// breakPoint returns where to cut an overlong line: after a space, or else between two characters.
func breakPoint(line string) int {
	if space := strings.LastIndexByte(line[:maxBlock], ' '); space >= 0 {
		return space + 1
	}
	return max(1, len(strings.ToValidUTF8(line[:maxBlock], "")))
}

// nextFence returns the line that opened the code block which is open after this line, if any.
func nextFence(open, line string) string {
	if open == "" {
		if fenceStart.MatchString(line) {
			return line[:min(len(line), maxFence)]
		}
		return ""
	}
	mark := open[:1]
	marks := len(open) - len(strings.TrimLeft(open, mark))
	if len(line) >= marks && strings.Trim(line, mark) == "" {
		return ""
	}
	return open
}

// cut finishes the tail at this byte, and starts a new one inside the same code block or table.
func (s *Splitter) cut(at int, continues bool) Block {
	block := Block{Source: s.tail.Source[:at], Continues: s.tail.Continues}
	opening := ""
	if s.fence != "" {
		opening = s.fence + "\n"
	} else if s.tableHead != "" {
		opening = s.tableHead + "\n"
	}
	s.tail, s.scanned = Block{Source: opening + s.tail.Source[at:], Continues: continues}, len(opening)
	return block
}
