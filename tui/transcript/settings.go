package transcript

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"burin/agent/chat"
	"burin/agent/tool"
	"burin/tui/plain"
	"burin/tui/style"
)

// SettingLines draws a call's arguments other than its code, in two columns. Edits look like a diff.
func SettingLines(theme style.Theme, call chat.ToolCall, indent string, width int) (lines []string) {
	settings, labelWidth := tool.Settings(call), 0
	for _, setting := range settings {
		labelWidth = min(max(labelWidth, ansi.StringWidth(setting.Label)), width/2)
	}
	for _, setting := range settings {
		if setting.Label == "" {
			lines = append(lines, editLines(indent+"- ", setting.Old, theme.Bad, width)...)
			lines = append(lines, editLines(indent+"+ ", setting.New, theme.Good, width)...)
			continue
		}
		label := theme.Muted.Render(style.Fit(plain.Line(setting.Label), labelWidth))
		lines = append(lines, style.Wrap(indent+label+"  ", plain.Block(setting.Value), style.Plain, width)...)
	}
	return lines
}

func editLines(mark, code string, colour lipgloss.Style, width int) (lines []string) {
	for line := range strings.Lines(plain.Block(code)) {
		lines = append(lines, style.Wrap(colour.Render(mark), strings.TrimSuffix(line, "\n"), colour, width)...)
	}
	return lines
}
