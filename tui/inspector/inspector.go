// Package inspector is the chat's right pane: a call's code and output, or the scene.
package inspector

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"burin/agent/chat"
	"burin/agent/tool"
	"burin/agent/words"
	"burin/blenderlink"
	"burin/tui/pictures"
	"burin/tui/plain"
	"burin/tui/style"
	"burin/tui/transcript"
)

// Outline is the scene's collections and objects, as the kit lists them.
type Outline struct {
	Objects int
	Rows    []OutlineRow
}

// OutlineRow is a collection or an object.
type OutlineRow struct {
	Name, Type string
	Depth      int
	Selected   bool
}

// Inspector draws the pane.
type Inspector struct {
	Theme    style.Theme
	Pictures pictures.Viewer
	Outline  Outline
	// Receipt is the latest turn's, and Picture the latest that the model saw.
	Receipt *transcript.Row
	Picture []chat.Image

	// marks holds "+" or "~" for what the turn added or changed, by type and name.
	marks    map[string]string
	showing  *transcript.Row
	offset   int
	scrolled bool
}

// Mark shows a receipt's changes in the outliner. Nil clears the marks.
func (n *Inspector) Mark(receipt *blenderlink.Receipt) {
	if receipt == nil || n.marks == nil {
		n.marks = map[string]string{}
	}
	if receipt == nil {
		return
	}
	for _, entry := range receipt.Changed {
		n.marks[entry.Type+entry.Name] = cmp.Or(n.marks[entry.Type+entry.Name], "~")
	}
	for _, entry := range receipt.Added {
		n.marks[entry.Type+entry.Name] = "+"
	}
}

// Scroll moves the view down by this many lines, or up if negative.
func (n *Inspector) Scroll(lines int) { n.offset, n.scrolled = n.offset+lines, true }

// page is lines that are made only when they come into sight.
type page []func() string

func (p *page) add(lines ...string) {
	for _, line := range lines {
		*p = append(*p, func() string { return line })
	}
}

// View shows a call or a row with pictures, and for any other row the scene.
func (n *Inspector) View(row *transcript.Row, width, height int) []string {
	if row != nil && row.Kind != transcript.Call && row.Pictures() == nil {
		row = nil
	}
	if row != n.showing {
		n.showing, n.scrolled = row, false
	}
	var content page
	focus := 0
	if row == nil {
		content = n.scene(width, height)
	} else {
		content, focus = n.detail(row, width, height)
	}
	if !n.scrolled {
		n.offset = focus - height/3
	}
	n.offset = max(0, min(n.offset, len(content)-height))
	lines := make([]string, height)
	for i := range lines {
		if n.offset+i < len(content) {
			lines[i] = content[n.offset+i]()
		}
	}
	if below := len(content) - n.offset - height; below > 0 && height > 2 {
		lines[height-1] = n.Theme.Muted.Render(fmt.Sprintf(" ↓ %d more lines", below+1))
	}
	return lines
}

// detail also returns the line that matters most: the newest, or the one that failed.
func (n *Inspector) detail(row *transcript.Row, width, height int) (content page, focus int) {
	n.addPictures(&content, row.Pictures(), width, height*2/3)
	if row.Kind != transcript.Call {
		return content, 0
	}
	failed := 0
	if row.Result != nil {
		failed = row.Result.Line
	}
	content.add(n.Theme.Heading(style.Bold.Render(plain.Line(row.Call.Name)), width))
	code, mark := CodeLines(n.Theme, tool.Source(row.Call), failed, width)
	if failed > 0 {
		focus = len(content) + mark
	}
	content = append(content, code...)
	if row.Result == nil {
		return content, len(content)
	}
	content.add("", n.Theme.Heading(style.Bold.Render("Result: "+string(row.Result.Status)), width))
	content.add(style.Wrap(" ", plain.Block(row.Result.Text), style.Plain, width)...)
	return content, focus
}

func (n *Inspector) addPictures(content *page, images []chat.Image, width, height int) {
	for _, image := range images {
		content.add(n.Theme.Heading(style.Bold.Render("Picture")+n.Theme.Muted.Render(" /open"), width))
		for _, line := range n.Pictures.Lines(image.Path, width-2, height) {
			content.add(" " + line)
		}
		content.add("")
	}
}

var typeIcons = map[string]string{
	"COLLECTION": "▾",
	"MESH":       "▽",
	"LIGHT":      "✶",
	"CAMERA":     "◫",
	"ARMATURE":   "⋏",
	"CURVE":      "∿",
}

func (n *Inspector) scene(width, height int) (content page) {
	theme := n.Theme
	n.addPictures(&content, n.Picture[:min(1, len(n.Picture))], width, height/2)
	undone := n.Receipt != nil && n.Receipt.Turn.Undone != ""
	var receipt []string
	if n.Receipt != nil && !undone {
		receipt = []string{"", theme.Heading(style.Bold.Render("Latest receipt"), width)}
		for line := range strings.SplitSeq(n.Receipt.Text, "\n") {
			mark, _, _ := strings.Cut(line, " ")
			receipt = append(receipt, " "+theme.Mark(mark).Render(line))
		}
		receipt = receipt[:min(len(receipt), max(3, height/4))]
	}
	content.add(
		theme.Heading(
			style.Bold.Render("Scene")+" "+theme.Muted.Render(words.Count(n.Outline.Objects, "object")),
			width,
		),
	)
	rows, room := n.Outline.Rows, height-len(receipt)-len(content)
	hidden := 0
	// Until the user scrolls, the receipt and the turn's changes stay in sight beside a long outliner.
	if len(rows) > room && room > 1 && !n.scrolled {
		hidden = len(rows) - room + 1
		firstChanged := slices.IndexFunc(rows, func(row OutlineRow) bool { return n.markOf(row) != "" })
		first := min(hidden, max(0, firstChanged-1))
		rows = rows[first : first+room-1]
	}
	for _, row := range rows {
		content = append(content, func() string { return n.outlineLine(row, undone) })
	}
	if hidden > 0 {
		content.add(theme.Muted.Render(fmt.Sprintf("   … %d more", hidden)))
	}
	content.add(receipt...)
	return content
}

func (n *Inspector) markOf(row OutlineRow) string {
	if row.Type == "COLLECTION" {
		return n.marks["Collection"+row.Name]
	}
	return n.marks["Object"+row.Name]
}

func (n *Inspector) outlineLine(row OutlineRow, undone bool) string {
	name, edge := plain.Line(row.Name), " "
	if row.Selected {
		name = n.Theme.Accent.Render(name) + n.Theme.Muted.Render(" selected")
	}
	if mark := n.markOf(row); mark != "" && !undone {
		edge = n.Theme.Mark(mark).Render(mark)
	}
	icon := n.Theme.Muted.Render(cmp.Or(typeIcons[row.Type], "·"))
	return " " + edge + " " + strings.Repeat("  ", row.Depth) + icon + " " + name
}
