package pictures

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// Sixel and iTerm2 pictures are not text, so the renderer can neither place nor remove them. The frame holds the
// picture in blocks, with a mark before each line. Once those lines are at rest on the screen, the pixels are painted
// over them. When they move or are covered, the screen is cleared and the blocks show until the next rest.
const (
	markStart = "\x1b_picture "
	markEnd   = "\x1b\\"

	restAfterMove = 60 * time.Millisecond
	// The renderer may disturb a picture when it changes the text beside it. This outlasts a spinner's step.
	restAfterEdit = 300 * time.Millisecond
)

// placement is a run of a drawing's lines, and the cell of the screen at which it starts.
type placement struct {
	drawing     *drawing
	first, rows int
	x, y        int
}

type overlay struct {
	wanted []placement
	// beside is the text of the screen's lines that hold pictures.
	beside string
	// moves and edits count the changes to wanted and to beside.
	moves, edits    int
	painted, erased bool
	// latest is kept for painting again, and due says that it only waits for the frame.
	latest encoded
	due    bool
}

// settled ends a rest. After a move, edits is zero, since text that streams must not hold up the first painting.
type settled struct{ moves, edits int }

// encoded is the sequence that paints these placements.
type encoded struct {
	placements []placement
	sequence   string
}

func (d *drawing) mark() {
	for row, line := range d.lines {
		d.lines[row] = fmt.Sprintf("%s%d %d%s%s", markStart, d.id, row, markEnd, line)
	}
}

// markedLine finds the line of a drawing that text starts with. A line that was cut or restyled is not found.
func (v *Viewer) markedLine(text string) (found *drawing, row int) {
	var id int
	if _, err := fmt.Sscanf(strings.TrimPrefix(text, markStart), "%d %d", &id, &row); err != nil || row < 0 {
		return nil, 0
	}
	for _, d := range v.cache {
		if d.id == id && row < len(d.lines) && strings.HasPrefix(text, d.lines[row]) {
			return d, row
		}
	}
	return nil, 0
}

// locate takes the marks out of the screen, and says where they were.
func (v *Viewer) locate(screen string) (clean string, placements []placement, beside string) {
	lines := strings.Split(screen, "\n")
	var touched []string
	for y, line := range lines {
		for start := strings.Index(line, markStart); start >= 0; start = strings.Index(line, markStart) {
			// Painting on the last line would scroll the screen.
			if d, row := v.markedLine(line[start:]); d != nil && y < len(lines)-1 {
				placements = extend(placements, placement{d, row, 1, ansi.StringWidth(line[:start]), y})
				touched = append(touched, line)
			}
			_, rest, _ := strings.Cut(line[start:], markEnd)
			line = line[:start] + rest
		}
		lines[y] = line
	}
	return strings.Join(lines, "\n"), placements, strings.Join(touched, "\n")
}

// extend adds a line to the placement that ends just above it, or else as a new placement.
func extend(placements []placement, line placement) []placement {
	for i, p := range placements {
		if p.drawing == line.drawing && p.x == line.x && p.y+p.rows == line.y && p.first+p.rows == line.first {
			placements[i].rows++
			return placements
		}
	}
	return append(placements, line)
}

// follow compares the screen with the one before, and starts a rest if the pictures need painting.
func (v *Viewer) follow(screen string) (string, tea.Cmd) {
	screen, wanted, beside := v.locate(screen)
	o := &v.overlay
	moved, edited, erased := !slices.Equal(wanted, o.wanted), beside != o.beside, o.erased
	o.wanted, o.beside, o.erased = wanted, beside, false
	var cmds []tea.Cmd
	if moved && o.painted {
		o.painted = false
		cmds = append(cmds, tea.ClearScreen)
	}
	switch {
	case moved || erased:
		o.moves++
		o.due = false
		if wanted != nil {
			cmds = append(cmds, after(restAfterMove, settled{moves: o.moves}))
		}
	case edited:
		o.edits++
		cmds = append(cmds, after(restAfterEdit, settled{o.moves, o.edits}))
	}
	return screen, tea.Batch(cmds...)
}

// encode works in the background, since a large sixel takes longer than a key may wait.
func (o *overlay) encode(rest settled, wrap func(string) string) tea.Cmd {
	if rest.moves != o.moves || rest.edits != 0 && rest.edits != o.edits {
		return nil
	}
	if slices.Equal(o.latest.placements, o.wanted) {
		return o.awaitFrame(o.latest)
	}
	placements := o.wanted
	return func() tea.Msg {
		var sequence strings.Builder
		for _, p := range placements {
			sequence.WriteString(ansi.CursorPosition(p.x+1, p.y+1) + p.pixels(wrap))
		}
		return encoded{placements, ansi.SaveCursor + sequence.String() + ansi.RestoreCursor}
	}
}

// awaitFrame asks the terminal a question. Bubble Tea writes raw sequences just before a frame that is waiting,
// so only what is written after the answer is sure to land on top of that frame.
func (o *overlay) awaitFrame(ready encoded) tea.Cmd {
	if !slices.Equal(ready.placements, o.wanted) {
		return nil
	}
	o.latest, o.due = ready, true
	return tea.Raw(ansi.RequestPrimaryDeviceAttributes)
}

func (o *overlay) paint() tea.Cmd {
	if !o.due {
		return nil
	}
	o.due, o.painted = false, true
	return tea.Raw(o.latest.sequence)
}
