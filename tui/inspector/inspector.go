// Package inspector is the chat's right pane: a call's code and output, or the scene.
package inspector

import (
	"cmp"
	"fmt"
	"strings"

	"burin/agent/chat"
	"burin/agent/tool"
	"burin/blenderlink"
	"burin/tui/pictures"
	"burin/tui/plain"
	"burin/tui/style"
	"burin/tui/transcript"
)

// Outline is the scene's collections and objects, as the kit lists them.
type Outline struct {
	Objects int
	Rows    []struct {
		Name, Type string
		Depth      int
		Selected   bool
	}
}

// Inspector draws the pane.
type Inspector struct {
	Theme    style.Theme
	Pictures pictures.Viewer
	Outline  Outline
	// Receipt is the latest turn's, and Picture the latest that the model saw.
	Receipt *transcript.Row
	Picture []chat.Image

	code     Code
	marks    map[string]byte
	showing  *transcript.Row
	offset   int
	scrolled bool
}

// Mark shows a receipt's changes in the outliner. Nil clears the marks.
func (n *Inspector) Mark(receipt *blenderlink.Receipt) {
	if receipt == nil || n.marks == nil {
		n.marks = map[string]byte{}
	}
	if receipt == nil {
		return
	}
	for _, entry := range receipt.Changed {
		n.marks[entry.Type+entry.Name] = cmp.Or(n.marks[entry.Type+entry.Name], '~')
	}
	for _, entry := range receipt.Added {
		n.marks[entry.Type+entry.Name] = '+'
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
		lines[height-1] = n.Theme.Muted.On(fmt.Sprintf(" ↓ %d more lines", below+1))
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
	content.add(n.Theme.Heading(style.Bold.On(plain.Line(row.Call.Name)), width))
	code, mark := n.code.Lines(n.Theme, cmp.Or(row.Code(), row.Call.Arguments), failed, width)
	if failed > 0 {
		focus = len(content) + mark
	}
	content = append(content, code...)
	if row.Result == nil {
		return content, len(content)
	}
	content.add("", n.Theme.Heading(style.Bold.On("Result: "+string(row.Result.Status)), width))
	content.add(style.Wrap(" ", plain.Block(row.Result.Text), "", width)...)
	return content, focus
}

func (n *Inspector) addPictures(content *page, images []chat.Image, width, height int) {
	for _, image := range images {
		content.add(n.Theme.Heading(style.Bold.On("Picture")+n.Theme.Muted.On(" /open"), width))
		for _, line := range n.Pictures.Lines(image.Path, width-2, height) {
			content.add(" " + line)
		}
		content.add("")
	}
}

var typeMarks = map[string]string{"COLLECTION": "▾", "MESH": "▽", "LIGHT": "✶", "CAMERA": "◫", "ARMATURE": "⋏", "CURVE": "∿"}

func (n *Inspector) scene(width, height int) (content page) {
	theme := n.Theme
	n.addPictures(&content, n.Picture[:min(1, len(n.Picture))], width, height/2)
	undone := n.Receipt != nil && n.Receipt.Turn.Undone != ""
	var receipt []string
	if n.Receipt != nil && !undone {
		receipt = []string{"", theme.Heading(style.Bold.On("Latest receipt"), width)}
		for line := range strings.SplitSeq(n.Receipt.Text, "\n") {
			receipt = append(receipt, " "+theme.Mark((line + " ")[0]).On(line))
		}
		receipt = receipt[:min(len(receipt), max(3, height/4))]
	}
	content.add(theme.Heading(style.Bold.On("Scene")+" "+theme.Muted.On(tool.Count(n.Outline.Objects, "object")), width))
	for _, row := range n.Outline.Rows {
		content = append(content, func() string {
			kind, name, edge := "Object", plain.Line(row.Name), " "
			if row.Type == "COLLECTION" {
				kind = "Collection"
			}
			if row.Selected {
				name = theme.Accent.On(name) + theme.Muted.On(" selected")
			}
			if mark := n.marks[kind+row.Name]; mark != 0 && !undone {
				edge = theme.Mark(mark).On(string(mark))
			}
			return " " + edge + " " + strings.Repeat("  ", row.Depth) + theme.Muted.On(cmp.Or(typeMarks[row.Type], "·")) + " " + name
		})
	}
	// The receipt stays in sight below a long outliner, until the user scrolls.
	if room := height - len(receipt); len(content) > room && room > 2 && !n.scrolled {
		hidden := len(content) - room + 1
		content = content[:room-1]
		content.add(theme.Muted.On(fmt.Sprintf("   … %d more", hidden)))
	}
	content.add(receipt...)
	return content
}
