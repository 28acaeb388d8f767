package blendertest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
)

// Main runs a package's tests away from the user's own settings and Blenders, and fails them if they
// leave a goroutine or a process behind.
func Main(m *testing.M) int {
	home, err := os.MkdirTemp("", "burin-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if isUsersVariable(name) {
			_ = os.Unsetenv(name)
		}
	}
	for name, value := range map[string]string{
		"BURIN_HOME": home, "TMPDIR": home, "DBUS_SESSION_BUS_ADDRESS": "unix:path=" + filepath.Join(home, "no-bus"),
		"BLENDER_USER_CONFIG": filepath.Join(home, "blender"), "BLENDER_USER_RESOURCES": filepath.Join(home, "blender"),
	} {
		_ = os.Setenv(name, value)
	}
	shared.blenders = map[string]*Blender{}
	code := m.Run()
	for _, cleanup := range slices.Backward(shared.cleanups) {
		cleanup()
	}
	if err := errors.Join(goleak.Find(), leftProcesses(home)); err != nil && code == 0 {
		fmt.Println(err)
		return 1
	}
	return code
}

// isUsersVariable reports whether an environment variable could lead a test to the user's settings, keys or screen.
func isUsersVariable(name string) bool {
	if name == "BURIN_BLENDER" || strings.HasPrefix(name, "BURIN_TEST_") {
		return false
	}
	return strings.HasPrefix(name, "BURIN_") || strings.HasPrefix(name, "TMUX") ||
		strings.HasSuffix(name, "_API_KEY") || strings.HasSuffix(name, "DISPLAY")
}

// leftProcesses reports the processes that the tests started and did not end. It knows them by the tests' home folder
// in their environment, and so finds none on a system without /proc.
func leftProcesses(home string) (err error) {
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		environments, _ := filepath.Glob("/proc/[0-9]*/environ")
		err = nil
		for _, path := range environments {
			if environment, _ := os.ReadFile(path); bytes.Contains(environment, []byte(home)) {
				command, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
				err = errors.Join(err, fmt.Errorf("a process was left running: %.200q", command))
			}
		}
		if err == nil {
			break
		}
	}
	return err
}
