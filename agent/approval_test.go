package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"burin/agent/chat"
	"burin/agent/picture"
	"burin/agent/session"
	"burin/agent/tool"
	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

// desk is a folder with a few files, and a user who answers from a list and then says no.
type desk struct {
	t       *testing.T
	b       *Blender
	runner  *tool.Runner
	dir     string
	answers []tool.Choice
	asked   []string
	whenAsk func()
}

const untouched = "old=kept tree/ tree/leaf=green"

func newDesk(t *testing.T, b *Blender) *desk {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	d := &desk{t: t, b: b, dir: dir, whenAsk: func() {}}
	Must(t, os.Mkdir(filepath.Join(dir, "tree"), 0o700))
	d.write("old", "kept")
	d.write("tree/leaf", "green")
	d.runner = &tool.Runner{Link: b.Link, NoCheckpoints: true, Ask: d.answer}
	d.runner.Tools = toolset.All(toolset.Setup{Pictures: picture.Store{Dir: t.TempDir()}})
	return d
}

func (d *desk) write(name, content string) {
	Must(d.t, os.WriteFile(filepath.Join(d.dir, name), []byte(content), 0o600))
}

func (d *desk) short(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, d.dir+"/", ""), d.dir, ".")
}

func (d *desk) answer(_ context.Context, question tool.Question) (tool.Answer, error) {
	d.asked = append(d.asked, d.short(question.Action))
	d.whenAsk()
	if len(d.answers) == 0 {
		return tool.Answer{Reason: "not there"}, nil
	}
	choice := d.answers[0]
	d.answers = d.answers[1:]
	return tool.Answer{Choice: choice}, nil
}

func (d *desk) script(code string) chat.ToolCall {
	start := fmt.Sprintf("import os, shutil, subprocess, tempfile; from pathlib import Path; P = Path(%q)\n", d.dir)
	arguments, _ := json.Marshal(map[string]string{"code": start + code})
	return chat.ToolCall{Name: toolset.ExecuteCode, Arguments: string(arguments)}
}

func (d *desk) run(code string, answers ...tool.Choice) string {
	d.answers, d.asked = answers, nil
	return d.short(d.runner.Once(d.t.Context(), d.script(code), func(tool.Update) {}).Text)
}

func (d *desk) undo(turns int, agree bool) string {
	s := session.OnLink(d.b.Link)
	undone, err := s.Undo(d.t.Context(), session.UndoOptions{Turns: turns})
	Must(d.t, err)
	answer := session.ConfirmFunc(func(session.Question) (bool, error) { return agree, nil })
	files, err := s.OfferFiles(d.t.Context(), answer, undone)
	Must(d.t, err)
	return d.short(strings.Join(files.Lines(), "\n"))
}

// disk lists the folder, with the contents of short files.
func (d *desk) disk() string {
	var found []string
	Must(d.t, fs.WalkDir(os.DirFS(d.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		content, _ := os.ReadFile(filepath.Join(d.dir, name))
		switch {
		case name == "." || err != nil:
		case entry.IsDir():
			found = append(found, name+"/")
		case len(content) < 10 && entry.Type().IsRegular():
			found = append(found, name+"="+string(content))
		default:
			found = append(found, name)
		}
		return err
	}))
	return strings.Join(found, " ")
}

func (d *desk) expect(asked, disk string) {
	d.t.Helper()
	if got := strings.Join(d.asked, " | "); got != asked {
		d.t.Errorf("asked: %s\n want: %s", got, asked)
	}
	if got := d.disk(); got != disk {
		d.t.Errorf("on disk: %s\n   want: %s", got, disk)
	}
}

