package blenderlink

import "syscall"

// dieWithParent also covers native code, during which the add-on's lifeline thread cannot run.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
