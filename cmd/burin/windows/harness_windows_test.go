package windows

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

var binary, blender = os.Getenv("BURIN_TEST_BINARY"), os.Getenv("BURIN_BLENDER")

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "blender-launcher.exe" {
		os.Exit(imitateStoreLauncher())
	}
	if binary == "" || blender == "" {
		fmt.Println("set BURIN_TEST_BINARY to burin.exe, and BURIN_BLENDER to blender.exe")
		os.Exit(1)
	}
	os.Exit(Main(m))
}

// imitateStoreLauncher does what Blender's own launcher does: it gives Blender none of its standard handles, and
// waits only for a Blender without a window. The wheel has no window, so it is always told to open none.
func imitateStoreLauncher() int {
	waits := slices.Contains(os.Args, "--background")
	cmd := exec.Command(os.Getenv("STORE_BLENDER"), append([]string{"--background"}, os.Args[1:]...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	if !waits { // as if Windows had diverted its writes
		cmd.Env = append(os.Environ(), "BURIN_HOME="+os.Getenv("STORE_STATE"))
	}
	if cmd.Start() != nil || (waits && cmd.Wait() != nil) {
		return 1
	}
	return 0
}

// user has the usual folders of a Windows account, under a name that is not ASCII, and a folder to work in.
type user struct {
	*testing.T
	appData, work string
	env           []string
}

func newUser(t *testing.T) *user {
	home, err := os.MkdirTemp("", "Zoë 花子 ") // Main removes it, after all Blenders have let go of it
	Must(t, err)
	home, err = filepath.EvalSymlinks(home)
	Must(t, err)
	u := &user{T: t, appData: filepath.Join(home, "AppData", "Local"), work: filepath.Join(home, "Mes scènes")}
	u.env = append(os.Environ(), "BURIN_HOME=", "USERPROFILE="+home, "LOCALAPPDATA="+u.appData,
		"APPDATA="+filepath.Join(home, "AppData", "Roaming"))
	Must(t, os.MkdirAll(u.work, 0o700))
	return u
}

// in returns the same user for a subtest.
func (u user) in(t *testing.T) *user {
	u.T = t
	return &u
}

func (u *user) path(name string) string { return filepath.Join(u.work, name) }

func (u *user) write(name, content string) {
	Must(u, os.MkdirAll(filepath.Dir(u.path(name)), 0o700))
	Must(u, os.WriteFile(u.path(name), []byte(content), 0o600))
}

func (u *user) read(name string) string {
	data, err := os.ReadFile(u.path(name))
	if err != nil {
		return "missing"
	}
	return string(data)
}

func (u *user) command(args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Env, cmd.Dir = u.env, u.work
	return cmd
}

// burin runs a command, checks its exit code, and returns all that it printed.
func (u *user) burin(code int, args ...string) string {
	u.Helper()
	cmd := u.command(args...)
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code {
		u.Fatalf("burin %q ended with %v, not %d\n%s", args, cmd.ProcessState, code, output)
	}
	return string(output)
}

// start leaves a command running.
func (u *user) start(args ...string) *exec.Cmd {
	cmd := u.command(args...)
	Must(u, cmd.Start())
	u.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	return cmd
}

func call(tool string, arguments map[string]any, flags ...string) []string {
	encoded, _ := json.Marshal(arguments)
	return append([]string{"call", tool, string(encoded)}, flags...)
}

// script gives the code the os module, and the user's folder as `work`.
func (u *user) script(code string, flags ...string) []string {
	code = "import os; work = " + strconv.Quote(u.work) + "\n" + code
	return call("execute_blender_code", map[string]any{"code": code}, flags...)
}

func (u *user) hasObject(name string) bool {
	return strings.Contains(u.burin(0, "call", "get_scene_info"), name+" MESH")
}

// launch starts a Blender that lasts for the test, and finds it in this state folder.
func (u *user) launch(state string, args ...string) {
	Contains(u, u.burin(0, append([]string{"launch"}, args...)...), "Started")
	listings, _ := filepath.Glob(filepath.Join(state, "blenders", "*.json"))
	Equal(u, len(listings), 1)
	data, err := os.ReadFile(listings[0])
	Must(u, err)
	var instance blenderlink.Instance
	Must(u, json.Unmarshal(data, &instance))
	process := u.watch(instance.PID)
	u.Cleanup(func() {
		_ = windows.TerminateProcess(process, 1)
		u.awaitEnd(process)
	})
}

// watch returns a handle to a running process, which cannot come to mean another as its id can.
func (u *user) watch(pid int) windows.Handle {
	const access = windows.SYNCHRONIZE | windows.PROCESS_TERMINATE | windows.PROCESS_QUERY_LIMITED_INFORMATION
	process, err := windows.OpenProcess(access, false, uint32(pid))
	Must(u, err)
	u.Cleanup(func() { _, _ = windows.TerminateProcess(process, 1), windows.CloseHandle(process) })
	return process
}

// watchWritten waits until a script has written a process id into this file.
func (u *user) watchWritten(name string) windows.Handle {
	var pid int
	Eventually(u, name+" holds a process id", func() bool {
		_, err := fmt.Sscan(u.read(name), &pid)
		return err == nil
	})
	return u.watch(pid)
}

func (u *user) awaitEnd(process windows.Handle) {
	u.Helper()
	Eventually(u, "the process has ended", func() bool {
		state, _ := windows.WaitForSingleObject(process, 0)
		return state == windows.WAIT_OBJECT_0
	})
}

// childOf returns a Blender that this process has started, or 0.
func (u *user) childOf(parent windows.Handle) windows.Handle {
	pid, err := windows.GetProcessId(parent)
	Must(u, err)
	all, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	Must(u, err)
	defer windows.CloseHandle(all)
	entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err := windows.Process32First(all, &entry); err == nil; err = windows.Process32Next(all, &entry) {
		if entry.ParentProcessID == pid && windows.UTF16ToString(entry.ExeFile[:]) == "blender.exe" {
			return u.watch(int(entry.ProcessID))
		}
	}
	return 0
}
