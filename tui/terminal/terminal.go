// Package terminal deals with what surrounds the chat: tmux, the clipboard, the bell and other programs.
package terminal

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"
	"strings"

	tea "charm.land/bubbletea/v2"

	"burin/agent/textfile"
	"burin/tui/plain"
)

// InTmux reports whether the chat runs inside tmux.
func InTmux() bool { return os.Getenv("TMUX") != "" }

func askTmux(format string) string {
	answer, _ := exec.Command("tmux", "display-message", "-p", "-t", os.Getenv("TMUX_PANE"), format).Output()
	return strings.TrimSpace(string(answer))
}

// Copy goes through tmux where it can, since tmux drops a program's own clipboard sequence by default.
func Copy(text string) tea.Cmd {
	text = plain.Text(text)
	return func() tea.Msg {
		load := exec.Command("tmux", "load-buffer", "-w", "-")
		load.Stdin = strings.NewReader(text)
		if InTmux() && load.Run() == nil {
			return nil
		}
		return tea.SetClipboard(text)()
	}
}

// Notify rings if the user is elsewhere. tmux reports focus only with focus-events on, so it is also asked.
func Notify(text string, blurred bool) tea.Cmd {
	return func() tea.Msg {
		if !blurred && InTmux() {
			const watched = "#{&&:#{session_attached},#{&&:#{window_active},#{pane_active}}}"
			blurred = askTmux(watched) == "0"
		}
		if !blurred {
			return nil
		}
		return tea.RawMsg{Msg: "\a\x1b]9;" + text + "\x1b\\"}
	}
}

// OpenFile shows a file in the desktop's own viewer.
func OpenFile(path string) tea.Cmd {
	opener := cmp.Or(map[string]string{"darwin": "open", "windows": "explorer"}[runtime.GOOS], "xdg-open")
	return func() tea.Msg {
		_ = exec.Command(opener, path).Run() // the transcript has the path
		return nil
	}
}

// Edited is the text that came back from the user's editor.
type Edited struct {
	Text string
	Err  error
}

// Edit hands the terminal to the user's editor, and reads back at most maxBytes.
func Edit(draft string, maxBytes int) tea.Cmd {
	return EditFile("burin-*.md", draft, maxBytes, func(edited Edited) tea.Msg { return edited })
}

// EditFile is Edit in a temporary file whose name follows pattern. Its message is the one that done returns.
func EditFile(pattern, draft string, maxBytes int, done func(Edited) tea.Msg) tea.Cmd {
	file, err := os.CreateTemp("", pattern)
	if err == nil {
		_, err = file.WriteString(draft)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return func() tea.Msg { return done(Edited{Err: err}) }
	}
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	// The variable may hold options, as in "code --wait".
	cmd := exec.Command("sh", "-c", cmp.Or(editor, "vi")+` "$1"`, "sh", file.Name())
	if runtime.GOOS == "windows" {
		cmd = exec.Command(cmp.Or(editor, "notepad"), file.Name())
	}
	return tea.ExecProcess(cmd, func(err error) tea.Msg {
		defer os.Remove(file.Name())
		text, unreadable := textfile.Read(file.Name(), maxBytes)
		return done(Edited{strings.TrimRight(text, "\n"), cmp.Or(err, unreadable)})
	})
}
