// Package status draws the chat's last line: which Blender, which model, and what the conversation has used.
package status

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"burin/agent/tool"
	"burin/blenderlink"
	"burin/tui/plain"
	"burin/tui/style"
)

// Bar is what that line shows.
type Bar struct {
	Blender blenderlink.Status
	// Model is empty if none is set up.
	Model  string
	Policy tool.Policy
	Meter  Meter
}

// View returns the line. A narrow one has less of the meter.
func (bar Bar) View(theme style.Theme, width int) string {
	b := bar.Blender
	left := theme.Bad.Render(" ○ ") + "Blender is away"
	if b.Connected {
		file := plain.Line(FileName(b.File))
		if b.Unsaved && b.File != "" {
			file += "*"
		}
		details := " · " + file + " · " + modeName(b.Mode)
		if b.Headless {
			details += " · headless"
		}
		left = theme.Good.Render(" ● ") + BlenderName(b.Version) + theme.Muted.Render(details)
	}
	if b.Busy {
		left = theme.Warn.Render(" ◐ ") + "Blender is reachable but busy"
	}
	right := plain.Line(cmp.Or(bar.Model, "no model"))
	if bar.Policy != tool.AskOutsideUndo {
		right = "approval " + string(bar.Policy) + " · " + right
	}
	for _, part := range bar.Meter.parts() {
		if ansi.StringWidth(left+right+part)+5 < width {
			right += " · " + part
		}
	}
	return style.Spread(left, theme.Muted.Render(right)+" ", width)
}

// modeName turns EDIT_MESH into "Edit mesh".
func modeName(mode string) string {
	mode = plain.Line(strings.ReplaceAll(mode, "_", " ")) + " "
	return strings.TrimSpace(mode[:1] + strings.ToLower(mode[1:]))
}

// FileName is how the chat names a .blend file.
func FileName(path string) string {
	if path == "" {
		return "unsaved"
	}
	return filepath.Base(path)
}

// BlenderName turns "5.2.2 LTS" into "Blender 5.2.2".
func BlenderName(version string) string {
	number, _, _ := strings.Cut(plain.Line(version), " ")
	return "Blender " + number
}
