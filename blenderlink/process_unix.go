//go:build unix

package blenderlink

import (
	"errors"
	"io"
	"os/exec"
	"syscall"
)

// detach gives Blender a session of its own, so that Ctrl+C and a closed pane do not reach it.
func detach(cmd *exec.Cmd, private bool) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if private {
		dieWithParent(cmd.SysProcAttr)
	}
}

// lifeline is the standard input of a private Blender, which boot.py ends when that closes.
type lifeline struct{ input io.Closer }

func newLifeline(cmd *exec.Cmd) (*lifeline, error) {
	input, err := cmd.StdinPipe()
	return &lifeline{input}, err
}

// tie has nothing to do, since the process has inherited the pipe.
func (*lifeline) tie(int) error { return nil }

func (l *lifeline) cut() { _ = l.input.Close() }

func processAlive(pid int) bool {
	return pid > 0 && !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}

func isRefused(err error) bool { return errors.Is(err, syscall.ECONNREFUSED) }
