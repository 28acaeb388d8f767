package tui

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"burin/agent/userpath"
	"burin/blenderlink"
)

func (m *model) quit(string) tea.Cmd {
	stuck := m.task != nil && m.task.stopping()
	m.stop()
	if stuck || !m.blender.Connected || !m.blender.Headless || m.blender.Busy {
		return tea.Quit
	}
	return m.start("Leaving", func(t *task) error {
		err := m.offerSave(t)
		if err == nil {
			m.mailbox.post(func() tea.Cmd { return tea.Quit })
		}
		return err
	})
}

// offerSave stands in for the question that a Blender with a window would ask.
func (m *model) offerSave(t *task) error {
	ctx, cancel := context.WithTimeout(t.ctx, 2*time.Second)
	defer cancel()
	_ = m.link.Settle(ctx) // the last known state will do
	state := m.link.Status()
	if !state.Unsaved {
		return nil
	}
	choices := []string{"Leave without saving (Blender keeps running)", "Save as a new file"}
	if state.File != "" {
		choices = append(choices, "Save "+state.File)
	}
	choice, err := t.Pick("This Blender has no window, and unsaved work", choices)
	if err != nil || choice == 0 {
		return err
	}
	path := ""
	if choice == 1 {
		if path, err = t.Input("Save as", false); err != nil {
			return err
		}
		path = blendPath(cmp.Or(path, "untitled"))
	}
	if err := m.link.Query(
		t.ctx,
		blenderlink.Call{Function: "session.save", Arguments: map[string]string{"path": path}, Seconds: 3600},
		nil,
	); err != nil {
		return err
	}
	return m.link.Settle(t.ctx)
}

func blendPath(typed string) string {
	path := userpath.Clean(typed)
	if !strings.EqualFold(filepath.Ext(path), ".blend") {
		path += ".blend"
	}
	return path
}
