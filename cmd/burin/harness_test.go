package main_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	mock "burin/agent/provider/providertest"
	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

func TestMain(m *testing.M) { os.Exit(Main(m)) }

var binary = sync.OnceValue(func() string {
	path := filepath.Join(os.TempDir(), "burin")
	if output, err := exec.Command("go", "build", "-o", path, ".").CombinedOutput(); err != nil {
		panic(string(output))
	}
	return path
})

var (
	addHull = mock.Code("add the hull", "bpy.ops.mesh.primitive_cube_add(location=(0, 3, 0))\nC.object.name = 'Hull'")
	done    = mock.Reply{Text: "All **done**."}
)

func calls(list ...mock.Call) mock.Reply { return mock.Reply{Calls: list} }

// user is a home folder, a scripted model and an environment in which to run the real binary.
type user struct {
	t     testing.TB
	home  string
	env   []string
	model *mock.Server
	// borrowed lists the Blenders that tests share, which must outlive this user.
	borrowed []*Blender
}

// newUser lists the Blenders in the user's home, as each would list itself.
func newUser(t testing.TB, blenders ...*Blender) *user {
	u := &user{t: t, home: t.TempDir(), model: mock.New(t, "")}
	u.env = []string{
		"BURIN_HOME=" + u.home,
		"HOME=" + u.home, // or the developer's own skills would be loaded
		"BURIN_BASE_URL=" + u.model.URL,
		"BURIN_MODEL=small",
		"BURIN_BLENDER=" + Newest(t),
		"LANG=C.UTF-8",
	}
	Must(t, os.Mkdir(filepath.Join(u.home, "blenders"), 0o700))
	for _, b := range blenders {
		u.borrow(b)
	}
	t.Cleanup(func() { // the Blenders that Burin started for this user
		for _, instance := range u.started(u.borrowed...) {
			if process, err := os.FindProcess(instance.PID); err == nil {
				_ = process.Kill()
			}
		}
	})
	return u
}

func (u *user) borrow(b *Blender) {
	listing, _ := json.Marshal(b.Instance)
	u.write(filepath.Join("blenders", b.ID+".json"), string(listing))
	u.borrowed = append(u.borrowed, b)
}

func (u *user) started(except ...*Blender) (found []blenderlink.Instance) {
	listings, _ := filepath.Glob(filepath.Join(u.home, "blenders", "*.json"))
next:
	for _, path := range listings {
		var instance blenderlink.Instance
		data, _ := os.ReadFile(path)
		for _, b := range except {
			if strings.Contains(path, b.ID) {
				continue next
			}
		}
		if json.Unmarshal(data, &instance) == nil {
			found = append(found, instance)
		}
	}
	return found
}

func (u *user) path(name string) string { return filepath.Join(u.home, name) }

func (u *user) write(name, content string) string {
	Must(u.t, os.WriteFile(u.path(name), []byte(content), 0o600))
	return u.path(name)
}

func (u *user) read(name string) string {
	data, _ := os.ReadFile(u.path(name))
	return string(data)
}

func (u *user) command(args ...string) *exec.Cmd {
	cmd := exec.Command(binary(), args...)
	cmd.Env, cmd.Dir = append(os.Environ(), u.env...), u.home
	return cmd
}

// burin runs a command, checks its exit code, and returns its standard output and error.
func (u *user) burin(code int, args ...string) (stdout, stderr string) {
	u.t.Helper()
	var out, errs bytes.Buffer
	cmd := u.command(args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	_ = cmd.Run()
	if cmd.ProcessState.ExitCode() != code {
		u.t.Fatalf("burin %q ended with %v, not %d\n%s%s", args, cmd.ProcessState, code, &out, &errs)
	}
	return out.String(), errs.String()
}

func (u *user) says(code int, args []string, parts ...string) {
	u.t.Helper()
	stdout, stderr := u.burin(code, args...)
	Contains(u.t, stdout+stderr, parts...)
}

func argv(args ...string) []string { return args }

func code(source string, flags ...string) []string {
	return append(argv("call", "execute_blender_code", mock.Code("test", source).Arguments), flags...)
}

// pane is the chat in a tmux server of its own, with default options.
type pane struct {
	*user
	socket string
}

func (u *user) chat(width, height int, args ...string) *pane {
	dir, err := os.MkdirTemp("", "tmux") // a socket's path must be short
	Must(u.t, err)
	p := &pane{u, filepath.Join(dir, "s")}
	const keepPane = `"$@"; echo "exit code $?"; exec cat`
	p.tmux(
		append(
			argv(
				"-f",
				os.DevNull,
				"-u",
				"new-session",
				"-d",
				"-x",
				fmt.Sprint(width),
				"-y",
				fmt.Sprint(height),
				"sh",
				"-c",
				keepPane,
				"sh",
				binary(),
			),
			args...)...)
	u.t.Cleanup(func() {
		sessions := strings.Join(strings.Fields(p.tmux("list-panes", "-a", "-F", "#{pane_pid}")), ",")
		p.tmux("kill-server")
		// A chat that is hung up on still writes the end of its turn, into the folder that is removed next.
		Eventually(
			u.t,
			"the panes' programs have ended",
			func() bool { return exec.Command("pgrep", "--session", sessions, "--runstates", "R,S,D").Run() != nil },
		)
	})
	return p
}

func (p *pane) tmux(args ...string) string {
	p.t.Helper()
	cmd := exec.Command("tmux", append(argv("-S", p.socket), args...)...)
	cmd.Env, cmd.Dir = append(os.Environ(), p.env...), p.home
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("tmux %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func (p *pane) press(keys ...string) { p.tmux(append(argv("send-keys"), keys...)...) }

func (p *pane) send(text string) {
	p.tmux("send-keys", "-l", text)
	p.press("Enter")
}

func (p *pane) screen() string { return p.tmux("capture-pane", "-p") }

// shows waits until every part is on the screen. A part that starts with ! must be absent.
func (p *pane) shows(parts ...string) {
	p.t.Helper()
	for deadline := time.Now().Add(Patience); ; time.Sleep(20 * time.Millisecond) {
		screen, wrong := p.screen(), ""
		for _, part := range parts {
			if text, absent := strings.CutPrefix(part, "!"); strings.Contains(screen, text) == absent {
				wrong = part
			}
		}
		if wrong == "" {
			return
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("waiting for %q on:\n%s", wrong, screen)
		}
	}
}

func (p *pane) ready() {
	p.t.Helper()
	p.shows("● Blender")
	Eventually(
		p.t,
		"the chat is idle",
		func() bool { return strings.Contains(p.tmux("display", "-p", "#{pane_title}"), "ready") },
	)
}

func (p *pane) answer(key string) {
	p.t.Helper()
	p.shows("y Enter allows")
	p.press(key, "Enter")
}

// process returns the chat's process, which is the child of the pane's shell.
func (p *pane) process() *os.Process {
	listed, err := exec.Command("pgrep", "-P", strings.TrimSpace(p.tmux("display", "-p", "#{pane_pid}"))).Output()
	Must(p.t, err)
	var pid int
	_, err = fmt.Sscan(string(listed), &pid)
	Must(p.t, err)
	process, _ := os.FindProcess(pid)
	return process
}
