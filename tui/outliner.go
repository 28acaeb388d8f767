package tui

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"burin/blenderlink"
)

const (
	outlineRows = 500
	// While the user drags, the scene changes at every redraw.
	outlinePause = 200 * time.Millisecond
)

// outliner reads the scene's tree for the inspector, once for each revision and one read at a time.
type outliner struct {
	// state is the one that the tree shows or is being read for.
	state blenderlink.State
	// busy lasts from the start of a read to the end of the pause after it.
	busy bool
	// folded holds the keys of the folded rows.
	folded []string
}

// read returns nil if the tree is current, or another read is under way.
func (o *outliner) read(ctx context.Context, from Session, now blenderlink.State) tea.Cmd {
	if o.busy || (o.state.Document == now.Document && o.state.Revision == now.Revision) {
		return nil
	}
	o.state, o.busy = now, true
	folded := slices.Clone(o.folded)
	return func() tea.Msg {
		outline, err := from.Outline(ctx, outlineRows, folded)
		recipes, _ := from.Recipes(ctx) // the tree is of use without them, and /tweak reports the error
		return outlineRead{outline, recipes, err}
	}
}

// forget makes the next read happen, although the scene has not changed.
func (o *outliner) forget() { o.state = blenderlink.State{} }

func (o *outliner) fold(key string, folded bool) {
	o.folded = slices.DeleteFunc(o.folded, func(other string) bool { return other == key })
	if folded {
		o.folded = append(o.folded, key)
	}
	o.forget()
}

func (m *model) refreshOutline() tea.Cmd {
	if _, width := m.layout.split(); width == 0 || !m.blender.Connected {
		return nil
	}
	return m.outliner.read(m.ctx, m.Session, m.blender.State)
}

func (m *model) showOutline(read outlineRead) tea.Cmd {
	if read.err == nil {
		m.inspector.SetOutline(read.outline)
		m.inspector.Recipes = read.recipes
	}
	return tea.Tick(outlinePause, func(time.Time) tea.Msg { return outlinePauseEnded{} })
}
