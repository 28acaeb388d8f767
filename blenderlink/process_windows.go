package blenderlink

import (
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// detach gives Blender no console of ours, so that Ctrl+C and a closed window do not reach it.
func detach(cmd *exec.Cmd, _ bool) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

// lifeline is a job object. Windows ends the processes in it when its handle closes, as it does when Burin dies.
// A pipe would not do: while one thread waits on standard input, another that loads a DLL can hang.
type lifeline struct {
	job     windows.Handle
	closing sync.Once
}

func newLifeline(*exec.Cmd) (*lifeline, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err == nil {
		var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
		limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
		_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
			uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make a job object for Blender: %w", err)
	}
	return &lifeline{job: job}, nil
}

// tie puts a process into the job, and with it those that it starts from now on.
func (l *lifeline) tie(pid int) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err == nil {
		defer windows.CloseHandle(process)
		err = windows.AssignProcessToJobObject(l.job, process)
	}
	// Windows refuses a Store app that it already keeps in a job of its own. Kill still ends that one.
	if err != nil && !errors.Is(err, windows.ERROR_ACCESS_DENIED) && processAlive(pid) {
		return fmt.Errorf("cannot make Blender end with Burin: %w", err)
	}
	return nil
}

func (l *lifeline) cut() { l.closing.Do(func() { _ = windows.CloseHandle(l.job) }) }

func processAlive(pid int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return errors.Is(err, windows.ERROR_ACCESS_DENIED)
	}
	defer windows.CloseHandle(process)
	// A process that has ended can still be opened while anyone holds a handle to it.
	state, _ := windows.WaitForSingleObject(process, 0)
	return state != windows.WAIT_OBJECT_0
}

func isRefused(err error) bool { return errors.Is(err, windows.WSAECONNREFUSED) }
