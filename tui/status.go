package tui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/tool"
	"burin/agent/words"
	"burin/tui/plain"
	"burin/tui/style"
	"burin/tui/transcript"
)

// meter counts what the conversation has used.
type meter struct {
	total, last chat.Usage
	limit       int
}

func (u *meter) add(reply agent.Replied) {
	if reply.Usage.Input > 0 {
		u.total.Add(reply.Usage)
		u.last, u.limit = reply.Usage, cmp.Or(reply.ContextTokens, u.limit)
	}
}

// parts are in the order in which a narrow pane keeps them.
func (u *meter) parts() []string {
	if u.total.Input == 0 {
		return nil
	}
	used := u.last.Input + u.last.Output
	parts := []string{"context " + thousands(used)}
	if u.limit > 0 {
		parts[0] = fmt.Sprintf("context %d%%", used*100/u.limit)
	}
	if u.total.USD > 0 {
		parts = append(parts, fmt.Sprintf("$%.3f", u.total.USD))
	}
	return append(
		parts,
		thousands(u.total.Input+u.total.Output)+" tokens",
		fmt.Sprintf("%d%% cached", u.total.Cached*100/u.total.Input),
	)
}

func thousands(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%.1fk", float64(n)/1000)
}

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
	if len(m.attached) > 0 {
		parts = append(parts, words.Count(len(m.attached), "picture")+" attached")
	}
	if m.transcript.Scrolled() {
		parts = append(parts, m.theme.Muted.Render("more below"))
	}
	if parts == nil {
		return m.theme.Rule.Render(strings.Repeat("─", m.layout.width))
	}
	return m.theme.Heading(strings.Join(parts, " · "), m.layout.width)
}

func (m *model) hints() string {
	if m.flash != "" {
		return " " + m.theme.Warn.Render(m.flash)
	}
	if m.inspector.Focused && m.dialog == nil {
		return m.treeHints()
	}
	names := []string{"undo", "browse", "newline", "help"}
	if len(m.blender.Redoable) > 0 {
		names = slices.Insert(names, 1, "redo")
	}
	switch {
	case m.browsing:
		names = []string{"previous", "next", "expand", "copy", "text", "edit", "open", "search", "zoom", "browse"}
	case m.task != nil:
		names = []string{"stop", "undo", "browse", "help"}
	}
	line := ""
	for _, name := range names {
		c, _ := m.command(name)
		key := "/" + name
		if m.browsing && len(c.browseKeys) > 0 {
			key = c.browseKeys[0]
		} else if len(c.keys) > 0 {
			key = c.keys[len(c.keys)-1]
		}
		if hint := " " + key + m.theme.Muted.Render(" "+name) + " "; ansi.StringWidth(line+hint) <= m.layout.width {
			line += hint
		}
	}
	return line
}

func fileName(path string) string {
	if path == "" {
		return "unsaved"
	}
	return filepath.Base(path)
}
