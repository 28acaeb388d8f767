package transcript

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"burin/agent/history"
	"burin/agent/tool"
	"burin/agent/words"
	"burin/tui/highlight"
	"burin/tui/markdown"
	"burin/tui/plain"
	"burin/tui/style"
)

// How many lines a row shows until it is expanded.
const (
	liveReasoningLines = 5
	promptLines        = 12
	receiptLines       = 8
	outputLines        = 40
)

var spinner = []string{"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"}

// Spinner returns the frame of the activity indicator for this moment.
func Spinner() string { return spinner[spinnerTick()%len(spinner)] }

func spinnerTick() int { return int(time.Now().UnixMilli() / 100) }

// lines returns a row's lines, with the gap above it.
func (t *Transcript) lines(index int) []string {
	row := t.rows[index]
	key := cacheKey{width: max(1, t.width-gutter), background: t.Theme.Background, expanded: row.Expanded}
	if row.Turn != nil {
		key.undone, key.redoable = row.Turn.Undone, t.redoable[row.Turn.ID]
	}
	if row.Live {
		key.spinnerTick = spinnerTick()
	}
	if row.cache.lines == nil || row.cache.key != key {
		lines := []string{}
		if t.hasGapAbove(index) {
			lines = append(lines, "")
		}
		row.cache = rowCache{key, append(lines, t.draw(row, key.width, key.undone)...)}
	}
	return row.cache.lines
}

// hasGapAbove is false for the later blocks of a paragraph, and for a call that follows a call or a thought.
func (t *Transcript) hasGapAbove(index int) bool {
	if index == 0 || t.rows[index].continues {
		return false
	}
	above := t.rows[index-1].Kind
	return t.rows[index].Kind != Call || (above != Call && above != Reasoning)
}

func (t *Transcript) draw(row *Row, width int, undone string) []string {
	theme := t.Theme
	switch row.Kind {
	case Opening:
		return t.drawWelcome(width)
	case Prompt:
		return t.drawPrompt(row, width, undone)
	case Reasoning:
		return t.drawReasoning(row, width)
	case Answer:
		return markdown.Lines(theme, row.Text, width)
	case Call:
		return t.drawCall(row, width, undone)
	case Receipt:
		return t.drawReceipt(row, width, undone)
	case Failure:
		return style.Wrap(theme.Bad.Render("✗ "), plain.Block(row.Text), theme.Bad, width)
	default:
		return style.Wrap(theme.Muted.Render("· "), plain.Block(row.Text), theme.Muted, width)
	}
}

// fold cuts the lines of a row that is not expanded down to the limit, and says how many are hidden.
func (t *Transcript) fold(row *Row, lines []string, limit int) []string {
	if row.Expanded || len(lines) <= limit+1 {
		return lines
	}
	return append(lines[:limit], t.Theme.Muted.Render(fmt.Sprintf("  … %d more lines", len(lines)-limit)))
}

func (t *Transcript) drawPrompt(row *Row, width int, undone string) []string {
	textStyle := style.Bold
	if undone != "" {
		textStyle = t.Theme.Undone
	}
	lines := t.fold(row, style.Wrap(t.Theme.Accent.Render("❯ "), plain.Block(row.Text), textStyle, width), promptLines)
	for _, image := range row.Images {
		lines = append(lines, t.Theme.Muted.Render("  picture "+plain.Line(filepath.Base(image.Path))))
	}
	return lines
}

func (t *Transcript) drawReasoning(row *Row, width int) []string {
	muted, text := t.Theme.Muted, strings.TrimSpace(row.Text)
	if row.Live {
		// Only the end is shown, so only the end is wrapped. A character takes at most four bytes.
		tail := strings.ToValidUTF8(text[max(0, len(text)-4*width*liveReasoningLines):], "")
		lines := style.Wrap("  ", plain.Block(tail), muted.Italic(true), width)
		return append([]string{muted.Render(Spinner() + " Thinking")}, lines[max(0, len(lines)-liveReasoningLines):]...)
	}
	if row.Expanded {
		lines := style.Wrap("  ", plain.Block(text), muted.Italic(true), width)
		return append([]string{muted.Render("▾ Thought")}, lines...)
	}
	return []string{muted.Render(style.Fit("▸ Thought: "+plain.Line(fmt.Sprintf("%.300s", text)), width))}
}

