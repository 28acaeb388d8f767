package transcript

import (
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"burin/agent"
	"burin/tui/style"
)

// The column left of the rows, where the selection shows.
const gutter = 1

// position is a line of a row. It stays put while rows are added below.
type position struct{ row, line int }

// Transcript is the list of rows and the view onto it.
type Transcript struct {
	Theme style.Theme

	rows  []*Row
	turns map[string]*RowGroup
	turn  *RowGroup
	round round
	// waiting is the calls of the last reply that have no result yet.
	waiting []*Row
	active  *Row
	// stored is set while older turns have been shed.
	stored func() []agent.Event
	// redoable holds the ids of the undone turns that Blender can still bring back.
	redoable map[string]bool
	welcome  Welcome

	width, height int
	// top counts only while scrolled; otherwise the view follows the end.
	top       position
	scrolled  bool
	selected  int
	highlight *regexp.Regexp
	query     string
}

// New returns an empty transcript.
func New(theme style.Theme) *Transcript {
	return &Transcript{Theme: theme, turns: map[string]*RowGroup{}, selected: -1}
}

// Resize sets the size of the view.
func (t *Transcript) Resize(width, height int) { t.width, t.height = width, height }

// Active returns the call that is streaming or running, or ran last in the running turn.
func (t *Transcript) Active() *Row { return t.active }

// Selected returns the selected row, or nil.
func (t *Transcript) Selected() *Row {
	if t.selected < 0 {
		return nil
	}
	return t.rows[t.selected]
}

// Last returns the latest row that fits, or nil.
func (t *Transcript) Last(fits func(*Row) bool) *Row {
	for _, row := range slices.Backward(t.rows) {
		if fits(row) {
			return row
		}
	}
	return nil
}

// Scrolled reports whether the view has left the end.
func (t *Transcript) Scrolled() bool { return t.scrolled }

// Follow drops the selection and the search, and returns to the end.
func (t *Transcript) Follow() { t.scrolled, t.selected, t.highlight = false, -1, nil }

// Scroll moves the view down by this many lines, or up if negative.
func (t *Transcript) Scroll(lines int) {
	if t.step(t.start(), lines).row == 0 {
		t.reloadOldTurns()
	}
	t.moveTo(t.step(t.start(), lines))
}

// Select moves the selection by this many rows. With none selected it starts from the end.
func (t *Transcript) Select(rows int) {
	if t.selected < 0 {
		t.selected = len(t.rows)
	}
	if t.selected+rows <= 0 {
		t.reloadOldTurns()
	}
	t.reveal(max(0, min(t.selected+rows, len(t.rows)-1)))
}

// Click selects the row at this line of the view.
func (t *Transcript) Click(y int) {
	if at := t.step(t.start(), y); at.row < len(t.rows) {
		t.selected = at.row
	}
}

// Toggle expands or folds a row.
func (t *Transcript) Toggle(row *Row) {
	t.top, t.scrolled = t.start(), true
	row.Expanded = !row.Expanded
	t.reveal(slices.Index(t.rows, row))
}

// Search selects the previous row that holds the words, going round at the top. Empty words repeat the search.
func (t *Transcript) Search(words string) bool {
	if words != "" {
		t.query = strings.ToLower(words)
	}
	t.highlight = nil
	t.reloadOldTurns()
	if t.query == "" {
		return false
	}
	index := t.selected
	for range len(t.rows) {
		index--
		if index < 0 {
			index = len(t.rows) - 1
		}
		if row := t.rows[index]; row.matches(t.query) {
			t.highlight = regexp.MustCompile("(?i)" + regexp.QuoteMeta(strings.ToValidUTF8(t.query, "")))
			if t.firstMatch(index) < 0 {
				row.Expanded = true
			}
			t.selected = index
			t.moveTo(t.step(position{index, max(0, t.firstMatch(index))}, -t.height/3))
			return true
		}
	}
	return false
}

func (t *Transcript) firstMatch(index int) int {
	return slices.IndexFunc(t.lines(index), func(line string) bool { return t.highlight.MatchString(ansi.Strip(line)) })
}

func (t *Transcript) reveal(index int) {
	if index < 0 || index >= len(t.rows) {
		t.selected = -1
		return
	}
	t.selected = index
	top, first := t.start(), position{index, 0}
	if lowest := t.step(position{index + 1, 0}, -t.height); top.before(lowest) {
		top = lowest
	}
	if first.before(top) {
		top = first
	}
	t.moveTo(top)
}

func (t *Transcript) moveTo(top position) { t.top, t.scrolled = top, top.before(t.endTop()) }

func (p position) before(other position) bool {
	return p.row < other.row || (p.row == other.row && p.line < other.line)
}

func (t *Transcript) start() position {
	if t.scrolled {
		return t.top
	}
	return t.endTop()
}

func (t *Transcript) endTop() position { return t.step(position{len(t.rows), 0}, -t.height) }

// step walks lines from a position, drawing only the rows on the way.
func (t *Transcript) step(p position, lines int) position {
	p.line += lines
	for p.line < 0 && p.row > 0 {
		p.row--
		p.line += len(t.lines(p.row))
	}
	for p.row < len(t.rows) && p.line >= len(t.lines(p.row)) {
		p.line -= len(t.lines(p.row))
		p.row++
	}
	return position{p.row, max(0, p.line)}
}

// View returns the lines in sight, each as wide as the pane.
func (t *Transcript) View() []string {
	view := make([]string, 0, t.height)
	for at := t.start(); at.row < len(t.rows) && len(view) < t.height; at = (position{at.row + 1, 0}) {
		lines := t.lines(at.row)
		for i := at.line; i < len(lines) && len(view) < t.height; i++ {
			edge, line := " ", lines[i]
			if at.row == t.selected && (i > 0 || line != "") {
				edge = t.Theme.Accent.Render("▌")
			}
			if t.highlight != nil && t.highlight.MatchString(ansi.Strip(line)) {
				line = t.highlight.ReplaceAllStringFunc(ansi.Strip(line), func(match string) string {
					return style.Reversed.Render(match)
				})
			}
			view = append(view, style.Fit(edge+line, t.width))
		}
	}
	for len(view) < t.height {
		view = append(view, style.Fit("", t.width))
	}
	return view
}
