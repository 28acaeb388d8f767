package tui

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	tea "charm.land/bubbletea/v2"

	"burin/agent"
	"burin/agent/textfile"
	"burin/tui/plain"
)

func inTmux() bool { return os.Getenv("TMUX") != "" }

func askTmux(format string) string {
	answer, _ := exec.Command("tmux", "display-message", "-p", "-t", os.Getenv("TMUX_PANE"), format).Output()
	return strings.TrimSpace(string(answer))
}

// confirmPictures gathers all that names the terminal, since not every one answers when asked.
func (m *model) confirmPictures() tea.Cmd {
	names := m.terminalName + " " + os.Getenv("TERM_PROGRAM")
	if os.Getenv("KONSOLE_VERSION") != "" {
		names += " konsole"
	}
	return func() tea.Msg {
		if inTmux() {
			names += " " + askTmux("#{client_termtype}")
		}
		m.mailbox.do(func() { m.inspector.Pictures.Confirm(names) })
		return nil
	}
}

// copyText goes through tmux where it can, since tmux drops a program's own clipboard sequence by default.
func copyText(text string) tea.Cmd {
	text = plain.Text(text)
	return func() tea.Msg {
		load := exec.Command("tmux", "load-buffer", "-w", "-")
		load.Stdin = strings.NewReader(text)
		if inTmux() && load.Run() == nil {
			return nil
		}
		return tea.SetClipboard(text)()
	}
}

// notify rings if the user is elsewhere. tmux reports focus only with focus-events on, so it is also asked.
func (m *model) notify(text string) tea.Cmd {
	blurred := m.blurred
	return func() tea.Msg {
		if !blurred && inTmux() {
			const watched = "#{&&:#{session_attached},#{&&:#{window_active},#{pane_active}}}"
			blurred = askTmux(watched) == "0"
		}
		if !blurred {
			return nil
		}
		return tea.RawMsg{Msg: "\a\x1b]9;" + text + "\x1b\\"}
	}
}

func openFile(path string) tea.Cmd {
	opener := cmp.Or(map[string]string{"darwin": "open", "windows": "explorer"}[runtime.GOOS], "xdg-open")
	return func() tea.Msg {
		_ = exec.Command(opener, path).Run() // the transcript has the path
		return nil
	}
}

func (m *model) openEditor(string) tea.Cmd {
	file, err := os.CreateTemp("", "burin-*.md")
	if err == nil {
		_, err = file.WriteString(m.composer.Text())
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		m.fail(err)
		return nil
	}
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	// The variable may hold options, as in "code --wait".
	cmd := exec.Command("sh", "-c", cmp.Or(editor, "vi")+` "$1"`, "sh", file.Name())
	if runtime.GOOS == "windows" {
		cmd = exec.Command(cmp.Or(editor, "notepad"), file.Name())
	}
	return tea.ExecProcess(cmd, func(err error) tea.Msg {
		defer os.Remove(file.Name())
		text, unreadable := textfile.Read(file.Name(), agent.MaxPrompt)
		m.mailbox.do(func() {
			if err = cmp.Or(err, unreadable); err != nil {
				m.fail(fmt.Errorf("the editor failed (%w): check $EDITOR", err))
				return
			}
			m.composer.Set(strings.TrimRight(text, "\n"))
		})
		return nil
	})
}