func TestAYesCoversOnlyWhatWasShown(t *testing.T) {
	const once, folder = tool.Once, tool.ForTurn
	const sideFiles = ", with any new files that the export puts beside it"
	cases := []struct {
		name, code  string
		answers     []tool.Choice
		asked, disk string
	}{
		{
			"a later delete",
			"(P/'out').mkdir(); (P/'out/a').write_text('a'); os.remove(P/'old')",
			[]tool.Choice{once, once},
			"create the folder out | write out/a | delete old",
			untouched,
		},
		{"a later replace", "(P/'new').write_text('a'); (P/'old').write_text('b')", []tool.Choice{once, once},
			"write new | replace old", "new=a old=b tree/ tree/leaf=green"},
		{
			"appending happens once",
			"for name in 'old', 'new', 'old':\n  with open(P/name, 'a') as f: f.write('x')",
			[]tool.Choice{once, once},
			"change the file old | write new",
			"new=x old=keptxx tree/ tree/leaf=green",
		},
		{"five files", "os.makedirs(P/'a/b')\nfor i in range(5): (P/f'a/b/{i}').touch()", []tool.Choice{folder},
			"create the folder a", "a/ a/b/ a/b/0= a/b/1= a/b/2= a/b/3= a/b/4= " + untouched},
		{
			"a folder for writing is not for deleting",
			"(P/'new').touch(); shutil.rmtree(P/'tree')",
			[]tool.Choice{folder},
			"write new | delete tree",
			untouched,
		},
		{"two dots", "(P/'tree/a').touch(); (P/'tree/../old').write_text('x')", []tool.Choice{folder},
			"write tree/a | replace old", untouched},
		{
			"a longer name",
			"(P/'tree/a').touch(); (P/'tree2').touch()",
			[]tool.Choice{folder},
			"write tree/a | write tree2",
			untouched,
		},
		{"a link", "os.symlink(P, P/'tree/up'); (P/'tree/up/old').write_text('x')", []tool.Choice{folder},
			"write tree/up | replace old", untouched},
		{
			"a hard link",
			"os.link(P/'old', P/'tree/same'); (P/'tree/same').write_text('x')",
			[]tool.Choice{folder},
			"write tree/same | replace tree/same (no copy of the old contents can be kept, so this cannot be taken back)",
			untouched,
		},
		{"a tree", "shutil.rmtree(P/'tree')", []tool.Choice{once}, "delete tree", "old=kept"},
		{"a failure", "shutil.rmtree(P/'tree'); os.rename(P/'old', P/'new'); 1/0", []tool.Choice{once, once},
			"delete tree | move old → new", untouched},
		{"a move over a file", "shutil.move(P/'old', P/'tree/leaf')", []tool.Choice{once},
			"move old → tree/leaf, and replace tree/leaf", "tree/ tree/leaf=kept"},
		{"a write after a move", "os.rename(P/'old', P/'new'); (P/'new').write_text('x')", []tool.Choice{once},
			"move old → new | replace new", untouched},
		{
			"deleting a link",
			"os.symlink(P/'old', P/'link'); os.remove(P/'link')",
			[]tool.Choice{once},
			"write link",
			untouched,
		},
		{"a moved tree", "shutil.move(P/'tree', P/'bush'); 1/0", []tool.Choice{once}, "move tree → bush", untouched},
		{
			"temporary files",
			"with tempfile.TemporaryDirectory() as t: Path(t, 'a').write_text('a'); shutil.copy(Path(t, 'a'), P/'old')",
			[]tool.Choice{once},
			"replace old",
			"old=a tree/ tree/leaf=green",
		},
		{
			"a process runs once",
			"subprocess.run('echo x >> log', shell=True, cwd=P); (P/'new').touch()",
			[]tool.Choice{once, once},
			"start or signal a process: /bin/sh -c echo x >> log | write new",
			"log=x\n new= " + untouched,
		},
		{"a timer after a file", "(P/'new').touch(); bpy.app.timers.register(print)", []tool.Choice{once},
			"write new | leave a timer running: print", untouched},
		{"a native export that fails", "bpy.ops.wm.obj_export(filepath=str(P/'a.obj')); 1/0", []tool.Choice{once},
			"write a.obj, a.mtl" + sideFiles, untouched},
	}
	Each(t, func(t *testing.T, b *Blender) {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				d := newDesk(t, b)
				t.Log(d.run(c.code, c.answers...))
				d.expect(c.asked, c.disk)
			})
		}
	})
}

