//go:build unix && !linux

package blenderlink

import "syscall"

// dieWithParent has no counterpart here; the add-on's lifeline thread does the job.
func dieWithParent(*syscall.SysProcAttr) {}
