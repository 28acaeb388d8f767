package dialog

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"burin/agent/recipe"
	"burin/tui/plain"
	"burin/tui/style"
)

const (
	maxTweakRows    = 12
	maxProblemLines = 4
)

// stepKeys gives the steps by which a key moves a value.
var stepKeys = map[string]int{"left": -1, "right": 1, "shift+left": -10, "shift+right": 10}

// Tweak is a live dialog that lists a recipe's values.
type Tweak struct {
	name   string
	values []recipe.Value
	// opening holds the values as they were at the start. They fix the size of a step.
	opening map[string]recipe.Value
	wanted  map[string]any
	// failed holds values that could not be built. Arrows go on from there, so that a bad one can be passed.
	failed  map[string]any
	problem string

	row, part int
	typing    *field
}

// NewTweak returns a Tweak for a recipe that has values.
func NewTweak(r recipe.Recipe) *Tweak {
	d := &Tweak{name: r.Name, values: r.Values, opening: map[string]recipe.Value{}, wanted: map[string]any{}}
	for _, value := range r.Values {
		d.opening[value.Name] = value
	}
	return d
}

// Show takes the values that the scene has now that tried was attempted, and the problem if that failed.
func (d *Tweak) Show(values []recipe.Value, tried map[string]any, problem string) {
	if len(values) > 0 {
		d.values, d.row = values, min(d.row, len(values)-1)
	}
	d.problem, d.failed = problem, nil
	if problem != "" {
		d.failed = tried
	}
	maps.DeleteFunc(d.wanted, func(name string, value any) bool { return reflect.DeepEqual(tried[name], value) })
}

// shown returns a value as the user last set it. Typed text counts only once Blender has read it.
func (d *Tweak) shown(row int) recipe.Value {
	value := d.values[row]
	for _, newer := range []any{d.failed[value.Name], d.wanted[value.Name]} {
		if reflect.TypeOf(newer) == reflect.TypeOf(value.Value) {
			value.Value = newer
		}
	}
	return value
}

// Key implements Dialog.
func (d *Tweak) Key(msg tea.KeyPressMsg) Result {
	name := msg.String()
	value := d.shown(d.row)
	parts, _ := value.Value.([]any)
	switch {
	case name == "up" || name == "down":
		d.row = (d.row + scrollKeys[name] + len(d.values)) % len(d.values)
		d.part, d.typing, d.failed = 0, nil, nil
	case name == "enter" && d.typing == nil:
		return Closed{}
	case name == "enter":
		typed := d.typing.input.Value()
		d.typing = nil
		return d.want(value.Name, typed)
	case d.typing != nil || msg.Text != "":
		d.input().edit(msg)
		if d.typing.input.Value() == "" {
			d.typing = nil
		}
	case name == "tab" && parts != nil:
		d.part = (d.part + 1) % len(parts)
	case stepKeys[name] != 0:
		part := max(0, min(d.part, len(parts)-1))
		stepped := value.Stepped(part, stepKeys[name], d.opening[value.Name].Increment())
		if !reflect.DeepEqual(stepped, value.Value) {
			return d.want(value.Name, stepped)
		}
	}
	return nil
}

func (d *Tweak) want(name string, value any) Result {
	d.wanted[name] = value
	return Changed{Values: maps.Clone(d.wanted)}
}

func (d *Tweak) input() *field {
	if d.typing == nil {
		d.typing = new(newField())
	}
	return d.typing
}

// Paste implements Dialog.
func (d *Tweak) Paste(text string) { d.input().paste(text) }

// View implements Dialog.
func (d *Tweak) View(theme style.Theme, width, height int) []string {
	title := style.Bold.Render("Tweak " + plain.Line(d.name))
	if len(d.wanted) > 0 {
		title += theme.Muted.Render(" rebuilding")
	}
	var problem []string
	if d.problem != "" {
		problem = style.Wrap(theme.Bad.Render(" ✗ "), plain.Text(d.problem), theme.Bad, width)
		problem = problem[:min(len(problem), maxProblemLines, max(1, height-3))]
	}
	nameWidth := 0
	for _, value := range d.values {
		nameWidth = min(max(nameWidth, lipgloss.Width(value.Name)), width/2)
	}
	count := min(len(d.values), maxTweakRows, max(1, height-2-len(problem)))
	first := max(0, min(d.row-count/2, len(d.values)-count))
	lines := []string{theme.Heading(title, width)}
	for row := first; row < first+count; row++ {
		lines = append(lines, d.rowView(theme, row, nameWidth, width))
	}
	return slices.Concat(lines, problem, []string{hintLine(theme, width, d.keyHints()...)})
}

func (d *Tweak) rowView(theme style.Theme, row, nameWidth, width int) string {
	value := d.shown(row)
	label := "   " + style.Fit(plain.Line(value.Name), nameWidth) + "  "
	parts, isList := value.Value.([]any)
	if !isList {
		parts = []any{value.Value}
	}
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = plain.Line(recipe.Text(part))
		if row == d.row && i == d.part {
			texts[i] = style.Reversed.Render(texts[i])
		}
	}
	if row == d.row {
		label = theme.Accent.Render(" ▸ ") + label[3:]
		if d.typing != nil {
			return d.typing.view(label, width)
		}
	}
	note := value.Hint()
	if was, known := d.opening[value.Name]; d.failed[value.Name] != nil {
		note += " · the scene has " + recipe.Text(d.values[row].Value)
	} else if known && !reflect.DeepEqual(was.Value, value.Value) {
		note += " · was " + recipe.Text(was.Value)
	}
	note = strings.TrimPrefix(note, " · ")
	return label + strings.Join(texts, ", ") + "  " + theme.Muted.Render(plain.Line(note))
}

func (d *Tweak) keyHints() []string {
	if d.typing != nil {
		return []string{"↑↓ drop it", "Enter sets it", "Esc puts all back"}
	}
	hints := []string{"↑↓ choose", "←→ or type to change"}
	if _, isList := d.values[d.row].Value.([]any); isList {
		hints = append(hints, "Tab next part")
	}
	return append(hints, "Enter keeps", "Esc puts back")
}
