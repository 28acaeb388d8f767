// Package markdown renders a model's answer in blocks, so that a long one never has to be rendered whole.
package markdown

import "strings"

// A block that grows past this is cut at the next line, or within a line that never ends.
const maxBlock = 1500

// Block is a piece of an answer that renders on its own.
type Block struct {
	Source string
	// Continues says that no blank line belongs before it.
	Continues bool
}

// Splitter cuts a streaming answer into blocks that will not change any more.
type Splitter struct {
	open      string
	scanned   int
	fence     string
	blank     bool
	continues bool
}

// Write adds text and returns the blocks that it finished.
func (s *Splitter) Write(text string) (finished []Block) {
	s.open += text
	for {
		rest := s.open[s.scanned:]
		line, _, whole := strings.Cut(rest, "\n")
		if len(line) > maxBlock {
			end := strings.LastIndexByte(line[:maxBlock], ' ') + 1
			if end == 0 {
				end = len(strings.ToValidUTF8(line[:maxBlock], ""))
			}
			finished = append(finished, s.cut(s.scanned+max(end, 1), true))
			continue
		}
		if !whole {
			return finished
		}
		trimmed := strings.TrimSpace(line)
		startsAnew := s.fence == "" && s.blank && trimmed != "" && line[0] != ' ' && line[0] != '\t'
		if (startsAnew || s.scanned > maxBlock) && strings.TrimSpace(s.open[:s.scanned]) != "" {
			finished = append(finished, s.cut(s.scanned, !startsAnew))
		}
		s.scanned += len(line) + 1
		s.blank = trimmed == ""
		s.fence = nextFence(s.fence, trimmed)
	}
}

// nextFence returns the line that opened the code block which is open after this line, if any.
func nextFence(open, line string) string {
	switch {
	case !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~"):
		return open
	case open == "":
		return line[:min(len(line), 40)]
	case strings.HasPrefix(line, open[:3]) && strings.Trim(line, "`~") == "":
		return ""
	}
	return open
}

func (s *Splitter) cut(at int, continues bool) Block {
	block := Block{Source: s.open[:at], Continues: s.continues}
	s.open, s.scanned, s.continues = s.open[at:], 0, continues
	if s.fence != "" {
		s.open, s.scanned = s.fence+"\n"+s.open, len(s.fence)+1
	}
	return block
}

// Tail returns the block that is still growing.
func (s *Splitter) Tail() Block { return Block{Source: s.open, Continues: s.continues} }
