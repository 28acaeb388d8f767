// Package inspector is the chat's right pane: a call's code and output, or the scene.
package inspector

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"burin/agent/chat"
	"burin/agent/recipe"
	"burin/agent/session"
	"burin/agent/tool"
	"burin/blenderlink"
	"burin/tui/pictures"
	"burin/tui/plain"
	"burin/tui/style"
	"burin/tui/transcript"
)

// Inspector draws the pane.
type Inspector struct {
	Theme    style.Theme
	Pictures pictures.Viewer
	// Focused says that the tree has the keys.
	Focused bool
	// Recipes are the open file's, and LatestRecipe names the one that ran last.
	Recipes      []recipe.Recipe
	LatestRecipe string
	// Receipt is the latest turn's, and tells whether its marks still hold. Picture is the latest that was taken.
	Receipt *transcript.Row
	Picture []chat.Image

	// marks holds "+" or "~" for what the turn added or changed, by type and name.
	marks      map[string]string
	outline    session.Outline
	hasOutline bool
	cursor     int
	places     places
	showing    *transcript.Row
	offset     int
	scrolled   bool
}

// Mark shows a receipt's changes in the outliner. Nil clears the marks.
func (n *Inspector) Mark(receipt *blenderlink.Receipt) {
	if receipt == nil || n.marks == nil {
		n.marks = map[string]string{}
	}
	if receipt == nil {
		n.scrolled = false // the tree follows the new turn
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

// heading keeps its rule clear of the pane's edges.
func (n *Inspector) heading(title string, width int) string {
	title = ansi.Truncate(title, max(0, width-2), "…")
	rule := strings.Repeat("─", max(0, width-3-ansi.StringWidth(title)))
	return " " + title + " " + n.Theme.Rule.Render(rule)
}

// View shows a call or a row with pictures, and for any other row the scene.
func (n *Inspector) View(row *transcript.Row, width, height int) []string {
	if n.Focused || (row != nil && row.Kind != transcript.Call && row.Pictures() == nil) {
		row = nil
	}
	if row != n.showing {
		n.showing, n.scrolled = row, false
	}
	n.places = places{}
	if row == nil {
		return n.scene(width, height)
	}
	content, focus := n.detail(row, width, height)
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
	content.add(n.heading(style.Bold.Render(plain.Line(tool.Title(row.Call))), width))
	content.add(transcript.SettingLines(n.Theme, row.Call, "  ", width)...)
	if source := row.Code(); source != "" {
		code, mark := CodeLines(n.Theme, source, failed, width)
		if failed > 0 {
			focus = len(content) + mark
		}
		content = append(content, code...)
	}
	if row.Result == nil {
		return content, len(content)
	}
	heading := "Result"
	if row.Result.Status != tool.OK {
		heading += ": " + string(row.Result.Status)
	}
	if report := transcript.ReportLines(n.Theme, row.Result, width); report != nil {
		content.add("", n.heading(style.Bold.Render(heading), width))
		content.add(report...)
	}
	return content, focus
}

func (n *Inspector) addPictures(content *page, images []chat.Image, width, height int) {
	for _, image := range images {
		content.add(n.heading(style.Bold.Render("Picture")+n.Theme.Muted.Render(" /open"), width))
		for _, line := range n.Pictures.Lines(image.Path, width-2, height) {
			content.add(" " + line)
		}
		content.add("")
	}
}