func TestAnExportersTemporaryFilesAreNobodysConcern(t *testing.T) {
	d := newDesk(t, Headless(t))
	d.run(
		"m = D.objects['Cube'].active_material; n = m.node_tree.nodes.new('ShaderNodeTexImage'); n.image = D.images.new('Map', 8, 8)\n" +
			"m.node_tree.links.new(n.outputs[0], m.node_tree.nodes['Principled BSDF'].inputs[0]); n.image.pixels[0] = 1",
	)
	told := d.run("bpy.ops.export_scene.gltf(filepath=str(P/'a.gltf'), export_format='GLTF_SEPARATE')", tool.Once)
	if len(d.asked) != 1 || strings.Count(told, "\n! ") != 3 {
		t.Fatalf("asked %q, and told:\n%s", d.asked, told)
	}
	Contains(t, told, "! wrote a.gltf", "! wrote a.bin", "! wrote Map.png")
}

func TestAFolderLastsForItsTurnOrConversation(t *testing.T) {
	d := newDesk(t, Headless(t))
	d.answers = []tool.Choice{tool.Once, tool.ForTurn}
	turn, err := d.runner.Begin(t.Context(), "three calls")
	Must(t, err)
	appendTo := func(name string) chat.ToolCall { return d.script("open(P/'" + name + "', 'a').write('x')") }
	turn.Run(
		[]chat.ToolCall{d.script("(P/'a').touch(); (P/'b').touch()"), appendTo("c"), appendTo("d")},
		func(tool.Update) {},
	)
	_, err = turn.Close()
	Must(t, err)
	d.expect("write a | write b", "a= b= c=x d=x "+untouched)
	Contains(t, d.run("os.remove(P/'a')"), "declined to let it delete a, and said: not there")
	d.run("(P/'old').write_text('1')", tool.ForConversation)
	d.expect("replace old", "a= b= c=x d=x old=1 tree/ tree/leaf=green")
	d.run("(P/'old').write_text('2')")
	d.expect("", "a= b= c=x d=x old=2 tree/ tree/leaf=green")
	d.runner.ForgetGrants()
	d.run("(P/'old').write_text('3')")
	d.expect("replace old", "a= b= c=x d=x old=2 tree/ tree/leaf=green")
}

func TestAStopAtAPausedQuestionPutsFilesBack(t *testing.T) {
	d := newDesk(t, Headless(t))
	d.whenAsk = func() {
		if len(d.asked) == 2 {
			_, err := d.b.NewLink(t).Stop(t.Context())
			Must(t, err)
		}
	}
	Contains(
		t,
		d.run("D.objects['Cube'].name = 'Box'; (P/'old').write_text('x'); (P/'new').touch()", tool.Once, tool.Once),
		"Stopped",
		"Put back old",
	)
	d.expect("replace old | write new", untouched)
	d.b.Expect(t, "names()", "Camera Cube Light")
}

func TestAFileTooLargeToKeepIsAskedAboutAndNeverLost(t *testing.T) {
	d := newDesk(t, Headless(t))
	Must(t, os.Truncate(filepath.Join(d.dir, "old"), 2<<30))
	told := d.run("os.rename(P/'tree/leaf', P/'leaf'); os.rename(P/'old', P/'new'); 1/0", tool.ForTurn, tool.Once)
	Contains(t, strings.Join(d.asked, "|"), "move old → new (no copy of the old contents can be kept")
	Contains(t, told, "Put back tree/leaf", "Not put back (no copy was kept): old", "! moved old → new")
	d.run("os.rename(P/'new', P/'tree/big')", tool.Once)
	d.run("os.rename(P/'tree', P/'bush'); (P/'tree').mkdir(); 1/0", tool.Once, tool.Once)
	if info, err := os.Stat(filepath.Join(d.dir, "bush/big")); err != nil || info.Size() != 2<<30 {
		t.Fatalf("the moved file is lost: %v", err)
	}
}

