// This is blender.exe for the bpy wheel: it runs wheel_blender.py on the Python that lies beside it.
// It loads that Python into its own process, so that, like the real one, it is a single process to wait for or to end.
package main

import (
	"log"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"unsafe"
)

func init() { runtime.LockOSThread() }

func main() {
	self, err := os.Executable()
	if err != nil {
		log.Fatal(err)
	}
	folder := filepath.Dir(self)
	// Like Blender's, this Python ignores the PYTHON variables, uses UTF-8 and does not buffer what it prints.
	python := []string{filepath.Join(folder, "python.exe"), "-I", "-X", "utf8", "-u"}
	python = append(python, filepath.Join(folder, "wheel_blender.py"))
	var argv []*uint16
	for _, argument := range append(python, os.Args[1:]...) {
		wide, _ := syscall.UTF16PtrFromString(argument) // an argument holds no NUL
		argv = append(argv, wide)
	}
	run := syscall.MustLoadDLL(filepath.Join(folder, "python311.dll")).MustFindProc("Py_Main")
	status, _, _ := run.Call(uintptr(len(argv)), uintptr(unsafe.Pointer(&argv[0])))
	runtime.KeepAlive(argv)
	os.Exit(int(int32(status)))
}
