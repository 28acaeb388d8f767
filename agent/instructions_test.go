package agent_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"burin/agent/trust"
	. "burin/blenderlink/blendertest"
)

func TestAProjectsInstructionsNeedTrust(t *testing.T) {
	r := newRig(t)
	outside, state := t.TempDir(), t.TempDir()
	root := filepath.Join(outside, "film")
	shot := filepath.Join(root, "shots", "one")
	Must(t, os.MkdirAll(shot, 0o700))
	Must(t, os.Mkdir(filepath.Join(root, ".git"), 0o700))
	write := func(folder, text string) {
		Must(t, os.WriteFile(filepath.Join(folder, "AGENTS.md"), []byte(text), 0o600))
	}
	write(outside, "OUTSIDE")
	write(root, "ROOT")
	write(shot, "SHOT")
	Must(t, os.Symlink(filepath.Join(outside, "AGENTS.md"), filepath.Join(root, "shots", "AGENTS.md")))
	r.load(fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q)", filepath.Join(shot, "one.blend")))

	var shown []string
	allowing := func(texts ...string) trust.Checker {
		return trust.Checker{StateDir: state, Ask: func(_ context.Context, _, text string) (bool, error) {
			shown = append(shown, text)
			return slices.Contains(texts, text), nil
		}}
	}
	expect := func(situation, wantShown, wantSent string) {
		t.Helper()
		shown, r.notices = nil, ""
		r.ask("go", done)
		sent := slices.DeleteFunc([]string{"OUTSIDE", "ROOT", "SHOT", "EDITED"}, func(text string) bool {
			return !strings.Contains(string(r.server.Latest().Raw), `instructions\n`+text)
		})
		if strings.Join(shown, " ") != wantShown || strings.Join(sent, " ") != wantSent {
			t.Fatalf("%s: showed %q and sent %q, not %q and %q", situation, shown, sent, wantShown, wantSent)
		}
	}

	r.Trust = trust.Checker{StateDir: state}
	expect("nobody to ask", "", "")
	Contains(t, r.notices, filepath.Join(shot, "AGENTS.md"), "--yes", "a link out of its folder")
	r.Trust = trust.Checker{StateDir: state, TrustAll: true}
	expect("--yes", "", "ROOT SHOT")
	r.Remote = true
	expect("a remote Blender", "", "")
	r.Remote, r.Trust = false, allowing("ROOT")
	expect("the first answers", "ROOT SHOT", "ROOT")
	expect("the next turn", "", "ROOT")
	r.Trust = allowing("SHOT")
	expect("the next run", "SHOT", "ROOT SHOT")
	write(root, "EDITED")
	expect("new content", "EDITED", "SHOT")
	write(root, "SHOT")
	expect("known content in another folder", "SHOT", "SHOT")
	Must(t, os.Remove(filepath.Join(root, ".git")))
	write(root, "ROOT")
	expect("no project", "", "SHOT")
}