func TestUndoOffersFilesBackButNeverOverLaterChanges(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		d := newDesk(t, b)
		d.run(
			"(P/'old').write_text('1'); (P/'mine').touch(); f = open(P/'new', 'w'); f.write('x')",
			tool.ForConversation,
		)
		d.run("(P/'old').write_text('2'); shutil.rmtree(P/'tree')", tool.Once)
		d.write("mine", "edited")
		Contains(t, d.undo(1, false), "would restore old, tree, tree/leaf")
		_, err := b.Link.Redo(t.Context(), false)
		Must(t, err)
		d.expect("delete tree", "mine=edited new=x old=2")
		Contains(t, d.undo(2, true), "Put back old, tree", "Removed new", "Not put back (changed since): mine")
		d.expect("delete tree", "mine=edited "+untouched)
	})
}

func TestAnySeriesOfFileChangesGoesBack(t *testing.T) {
	const shuffle = `import random; r = random.Random(%d)
def pick(): return P / r.choice(['old', 'new', 'tree', 'tree/leaf', 'tree/new', 'new/leaf'])
for step in range(12):
    try: r.choice([lambda: pick().write_text(str(step)), lambda: pick().mkdir(), lambda: pick().unlink(), lambda: pick().rmdir(),
        lambda: shutil.rmtree(pick()), lambda: os.replace(pick(), pick()), lambda: shutil.move(pick(), pick()),
        lambda: shutil.copy(pick(), pick()), lambda: open(pick(), 'a').write('+')])()
    except OSError: pass
`
	b := Headless(t)
	for seed := range 60 {
		d := newDesk(t, b)
		d.runner.SetPolicy(tool.AskNothing)
		told := d.run(fmt.Sprintf(shuffle, seed) + strings.Repeat("1/0", seed%2))
		if seed%2 == 0 && d.disk() != untouched {
			told += d.undo(1, true)
		}
		if d.disk() != untouched || strings.Count(told, "Error:") != seed%2 {
			t.Errorf("seed %d left %s:\n%s", seed, d.disk(), told)
		}
	}
}

func TestAnImageIsEditedOnceAndFollowsItsFile(t *testing.T) {
	const double = "i = D.images['Map']; i.pixels = [min(1, 2 * v) for v in i.pixels]; i.save()"
	Each(t, func(t *testing.T, b *Blender) {
		d := newDesk(t, b)
		d.run(
			"i = D.images.new('New', 2, 2); i.pixels = [0.2, 0.2, 0.2, 1] * 4; i.filepath_raw = str(P/'map.png'); i.save()\n"+
				"D.images.remove(i); i = D.images.load(str(P/'map.png')); i.name = 'Map'; i.use_fake_user = True",
			tool.Once,
		)
		shows := func(want string) {
			t.Helper()
			b.Expect(
				t,
				fmt.Sprintf(
					"(lambda i: ('%%.1f %%.1f' %% (D.images['Map'].pixels[0], i.pixels[0]), D.images.remove(i))[0])(D.images.load(%q))",
					filepath.Join(d.dir, "map.png"),
				),
				want,
			)
		}
		d.run(double)
		shows("0.2 0.2")
		d.run(double+"; 1/0", tool.Once)
		shows("0.2 0.2")
		Contains(t, d.run(double, tool.Once), "! replaced map.png")
		shows("0.4 0.4")
		d.undo(1, true)
		shows("0.2 0.2")

		// Paint that a script only saved must outlive the file's return.
		b.Script(t, "D.images['Map'].pixels[0] = 1")
		d.run("D.images['Map'].save(); 1/0", tool.Once)
		shows("1.0 0.2")
		b.Expect(t, "D.images['Map'].is_dirty", "True")
	})
}

