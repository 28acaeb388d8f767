package main_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	. "burin/blenderlink/blendertest"
	"burin/blenderlink/blendertest/judge"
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

func TestMCPWithTheOfficialTypeScriptSDK(t *testing.T) {
	u := newUser(t)
	u.says(0, argv("launch", "--headless"), "pid")
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	client := exec.CommandContext(ctx, "node", "../../testdata/mcp/mcp_client.cjs", binary(), u.home)
	client.Env = append(u.command().Env, "NODE_PATH="+judge.NodeModules())
	mustRun(t, client)
	if triangles := judge.GLTF(t, filepath.Join(u.home, "post.glb")).Triangles; triangles != 12 {
		t.Fatalf("the exported cube has %d triangles", triangles)
	}
}

func TestMCPTellsWhatTheUserChanged(t *testing.T) {
	blender := Headless(t)
	server := newUser(t, blender).command("mcp")
	server.Stdin = nil
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
	Must(t, err)
	defer func() { _ = session.Close() }()
	call := func(name string, arguments map[string]any) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
		Must(t, err)
		return result.Content[0].(*mcp.TextContent).Text
	}
	call("execute_blender_code", map[string]any{"code": "kit.add('cube', 'Crate')"})
	blender.User(t, "Move", "bpy.data.objects['Crate'].location.x = 5")
	_, changes, _ := strings.Cut(call("get_scene_info", map[string]any{}), "the user changed:")
	Contains(t, changes, "Crate", "location")
}
