package inspector

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"burin/agent/recipe"
	"burin/agent/session"
	"burin/agent/words"
	"burin/tui/plain"
	"burin/tui/style"
)

// Deeper rows are not indented further, so that their names stay in sight.
const maxIndent = 10

var typeIcons = map[string]string{
	"COLLECTION": "▤",
	"MESH":       "▽",
	"LIGHT":      "✶",
	"CAMERA":     "◫",
	"ARMATURE":   "⋏",
	"CURVE":      "∿",
}

// Target is what lies under a click. At most one of Row and Recipe is set.
type Target struct {
	Row *session.OutlineRow
	// OnArrow says that the click was on the arrow that folds the row.
	OnArrow bool
	Recipe  string
}

// places remembers which lines of the last frame held what.
type places struct {
	treeTop, treeLines, firstRow int
	recipeTop, recipeLines       int
	recipe                       string
}

// SetOutline replaces the tree. The cursor stays on its row, if that is still there.
func (n *Inspector) SetOutline(outline session.Outline) {
	if row := n.Current(); row != nil {
		rows := outline.Rows
		if n.cursor >= len(rows) || rows[n.cursor].Key != row.Key { // an object can be in several collections
			if at := slices.IndexFunc(rows, func(r session.OutlineRow) bool { return r.Key == row.Key }); at >= 0 {
				n.cursor = at
			}
		}
	}
	n.outline, n.hasOutline = outline, true
	n.cursor = max(0, min(n.cursor, len(outline.Rows)-1))
}

// Focus gives the tree the keys, with the cursor on the first selected object.
func (n *Inspector) Focus() {
	n.Focused, n.scrolled = true, false
	if at := slices.IndexFunc(n.outline.Rows, func(row session.OutlineRow) bool { return row.Selected }); at >= 0 {
		n.cursor = at
	}
}

// Current returns the row under the cursor, or nil in an empty scene.
func (n *Inspector) Current() *session.OutlineRow {
	if n.cursor >= len(n.outline.Rows) {
		return nil
	}
	return &n.outline.Rows[n.cursor]
}

// Move moves the cursor down by this many rows, or up if negative.
func (n *Inspector) Move(rows int) {
	n.cursor, n.scrolled = max(0, min(n.cursor+rows, len(n.outline.Rows)-1)), false
}

// MoveToParent moves the cursor to the row that holds its own.
func (n *Inspector) MoveToParent() {
	for at := n.cursor - 1; at >= 0; at-- {
		if n.outline.Rows[at].Depth < n.Current().Depth {
			n.Move(at - n.cursor)
			return
		}
	}
}

// Click returns what the last frame showed at this cell. A row gets the cursor.
func (n *Inspector) Click(x, y int) Target {
	p := n.places
	if y >= p.recipeTop && y < p.recipeTop+p.recipeLines {
		return Target{Recipe: p.recipe}
	}
	at := p.firstRow + y - p.treeTop
	if y < p.treeTop || y >= p.treeTop+p.treeLines || at >= len(n.outline.Rows) {
		return Target{}
	}
	n.cursor, n.scrolled = at, true // the tree holds still under the pointer
	row := n.Current()
	arrow := 2 + len(indent(*row))
	return Target{Row: row, OnArrow: row.Children > 0 && (x == arrow || x == arrow+1)}
}

// scene stacks the picture, the tree and the recipe. Only the tree scrolls.
func (n *Inspector) scene(width, height int) []string {
	var pictures page
	n.addPictures(&pictures, n.Picture[:min(1, len(n.Picture))], width, height*2/5)
	var lines []string
	for _, line := range pictures {
		lines = append(lines, line())
	}
	title := style.Bold.Render("Scene")
	if n.hasOutline {
		title += " " + n.Theme.Muted.Render(words.Count(n.outline.Objects, "object"))
	}
	lines = append(lines, n.heading(title, width))
	values := n.recipeLines(width, min(height/3, height-len(lines)-4))
	n.places.treeTop = len(lines)
	lines = append(lines, n.tree(width, height-len(lines)-len(values))...)
	n.places.recipeTop, n.places.recipeLines = len(lines), len(values)
	lines = append(lines, values...)
	return append(lines, make([]string, max(0, height-len(lines)))...)[:height]
}