func TestUndoOffersBackWhatARenderReplaced(t *testing.T) {
	d := newDesk(t, Headless(t))
	d.run("C.scene.render.engine = 'CYCLES'; C.scene.cycles.use_denoising = False")
	d.write("a.png", "first")
	d.answers = []tool.Choice{tool.Once}
	arguments := fmt.Sprintf(`{"path": %q, "size": 16, "samples": 1}`, filepath.Join(d.dir, "a.png"))
	d.runner.Once(t.Context(), chat.ToolCall{Name: "render", Arguments: arguments}, func(tool.Update) {})
	d.expect("replace a.png", "a.png "+untouched)
	Contains(t, d.undo(1, true), "Put back a.png")
	d.expect("replace a.png", "a.png=first "+untouched)
	d.b.Expect(t, "C.scene.render.engine", "CYCLES")
}

func TestOneDownloadAsksOnce(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	d := newDesk(t, Headless(t))
	code := "from urllib.request import build_opener, ProxyHandler\nbuild_opener(ProxyHandler({})).open(%q).read(); (P/'old').unlink()"
	Contains(t, d.run(fmt.Sprintf(code, server.URL), tool.Once), "stopped and rolled back", "! used the network")
	if len(d.asked) != 2 || requests.Load() != 1 {
		t.Fatalf("%d requests after the questions %q", requests.Load(), d.asked)
	}
}

func TestASaveThatIsPutBackLeavesTheSceneMarkedUnsaved(t *testing.T) {
	OldestAndNewestWindow(t, putASaveBack)
}

func putASaveBack(t *testing.T, b *Blender) {
	d := newDesk(t, b)
	d.run("bpy.ops.wm.save_as_mainfile(filepath=str(P/'a.blend'))", tool.Once)
	before, err := os.ReadFile(filepath.Join(d.dir, "a.blend"))
	Must(t, err)
	b.User(t, "Move", "D.objects['Cube'].location.x = 3")
	t.Log(d.run("bpy.ops.wm.save_mainfile(); (P/'old').unlink()", tool.Once))
	Contains(t, strings.Join(d.asked, "|"), "save the .blend file and so replace a.blend", "|delete old")
	if after, _ := os.ReadFile(
		filepath.Join(d.dir, "a.blend"),
	); string(after) != string(before) ||
		d.disk() != "a.blend "+untouched {
		t.Errorf("a.blend has %d bytes for %d, in %s", len(after), len(before), d.disk())
	}
	b.Settle(t)
	b.Expect(t, "D.is_dirty, D.objects['Cube'].location.x", "(True, 3.0)")
	d.run("bpy.ops.wm.save_mainfile()", tool.Once)
	Contains(t, d.undo(1, true), "Put back a.blend")
	b.Expect(t, "D.is_dirty, C.preferences.edit.undo_steps", "(True, 32)")
	_, err = b.Link.Redo(t.Context(), false)
	Must(t, err)
}

func TestBlenderDoesNotWaitForAnAnswerForever(t *testing.T) {
	d := newDesk(t, Headless(t))
	const patience = "runtime('guard.approval').PATIENCE_SECONDS = "
	d.b.Script(t, patience+"0.05")
	defer d.b.Script(t, patience+"300")
	d.whenAsk = func() { Must(t, d.b.NewLink(t).Settle(t.Context())) } // returns once the script has given up
	Contains(t, d.run("(P/'new').touch(); (P/'old').unlink()", tool.Once, tool.Once), "could not wait")
	d.expect("write new | delete old", untouched)
}

func TestAQuestionNamesItsLine(t *testing.T) {
	d := newDesk(t, Headless(t))
	var got tool.Question
	d.runner.Ask = func(_ context.Context, question tool.Question) (tool.Answer, error) {
		got = question
		return tool.Answer{}, nil
	}
	d.run("def tidy():\n  (P/'old').unlink()\ntidy()")
	Contains(t, got.Cause()+d.short(got.InFolder), "Line 3: (P/'old').unlink()", "delete files in and below .")
}
