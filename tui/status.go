package tui

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"burin/agent/tool"
	"burin/agent/words"
	"burin/tui/plain"
	"burin/tui/style"
	"burin/tui/transcript"
)

func (m *model) statusBar() string {
	b, theme := m.blender, m.theme
	left := theme.Bad.Render(" ○ ") + "Blender is away"
	if b.Connected {
		file := plain.Line(fileName(b.File))
		if b.Unsaved && b.File != "" {
			file += "*"
		}
		details := " · " + file + " · " + modeName(b.Mode)
		if b.Headless {
			details += " · headless"
		}
		left = theme.Good.Render(" ● ") + m.blenderName() + theme.Muted.Render(details)
	}
	if b.Busy {
		left = theme.Warn.Render(" ◐ ") + "Blender is reachable but busy"
	}
	right := plain.Line(cmp.Or(m.ModelName, "no model"))
	if policy := m.Session.Policy(); policy != tool.AskOutsideUndo {
		right = "approval " + string(policy) + " · " + right
	}
	for _, part := range m.meter.parts() {
		if ansi.StringWidth(left+right+part)+5 < m.layout.width {
			right += " · " + part
		}
	}
	return style.Spread(left, theme.Muted.Render(right)+" ", m.layout.width)
}

// modeName turns EDIT_MESH into "Edit mesh".
func modeName(mode string) string {
	mode = plain.Line(strings.ReplaceAll(mode, "_", " ")) + " "
	return strings.TrimSpace(mode[:1] + strings.ToLower(mode[1:]))
}

func (m *model) activity() string {
	switch {
	case m.task == nil:
		return ""
	case m.task.stopping():
		return "Stopping"
	case m.dialog != nil:
		return "Waiting for you"
	case m.blender.Waiting != "":
		return "Waiting until you finish in Blender (" + plain.Line(m.blender.Waiting) + ")"
	}
	return m.task.activity
}

func (m *model) title() string {
	return "burin: " + strings.ToLower(cmp.Or(m.activity(), "ready")) + " · " + plain.Line(fileName(m.blender.File))
}

func (m *model) activityLine() string {
	var parts []string
	if m.task != nil && m.dialog == nil {
		elapsed := time.Since(m.task.started).Truncate(time.Second).String()
		parts = append(
			parts,
			m.theme.Accent.Render(transcript.Spinner()+" "+m.activity())+" "+m.theme.Muted.Render(elapsed),
		)
	}
	if len(m.attachments.ready) > 0 {
		parts = append(parts, words.Count(len(m.attachments.ready), "picture")+" attached")
	}
	if m.transcript.Scrolled() {
		parts = append(parts, m.theme.Muted.Render("more below"))
	}
	if parts == nil {
		rule := slices.Repeat([]string{"─"}, m.layout.width)
		if left, right := m.layout.split(); left > 0 && right > 0 && m.dialog == nil && m.composer.Menu.Choices == nil {
			rule[left+1] = "┴"
		}
		return m.theme.Rule.Render(strings.Join(rule, ""))
	}
	return m.theme.Heading(strings.Join(parts, " · "), m.layout.width)
}

func fileName(path string) string {
	if path == "" {
		return "unsaved"
	}
	return filepath.Base(path)
}
