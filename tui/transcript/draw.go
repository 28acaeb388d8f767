package transcript

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"burin/agent/tool"
	"burin/agent/words"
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
func Spinner() string { return spinner[spin()%len(spinner)] }

func spin() int { return int(time.Now().UnixMilli() / 100) }

// lines returns a row's lines, with the gap above it.
func (t *Transcript) lines(index int) []string {
	row := t.rows[index]
	key := cacheKey{width: max(1, t.width-gutter), dark: t.Theme.Dark, expanded: row.Expanded}
	if row.Turn != nil {
		key.undone = row.Turn.Undone
	}
	if row.Live {
		key.spin = spin()
	}
	if row.cache.lines == nil || row.cache.key != key {
		lines := []string{}
		if index > 0 && !row.continues &&
			(row.Kind != Call || t.rows[index-1].Kind != Call && t.rows[index-1].Kind != Reasoning) {
			lines = append(lines, "")
		}
		row.cache = rowCache{key, append(lines, t.draw(row, key.width, key.undone)...)}
	}
	return row.cache.lines
}

func (t *Transcript) draw(row *Row, width int, undone string) []string {
	theme := t.Theme
	switch row.Kind {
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

func (t *Transcript) fold(row *Row, lines []string, limit int) []string {
	if row.Expanded || len(lines) <= limit+1 {
		return lines
	}
	return append(lines[:limit], t.Theme.Muted.Render(fmt.Sprintf("  … %d more lines", len(lines)-limit)))
}

func (t *Transcript) drawPrompt(row *Row, width int, undone string) []string {
	paint := style.Bold
	if undone != "" {
		paint = t.Theme.Undone
	}
	lines := t.fold(row, style.Wrap(t.Theme.Accent.Render("❯ "), plain.Block(row.Text), paint, width), promptLines)
	for _, image := range row.Images {
		lines = append(lines, t.Theme.Muted.Render("  picture "+plain.Line(filepath.Base(image.Path))))
	}
	return lines
}

func (t *Transcript) drawReasoning(row *Row, width int) []string {
	muted, text := t.Theme.Muted, strings.TrimSpace(row.Text)
	if row.Live {
		tail := strings.ToValidUTF8(text[max(0, len(text)-4*width*liveReasoningLines):], "")
		lines := style.Wrap("  ", plain.Block(tail), muted.Italic(true), width)
		return append([]string{muted.Render(Spinner() + " Thinking")}, lines[max(0, len(lines)-liveReasoningLines):]...)
	}
	if row.Expanded {
		return append(
			[]string{muted.Render("▾ Thought")},
			style.Wrap("  ", plain.Block(text), muted.Italic(true), width)...)
	}
	return []string{muted.Render(style.Fit("▸ Thought: "+plain.Line(fmt.Sprintf("%.300s", text)), width))}
}

func (t *Transcript) drawCall(row *Row, width int, undone string) []string {
	theme, result := t.Theme, row.Result
	mark, paint, state := "○", theme.Muted, ""
	switch {
	case result != nil && result.Status == tool.OK:
		mark, paint, state = "✓", theme.Good, words.Duration(result.Duration)
	case result != nil && result.Status == tool.Failed:
		mark, paint, state = "✗", theme.Bad, "failed "+words.Duration(result.Duration)
	case result != nil:
		mark, paint, state = "■", theme.Warn, string(result.Status)
	case row.Live && row.Started.IsZero():
		mark, paint, state = Spinner(), theme.Accent, "writing"
	case row.Live:
		mark, paint, state = Spinner(), theme.Accent, cmp.Or(
			plain.Line(row.Note),
			"running",
		)+" "+words.Duration(
			time.Since(row.Started).Truncate(100*time.Millisecond),
		)
	}
	purpose := plain.Line(fmt.Sprintf("%.300s", tool.Purpose(row.Call)))
	if undone != "" {
		paint, purpose = theme.Muted, theme.Undone.Render(purpose)
	}
	lines := []string{style.Spread(paint.Render(mark)+" "+purpose, theme.Muted.Render(state), width)}
	if row.Expanded {
		lines = append(lines, style.Wrap("  ", plain.Block(tool.Source(row.Call)), style.Plain, width)...)
	}
	if result == nil {
		return lines
	}
	switch {
	case row.Expanded:
		return append(lines, style.Wrap("  ", plain.Block(result.Text), theme.Muted, width)...)
	case row.Turn != nil && row.Turn.byHand && result.TextWithoutReceipt() != "": // no model will tell the user what came out
		return append(
			lines,
			t.fold(row, style.Wrap("  ", plain.Block(result.TextWithoutReceipt()), style.Plain, width), outputLines)...)
	case result.Status == tool.Failed:
		return append(lines, "  "+theme.Bad.Render(style.Fit(plain.Line(errorLine(result.Text)), width-2)))
	}
	return lines
}

// errorLine finds the exception in a result: it stands before the traceback, or else first.
func errorLine(text string) string {
	before, _, traced := strings.Cut(text, "\n  line ")
	if traced {
		return before[strings.LastIndexByte(before, '\n')+1:]
	}
	first, _, _ := strings.Cut(text, "\n")
	return first
}

func (t *Transcript) drawReceipt(row *Row, width int, undone string) []string {
	theme, inner := t.Theme, max(1, width-4)
	title, note := style.Bold.Render("Receipt"), row.Note
	if undone != "" {
		title, note = theme.Warn.Render("Receipt: "+undone), "/redo brings it back"
	}
	var body, outside []string
	for line := range strings.SplitSeq(row.Text, "\n") {
		mark, text, _ := strings.Cut(line, " ")
		switch {
		case mark == "!": // never folded away, and never undone
			outside = append(outside, style.Wrap(theme.Warn.Render("! "), text, theme.Warn, inner)...)
		case undone != "":
			body = append(body, style.Wrap(theme.Muted.Render(mark+" "), text, theme.Undone, inner)...)
		default:
			body = append(body, style.Wrap(theme.Mark((mark + " ")[0]).Render(mark+" "), text, style.Plain, inner)...)
		}
	}
	body = append(append(t.fold(row, body, receiptLines), outside...), style.Wrap("", note, theme.Muted, inner)...)
	lines := []string{theme.Rule.Render("╭") + theme.Heading(title, width-2) + theme.Rule.Render("╮")}
	for _, line := range body {
		lines = append(lines, theme.Rule.Render("│ ")+style.Fit(line, inner)+theme.Rule.Render(" │"))
	}
	return append(lines, theme.Rule.Render("╰"+strings.Repeat("─", max(0, width-2))+"╯"))
}
