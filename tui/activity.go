package tui

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"burin/agent/words"
	"burin/tui/plain"
	"burin/tui/status"
	"burin/tui/transcript"
)

func (m *model) activity() string {
	switch {
	case m.task == nil:
		return ""
	case m.task.stopping():
		return "Stopping"
	case m.dialogs.open != nil:
		return "Waiting for you"
	case m.blender.Waiting != "":
		return "Waiting until you finish in Blender (" + plain.Line(m.blender.Waiting) + ")"
	}
	return m.task.activity
}

func (m *model) title() string {
	return "burin: " + strings.ToLower(
		cmp.Or(m.activity(), "ready"),
	) + " · " + plain.Line(
		status.FileName(m.blender.File),
	)
}

func (m *model) activityLine() string {
	var parts []string
	if m.task != nil && m.dialogs.open == nil {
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
		if left, right := m.layout.split(); left > 0 && right > 0 && m.dialogs.open == nil &&
			m.composer.Menu.Choices == nil {
			rule[left+1] = "┴"
		}
		return m.theme.Rule.Render(strings.Join(rule, ""))
	}
	return m.theme.Heading(strings.Join(parts, " · "), m.layout.width)
}
