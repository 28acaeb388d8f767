// Package blendertest starts real Blenders for tests.
//
// BURIN_TEST_BLENDERS lists the executables to test, separated as in PATH, newest last.
// Without it the one that Burin finds is used. A missing Blender fails the test.
// BURIN_TEST_OFFICIAL_BLENDER names one more, which only the tests that call EachAndOfficial use.
package blendertest

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"burin/blenderlink"
)

// Patience bounds every wait. It is generous because two cores draw Blender's window in software.
const Patience = 90 * time.Second

//go:embed user.py
var userModule string

// Blender is a running Blender with a link of the test's own.
type Blender struct {
	*blenderlink.Process
	Link *blenderlink.Link
	// Display is the X display of its window, if it has one.
	Display string
}

var shared struct {
	sync.Mutex
	blenders map[string]*Blender
	cleanups []func()
}

// Executables returns the Blenders under test.
func Executables(t testing.TB) []string {
	t.Helper()
	if listed := filepath.SplitList(os.Getenv("BURIN_TEST_BLENDERS")); len(listed) > 0 {
		return listed
	}
	executable, err := blenderlink.Executable()
	Must(t, err)
	return []string{executable}
}

// Newest returns the Blender for tests that need only one.
func Newest(t testing.TB) string {
	all := Executables(t)
	return all[len(all)-1]
}

// Each runs the test against a headless Blender of each version, on the factory scene.
func Each(t *testing.T, test func(t *testing.T, b *Blender)) {
	eachOf(t, Executables(t), test)
}

// OldestAndNewest is Each without the versions between those two.
func OldestAndNewest(t *testing.T, test func(t *testing.T, b *Blender)) {
	eachOf(t, oldestAndNewest(t), test)
}

func oldestAndNewest(t testing.TB) []string {
	return slices.Compact([]string{Executables(t)[0], Newest(t)})
}

// EachAndOfficial is Each, and also runs the test against the Blender Foundation's own build if one is named.
// Unlike Debian's, that has USD, Alembic, Draco and the denoiser, so tests of files and pictures use it.
func EachAndOfficial(t *testing.T, test func(t *testing.T, b *Blender)) {
	executables := Executables(t)
	if official := os.Getenv("BURIN_TEST_OFFICIAL_BLENDER"); official != "" && !slices.Contains(executables, official) {
		executables = append(executables, official)
	}
	eachOf(t, executables, test)
}

func eachOf(t *testing.T, executables []string, test func(t *testing.T, b *Blender)) {
	for _, executable := range executables {
		t.Run(filepath.Base(filepath.Dir(executable)), func(t *testing.T) { test(t, reuse(t, executable, false)) })
	}
}

// Headless returns the newest Blender under -b, on the factory scene.
func Headless(t testing.TB) *Blender { return reuse(t, Newest(t), false) }

// Window returns the newest Blender in a window under Xvfb, on the factory scene.
func Window(t testing.TB) *Blender { return reuse(t, Newest(t), true) }

// OldestAndNewestWindow runs the test against those two Blenders in a window, on the factory scene.
func OldestAndNewestWindow(t *testing.T, test func(t *testing.T, b *Blender)) {
	for _, executable := range oldestAndNewest(t) {
		t.Run(filepath.Base(filepath.Dir(executable)), func(t *testing.T) { test(t, reuse(t, executable, true)) })
	}
}

// Own starts a headless Blender for this test alone. Other processes can discover it.
func Own(t testing.TB, launch blenderlink.Launch) *Blender {
	t.Helper()
	launch.Executable, launch.Headless, launch.Env = Newest(t), true, os.Environ()
	return start(t, launch, t.Cleanup)
}

func reuse(t testing.TB, executable string, window bool) *Blender {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	key := fmt.Sprint(executable, window)
	b := shared.blenders[key]
	if b == nil || b.Link.Connect(t.Context()) != nil {
		later := func(cleanup func()) { shared.cleanups = append(shared.cleanups, cleanup) }
		launch := blenderlink.Launch{Executable: executable, Headless: !window, Private: true, Env: os.Environ()}
		display := ""
		if window {
			display = startDisplay(t, later)
			launch.Env = append(launch.Env, "DISPLAY="+display)
			launch.Args = []string{"--window-geometry", "0", "0", "800", "560", "--python-expr", noSplash}
		}
		b = start(t, launch, later)
		b.Display = display
		shared.blenders[key] = b
	}
	t.Cleanup(func() {
		if t.Failed() {
			b.logLastWords(t)
		}
	})
	b.Reset(t)
	return b
}

func (b *Blender) logLastWords(t testing.TB) {
	log, _ := os.ReadFile(b.Log)
	crash, _ := os.ReadFile(filepath.Join(filepath.Dir(b.Log), "blender.crash.txt"))
	_, backtrace, _ := strings.Cut(string(crash), "# backtrace")
	t.Logf("%.2500s", backtrace)
	t.Logf("Blender's console:\n%s", log[max(0, len(log)-700):])
}

// Reset loads the factory scene.
func (b *Blender) Reset(t Failer) {
	t.Helper()
	Must(
		t,
		b.Link.Query(
			context.Background(),
			blenderlink.Call{Function: "user.reset", LoadsFile: true, AtOnce: true},
			nil,
		),
	)
	b.Settle(t) // a window finishes a load in its event loop
}

// Settle waits until a window has been through its event loop, redraw included.
func (b *Blender) Settle(t Failer) {
	t.Helper()
	if b.Display != "" {
		b.Script(
			t,
			"bpy.app.timers.register(lambda: bpy.app.driver_namespace.update(settled=True), first_interval=0.01)",
		)
		Eventually(
			t,
			"the window has settled",
			func() bool { return b.Eval(t, "bpy.app.driver_namespace.pop('settled', False)") == "True" },
		)
	}
}

const noSplash = "import bpy; bpy.context.preferences.view.show_splash = False"

func start(t testing.TB, launch blenderlink.Launch, later func(func())) *Blender {
	t.Helper()
	launch.Args = append([]string{"--factory-startup"}, launch.Args...)
	process, err := launch.Start(t.Context())
	Must(t, err)
	link := blenderlink.New(process.Target())
	link.Build.Files = maps.Clone(link.Build.Files)
	link.Build.Files["kit/user.py"] = userModule
	later(func() {
		link.Close()
		process.Kill()
	})
	b := &Blender{Process: process, Link: link}
	if err := link.Connect(t.Context()); err != nil {
		b.logLastWords(t)
		t.Fatal(err)
	}
	return b
}

// NewLink returns a second client of this Blender, with the product's own kit.
func (b *Blender) NewLink(t testing.TB) *blenderlink.Link {
	link := blenderlink.New(b.Target())
	t.Cleanup(link.Close)
	return link
}

// Address returns the add-on's host and port.
func (b *Blender) Address() string { return fmt.Sprintf("127.0.0.1:%d", b.Port) }

// AtLeast reports whether Blender has this version, such as "4.2", or a later one.
func (b *Blender) AtLeast(version string) bool { return b.Version >= version }
