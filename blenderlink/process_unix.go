//go:build unix

package blenderlink

import (
	"errors"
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

func processAlive(pid int) bool {
	return pid > 0 && !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}

func isRefused(err error) bool { return errors.Is(err, syscall.ECONNREFUSED) }