func (t *Transcript) drawCall(row *Row, width int, undone string) []string {
	theme := t.Theme
	mark, markStyle, state := t.callState(row)
	purpose := plain.Line(fmt.Sprintf("%.300s", tool.Title(row.Call)))
	if undone != "" {
		markStyle, purpose = theme.Muted, theme.Undone.Render(purpose)
	}
	lines := []string{style.Spread(markStyle.Render(mark)+" "+purpose, theme.Muted.Render(state), width)}
	if row.Expanded {
		lines = append(lines, SettingLines(theme, row.Call, "  ", width)...)
		if code := strings.TrimRight(plain.Block(row.Code()), "\n"); code != "" {
			for _, line := range style.BreakLines(highlight.Code(theme, "python", code), width-4) {
				lines = append(lines, theme.Rule.Render("  │ ")+line)
			}
		}
	}
	return append(lines, t.drawResult(row, width)...)
}

// callState returns the mark before a call, the style of that mark, and the words at the end of the line.
func (t *Transcript) callState(row *Row) (string, lipgloss.Style, string) {
	theme, result := t.Theme, row.Result
	switch {
	case result != nil && result.Status == tool.OK:
		return "✓", theme.Good, words.Duration(max(result.Duration, time.Millisecond))
	case result != nil && result.Status == tool.Failed:
		return "✗", theme.Bad, "failed"
	case result != nil:
		return "■", theme.Warn, string(result.Status)
	case row.Live && row.Started.IsZero():
		return Spinner(), theme.Accent, "writing"
	case row.Live:
		elapsed := time.Since(row.Started).Truncate(100 * time.Millisecond)
		return Spinner(), theme.Accent, cmp.Or(plain.Line(row.Note), "running") + " " + words.Duration(elapsed)
	}
	return "○", theme.Muted, ""
}

func (t *Transcript) drawResult(row *Row, width int) []string {
	result := row.Result
	switch {
	case result == nil:
		return nil
	case row.Expanded:
		lines := ReportLines(t.Theme, result, width)
		for _, change := range result.ForPerson().Changes {
			mark, text, _ := strings.Cut(plain.Line(change), " ")
			lines = append(lines, style.Wrap("  "+t.Theme.Mark(mark).Render(mark+" "), text, t.Theme.Muted, width)...)
		}
		return lines
	case row.Turn != nil && row.Turn.withoutModel: // no model will tell the user what came out
		return t.fold(row, ReportLines(t.Theme, result, width), outputLines)
	case result.Status == tool.Failed:
		return []string{"  " + t.Theme.Bad.Render(style.Fit(plain.Line(result.Problem()), width-2))}
	}
	return nil
}

// drawReceipt hangs the changes on a rail, which ends in what undo does about them.
func (t *Transcript) drawReceipt(row *Row, width int, undone string) []string {
	theme, inner := t.Theme, max(1, width-2)
	title := theme.Muted.Render("Receipt")
	if undone != "" {
		title = theme.Warn.Render("Receipt: " + undone)
	}
	var body, warnings []string
	lines := strings.Split(row.shownText(), "\n")
	for i, line := range lines {
		mark, text, _ := strings.Cut(line, " ")
		switch {
		case i >= len(lines)-row.outsideLines: // never folded away, and never undone
			warnings = append(warnings, style.Wrap(theme.Warn.Render("! "), text, theme.Warn, inner)...)
		case undone != "":
			body = append(body, style.Wrap(theme.Muted.Render(mark+" "), text, theme.Undone, inner)...)
		default:
			body = append(body, style.Wrap(theme.Mark(mark).Render(mark+" "), text, style.Plain, inner)...)
		}
	}
	drawn := []string{theme.Rule.Render("╭ ") + title}
	for _, line := range slices.Concat(t.fold(row, body, receiptLines), warnings) {
		drawn = append(drawn, theme.Rule.Render("│ ")+line)
	}
	return append(drawn, style.Wrap(theme.Rule.Render("╰ "), t.receiptNote(row, undone), theme.Muted, width)...)
}

func (t *Transcript) receiptNote(row *Row, undone string) string {
	switch {
	case undone == "":
		return plain.Line(row.Note)
	case undone == history.Reverted:
		return "Undo or revert the revert to bring it back"
	case t.redoable[row.Turn.ID]:
		return "/redo brings it back"
	}
	return ""
}