func (n *Inspector) tree(width, room int) (lines []string) {
	rows := n.outline.Rows
	if room < 1 {
		return nil
	}
	shown := len(rows)
	if shown > room || (n.outline.Cut && shown == room) {
		shown = max(1, room-1) // the last line says what is out of sight
	}
	switch {
	case n.scrolled:
	case n.Focused:
		n.offset = max(n.cursor-shown+1, min(n.offset, n.cursor))
	default:
		n.offset = n.rowOfInterest() - shown/3
	}
	n.offset = max(0, min(n.offset, len(rows)-shown))
	n.places.firstRow, n.places.treeLines = n.offset, shown
	for at := n.offset; at < n.offset+shown; at++ {
		line := n.treeLine(rows[at])
		if n.Focused && at == n.cursor {
			line = style.Reversed.Render(style.Fit(ansi.Strip(line), width))
		}
		lines = append(lines, line)
	}
	switch below := len(rows) - n.offset - shown; {
	case shown == room:
	case below > 0:
		lines = append(lines, n.Theme.Muted.Render(fmt.Sprintf("  ↓ %d more", below)))
	case n.outline.Cut:
		lines = append(lines, n.Theme.Muted.Render("  … fold some rows to see the rest"))
	}
	return lines
}

// rowOfInterest is the first row that the turn changed, or else the first that is selected.
func (n *Inspector) rowOfInterest() int {
	if at := slices.IndexFunc(
		n.outline.Rows,
		func(row session.OutlineRow) bool { return n.markOf(row) != "" },
	); at >= 0 {
		return at
	}
	return slices.IndexFunc(n.outline.Rows, func(row session.OutlineRow) bool { return row.Selected })
}

func (n *Inspector) markOf(row session.OutlineRow) string {
	switch {
	case n.Receipt != nil && n.Receipt.Turn != nil && n.Receipt.Turn.Undone != "":
		return ""
	case row.IsCollection():
		return n.marks["Collection"+row.Name]
	}
	return n.marks["Object"+row.Name]
}

func indent(row session.OutlineRow) string { return strings.Repeat("  ", min(row.Depth, maxIndent)) }

func (n *Inspector) treeLine(row session.OutlineRow) string {
	theme := n.Theme
	name, edge, arrow := plain.Line(row.Name), " ", " "
	var notes []string
	switch {
	case row.Selected:
		name, notes = theme.Accent.Render(name), append(notes, "selected")
	case row.Hidden:
		name, notes = theme.Muted.Render(name), append(notes, "hidden")
	}
	if row.Parent != "" {
		notes = append(notes, "child of "+plain.Line(row.Parent))
	}
	switch {
	case row.Children > 0 && row.Folded:
		arrow, notes = "▸", append(notes, fmt.Sprint(row.Children, " inside"))
	case row.Children > 0:
		arrow = "▾"
	}
	if mark := n.markOf(row); mark != "" {
		edge = theme.Mark(mark).Render(mark)
	}
	icons := theme.Muted.Render(arrow + " " + cmp.Or(typeIcons[row.Type], "·"))
	return edge + " " + indent(row) + icons + " " + name + " " + theme.Muted.Render(strings.Join(notes, ", "))
}

// recipeLines shows the values of the recipe that ran last, or else of the first that has any.
func (n *Inspector) recipeLines(width, room int) []string {
	recipes := slices.DeleteFunc(slices.Clone(n.Recipes), func(r recipe.Recipe) bool { return len(r.Values) == 0 })
	if len(recipes) == 0 || room < 3 {
		return nil
	}
	shown := recipes[max(0, slices.IndexFunc(recipes, func(r recipe.Recipe) bool { return r.Name == n.LatestRecipe }))]
	n.places.recipe = shown.Name
	title := style.Bold.Render("Recipe") + " " + plain.Line(shown.Name) + n.Theme.Muted.Render(" /tweak")
	lines, nameWidth := []string{"", n.heading(title, width)}, 0
	for _, value := range shown.Values {
		nameWidth = max(nameWidth, min(ansi.StringWidth(value.Name), width/2))
	}
	for i, value := range shown.Values {
		if left := len(shown.Values) - i; len(lines) == room-1 && left > 1 {
			return append(lines, n.Theme.Muted.Render(fmt.Sprintf("  … %d more", left)))
		}
		name, text := style.Fit(plain.Line(value.Name), nameWidth), plain.Line(recipe.Text(value.Value))
		lines = append(
			lines,
			"  "+name+"  "+n.Theme.Blue.Render(text)+"  "+n.Theme.Muted.Render(plain.Line(value.Hint())),
		)
	}
	return lines
}
