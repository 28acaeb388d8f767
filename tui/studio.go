package tui

import (
	"cmp"
	"regexp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"burin/agent/toolset"
	"burin/agent/userpath"
)

// The commands in this file call tools without a model.

type arguments = map[string]any

// optional leaves out an argument that was not typed.
func optional(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func (m *model) python(code string) tea.Cmd {
	return m.call("/py "+code, toolset.ExecuteCode, arguments{"code": code})
}

func (m *model) look(typed string) tea.Cmd {
	view, shading, _ := strings.Cut(strings.ToLower(typed), " ")
	_, width := m.layout.split()
	m.layout.zoomed = m.layout.zoomed || width == 0
	return m.call("/look "+typed, toolset.Screenshot, arguments{"view": cmp.Or(view, "viewport"), "shading": optional(shading)})
}

func (m *model) analyze(focus string) tea.Cmd {
	return m.call("/analyze "+focus, "analyze_scene", arguments{"focus": optional(strings.ToLower(focus))})
}

var leadingFrames = regexp.MustCompile(`^(\d+(?:-\d+)?)?(?:\s+|$)|^`)

func (m *model) render(typed string) tea.Cmd {
	frames := leadingFrames.FindString(typed)
	return m.call("/render "+typed, "render", arguments{"frames": optional(strings.TrimSpace(frames)), "path": optional(typed[len(frames):])})
}

func (m *model) attach(typed string) tea.Cmd {
	if typed == "" {
		m.attached = nil
		return nil
	}
	m.attaching++
	return func() tea.Msg {
		image, err := m.Pictures.Attach(userpath.Clean(typed))
		m.mailbox.do(func() {
			if m.attaching--; err != nil {
				m.fail(err)
				return
			}
			m.attached = append(m.attached, image)
			m.inspector.Picture = m.attached[len(m.attached)-1:]
		})
		return nil
	}
}
