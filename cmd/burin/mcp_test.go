package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "burin/blenderlink/blendertest"
)

func mustRun(t testing.TB, cmd *exec.Cmd) {
	t.Helper()
	said, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, said[max(0, len(said)-3000):])
	}
}

func TestMCPWithTheOfficialPythonSDK(t *testing.T) {
	cache, err := os.UserCacheDir()
	Must(t, err)
	sdk := filepath.Join(cache, "burin-test", "mcp-sdk")
	python := filepath.Join(sdk, "bin", "python")
	if _, err := os.Stat(python); err != nil {
		mustRun(t, exec.Command("python3", "-m", "venv", sdk))
	}
	const requirements = "../../testdata/mcp/requirements.txt"
	mustRun(t, exec.Command(python, "-m", "pip", "install", "--disable-pip-version-check", "-r", requirements))
	for _, mode := range argv("auto", "legacy") {
		u := newUser(t)
		client := exec.Command(python, "../../testdata/mcp/mcp_client.py", binary(), u.home, mode)
		client.Env = u.command().Env
		mustRun(t, client)
		u.says(0, argv("stats"), "get_viewport_screenshot", "render")
	}
}
