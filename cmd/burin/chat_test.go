package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	mock "burin/agent/provider/providertest"
	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

func TestAPromptChangesTheWindowAndOneCtrlZTakesItBack(t *testing.T) {
	b := Window(t)
	u := newUser(t, b)
	thinking := make(chan struct{})
	u.model.Add(mock.Reply{Reasoning: "A hull first, then a mast.", Gate: thinking, Calls: []mock.Call{
		mock.Code(
			"stretch the cube",
			"D.objects['Cube'].location.x = 3; D.objects['Cube'].modifiers.new('A', 'ARRAY')",
		),
		addHull,
		mock.Code("add the mast", "bpy.ops.mesh.primitive_cylinder_add(); C.object.name = 'Mast'"),
	}}, done)
	before := b.Scene(t)
	p := u.chat(120, 36)
	p.ready()
	p.send("build a ship")
	p.shows("Thinking", "A hull first")
	close(thinking)
	p.shows(
		"✓ stretch the cube",
		"✓ add the mast",
		"All done.",
		"+ 2 objects: Hull, Mast",
		"location (0, 0, 0) → (3, 0, 0)",
		"One undo step",
		"+     ▽ Mast",
		"Object",
		"small",
	)
	b.Expect(t, "names(), steps()[-12:]", "('Camera Cube Hull Light Mast', 'build a ship')")
	after := b.Scene(t)

	b.Press(t, "ctrl+z")
	p.shows("Receipt: undone", "!▽ Mast")
	b.Expect(t, "oracle()", before)
	b.Press(t, "ctrl+shift+z")
	p.shows("!Receipt: undone")
	b.Expect(t, "oracle()", after)

	p.press("C-z")
	p.shows("Receipt: undone", `Undid "build a ship"`)
	b.Expect(t, "oracle()", before)
	p.press("C-y")
	p.shows("Redid")
	b.Expect(t, "oracle()", after)

	p.press("C-c", "C-c")
	p.shows("exit code 0")
	b.Expect(t, "oracle()", after)
}

func TestWithoutAModelTheChatStartsBlenderAndRunsPython(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "BURIN_BASE_URL=")
	p := u.chat(100, 30)
	p.shows("No model is set up", "/login")
	p.ready()
	p.send("/py print(6 * 7); D.objects['Cube'].name = 'Box'")
	p.shows("42", "name Cube → Box", "headless")
	p.send("make it red")
	p.shows("✗ no model is set up", " ❯ make it red")
	p.press("C-u")
	p.send("/quit")
	p.shows("unsaved work")
	p.press("Down", "Enter")
	p.shows("─ Save as ─")
	p.send("my ship")
	p.shows("exit code 0")
	if u.read("my ship.blend") == "" {
		t.Fatal("the file was not saved")
	}
	u.says(0, argv("call", "get_scene_info"), "my ship.blend", "Box MESH")
}

func TestErrorsKeepTheDraft(t *testing.T) {
	u := newUser(t, Headless(t))
	u.env = append(u.env, "BURIN_API_KEY=wrong-key")
	u.model.Add(mock.Reply{Status: 401, Body: `{"error":{"message":"bad key"}}`}, done)
	p := u.chat(140, 30)
	p.ready()
	p.send("my long prompt")
	p.shows("refused the key", "BURIN_API_KEY")
	p.ready()
	p.press("Enter")
	p.shows("All done.")
	Contains(t, u.model.Latest().Last(1), "my long prompt")
}

func TestAKilledBlenderCanBeRestored(t *testing.T) {
	u := newUser(t)
	file := u.path("work.blend")
	Headless(t).Script(t, fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q, copy=True)", file))
	original := u.read("work.blend")
	u.model.Add(calls(addHull), done, calls(mock.Code("spin", "D.objects['Cube'].location.x = 1\nwhile True: pass")))
	p := u.chat(140, 40, file)
	p.ready()
	p.send("add a hull")
	p.shows("All done.")
	p.send("now hang")
	p.shows("running")
	Eventually(t, "the checkpoint is on disk", func() bool {
		entries, _ := filepath.Glob(u.path("checkpoints/*.json"))
		return len(entries) == 2
	})
	blender, _ := os.FindProcess(u.started()[0].PID)
	Must(t, blender.Kill())
	p.shows("Blender quit or crashed", "/restore", "Blender is away")
	p.send("/restore")
	p.shows("Restore which checkpoint?", "before: now hang")
	p.press("Enter")
	p.shows("Restored as", "work.restored-", "▽ Hull", "add a hull", "!now hang")
	if u.read("work.blend") != original {
		t.Fatal("the user's file changed")
	}
}

func TestStopQueueAndRetry(t *testing.T) {
	b := Headless(t)
	u := newUser(t, b)
	gate := make(chan struct{})
	u.model.Add(
		calls(addHull, mock.Code("spin", "while True: pass")),
		mock.Reply{Text: "Wait", Gate: make(chan struct{})},
		mock.Reply{Gate: gate, Calls: []mock.Call{mock.Code("look", "print(1)")}},
		done,
	)
	p := u.chat(100, 40)
	p.ready()
	p.send("first")
	p.shows("✓ add the hull", "running")
	p.press("C-c")
	p.shows("Stopped.", "+ object Hull")
	p.send("/retry")
	p.shows("Undid", " ❯ first\n")
	b.Expect(t, "names()", "Camera Cube Light")
	p.press("Enter")
	p.shows("Wait")
	p.press("Escape")
	p.ready()

	p.send("third")
	p.shows("Type to queue")
	p.send("too soon")
	p.shows("queued: too soon")
	p.press("Up")
	p.shows("!queued:")
	p.press("C-u")
	p.send("and make it red")
	p.shows("queued: and make it red")
	close(gate)
	p.shows("All done.", "!queued:")
	Contains(t, "<"+u.model.Latest().Last(1), "<and make it red")
}

func TestTypeAheadAndPasteNeverAnswerOrSend(t *testing.T) {
	u := newUser(t, Headless(t))
	u.model.Add(calls(mock.Code("write", fmt.Sprintf("with open(%q, 'a') as f: f.write('x')", u.path("out")))), done)
	p := u.chat(120, 30)
	p.ready()
	p.tmux("set-buffer", "line one\nline two\n")
	p.tmux("paste-buffer", "-p")
	p.shows(" ❯ line one\n   line two")
	p.press("Enter")
	p.shows("Approval needed", "wants to write", "f.write")
	p.shows("y Enter allows")
	p.press("Enter")
	p.press("y", "e", "s", "Enter", "y", "Enter")
	p.tmux("set-buffer", "y\n")
	p.tmux("paste-buffer", "-p")
	p.shows("Approval needed", "❯ yesyy")
	if u.read("out") != "" || len(u.model.Requests()) != 1 {
		t.Fatal("typing answered the question")
	}
	p.answer("y")
	p.shows("All done.", "Undo does not cover")
	Contains(t, "<"+u.read("out")+">", "<x>")
}

func TestAQuestionTakesAReasonOrAFolderAndUndoOffersTheFiles(t *testing.T) {
	u := newUser(t, Headless(t))
	write := calls(
		mock.Code(
			"write",
			fmt.Sprintf("for i in range(5):\n    with open(%q + str(i), 'w') as f: f.write('x')", u.path("out")),
		),
	)
	u.model.Add(write, write, done)
	p := u.chat(120, 30)
	p.ready()
	p.send("export")
	p.shows("▶2     with open", "lets it write and replace files", "y Enter allows")
	p.tmux("send-keys", "-l", "no, put it in tools")
	p.shows("the model reads why")
	p.press("Enter")
	Eventually(t, "the model is told", func() bool { return len(u.model.Requests()) == 2 })
	Contains(t, u.model.Latest().Last(1), "declined", "said: no, put it in tools")
	p.answer("t")
	p.shows("All done.", "Undo does not cover")
	Contains(t, u.read("out4"), "x")
	p.send("/undo")
	p.shows("Put the files back too?")
	p.answer("y")
	p.shows("Removed ")
	if left, _ := filepath.Glob(u.path("out*")); left != nil {
		t.Fatalf("still there: %q", left)
	}
}

func TestTheCommandLinePutsFilesBackOnRequest(t *testing.T) {
	u := newUser(t, Headless(t))
	path := u.write("notes", "old")
	u.says(
		0,
		argv("call", "--yes", "execute_blender_code", fmt.Sprintf(`{"code": "open('%s', 'w').write('new')"}`, path)),
		"replaced",
	)
	u.says(0, argv("undo"), "`burin undo --files` would restore")
	Contains(t, u.read("notes"), "new")
	u.says(0, argv("undo", "--files"), "Put back")
	Contains(t, u.read("notes"), "old")
}

func TestUndoDuringARenderOnlyStopsIt(t *testing.T) {
	b := Headless(t)
	u := newUser(t, b)
	p := u.chat(120, 30)
	p.ready()
	p.send(
		"/py C.scene.render.engine = 'CYCLES'; C.scene.cycles.samples = 1; C.scene.cycles.use_denoising = False; C.scene.render.resolution_percentage = 2",
	)
	p.shows("One undo step")
	p.send("/render 1-9999 " + u.path("f.png"))
	Eventually(t, "a frame is done", func() bool { return u.read("f_0002.png") != "" })
	p.press("C-z")
	p.send("/py print('engine', C.scene.render.engine.lower())")
	p.shows("engine cycles")
}

func TestUndoAsksAboutTheUsersEditsAndOffersGlobalUndo(t *testing.T) {
	b := Headless(t)
	p := newUser(t, b).chat(120, 30)
	p.ready()
	b.Script(t, "C.preferences.edit.use_global_undo = False")
	p.send("/py D.objects['Cube'].location.x = 1")
	p.shows("Turn on Global Undo")
	p.answer("y")
	p.shows("Undo is on")
	p.press("Up", "Enter")
	p.shows("One undo step")
	b.User(t, "Resize", "D.objects['Light'].scale.x = 2")
	p.press("C-z")
	p.shows("other edits would be undone too (Resize)")
	p.answer("y")
	p.shows("With it went: Resize")
}

func TestAPickerListsSeveralBlenders(t *testing.T) {
	first, second := Headless(t), Own(t, blenderlink.Launch{})
	u := newUser(t, first, second)
	u.says(1, argv("undo"), "several Blenders", "--blender")
	p := u.chat(100, 30)
	p.shows("Which Blender?", fmt.Sprint(first.PID), fmt.Sprint(second.PID))
	p.send(fmt.Sprint("pid ", second.PID))
	p.ready()
	p.send("/py D.objects['Cube'].name = 'Chosen'")
	p.shows("One undo step")
	first.Expect(t, "names()", "Camera Cube Light")
	second.Expect(t, "names()", "Camera Chosen Light")
}

func TestTheConversationComesBackAndCanBeExported(t *testing.T) {
	b := Headless(t)
	u := newUser(t, b)
	u.model.Add(
		calls(
			addHull,
			mock.Code("use the kit", "print(kit.bounds(C.object)); C.object['x_n'] = 1\nimport sys; sys.exit()"),
		),
		done,
		calls(mock.Code("ruin it", "D.objects.remove(D.objects['Hull'])")),
		done,
	)
	u.burin(0, "run", "add a hull")
	built := b.Scene(t)
	u.burin(0, "run", "--continue", "ruin it")
	u.burin(0, "undo")
	p := u.chat(120, 50)
	p.shows("add a hull", "ruin it", "Receipt: undone")
	p.send("/export 'my ship.py'")
	p.shows("Wrote 1 turn")
	p.send("/new")
	p.shows("!add the hull")
	p.send("/resume")
	p.shows("2 turns add a hull")
	p.press("Enter")
	p.shows("add the hull")

	b.Reset(t)
	b.Script(t, fmt.Sprintf("exec(open(%q).read(), {})", u.path("my ship.py")))
	b.Expect(t, "oracle()", built)
	b.Reset(t)
	u.says(0, argv("replay", "my ship.py"), "One undo step")
	b.Expect(t, "oracle()", built)
}

func TestLoginAndSwitchingModels(t *testing.T) {
	u := newUser(t, Headless(t))
	local := mock.New(t, "ollama", done, done)
	u.env = append(u.env, "BURIN_BASE_URL=", "BURIN_MODEL=", "OLLAMA_API_URL="+local.URL)
	for _, absent := range argv("LMSTUDIO", "LLAMACPP", "VLLM") {
		u.env = append(u.env, absent+"_API_URL="+local.URL+"/absent")
	}
	p := u.chat(120, 40)
	p.ready()
	p.send("/login sketchfab")
	p.shows("SKETCHFAB_API_KEY")
	p.press("Enter") // an empty key stores nothing
	p.ready()
	p.send("/login")
	p.shows("ollama (running on this machine)", "!vllm")
	p.press("Enter")
	p.shows("Which model?")
	p.press("Enter")
	p.shows("Using small")
	p.send("hello")
	p.shows("All done.", "tokens", "% cached")
	p.send("/model large")
	p.send("/effort high")
	p.shows("effort high")
	p.send("again")
	Eventually(t, "the second request is in", func() bool { return len(local.Requests()) == 2 })
	Contains(
		t,
		string(local.Latest().Raw)+u.read("settings.toml"),
		`"model":"large"`,
		`"reasoning_effort":"high"`,
		"hello",
		"provider = 'ollama'",
		"model = 'large'",
	)
}

func TestStudioCommandsNeedNoModel(t *testing.T) {
	b := Headless(t)
	b.User(
		t,
		"Quick",
		"C.scene.render.engine = 'CYCLES'; C.scene.cycles.samples = 1; C.scene.render.resolution_percentage = 2",
	)
	u := newUser(t, b)
	u.model.Pages["/assets"] = `{"oak_bark": {"name": "Oak Bark", "type": 1, "tags": ["oak"]}, "sky": {"name": "Sky"}}`
	u.env = append(u.env, "POLYHAVEN_API_URL="+strings.TrimSuffix(u.model.URL, "/v1"))
	u.write("my part.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
	p := u.chat(140, 50)
	p.ready()
	for _, step := range [][2]string{
		{"/material rusty iron", "+ material Rusty iron"}, {"/light soft camera", "Burin Camera"}, {"/rig chain @Cube ", "Cube Rig moves Cube"},
		{"/analyze materials", "Materials 100/100"}, {"/credits", "no imported assets"},
		{"/assets texture oak", "1. Oak Bark"}, {"/assets my part.obj", "+ object my part"}, {"/render 1-2 shot.png", "shot_0002.png"},
	} {
		p.send(step[0])
		p.shows(step[1])
	}
	b.Expect(t, "steps().count('|'), D.objects['Cube'].active_material.name", "(4, 'Rusty iron')")
}

func TestTheDemoBuildsAShipInABlenderOfItsOwn(t *testing.T) {
	open := Headless(t)
	u := newUser(t, open)
	u.env = append(u.env, "BURIN_BASE_URL=", "BURIN_BLENDER="+Executables(t)[0])
	p := u.chat(140, 45, "demo")
	p.shows("model-written replay")
	for _, step := range argv("The fighter is", "Here are three", "It banks from", "That ends the replay") {
		p.shows(step, "!✗")
	}
	p.shows("no model")
	p.send("/tweak ")
	p.shows("SPAN   3.5", "SWEEP  -1.1") // the tweak and the variant have outlived the revert
	p.press("Enter")
	p.shows("!Tweak Fighter")
	open.Expect(t, "names()", "Camera Cube Light")
}

func TestTheChatCarriesOnWhenBlenderComesBack(t *testing.T) {
	u := newUser(t)
	u.model.Add(calls(addHull), done, mock.Reply{Text: "Back again."})
	p := u.chat(140, 40)
	p.ready()
	p.send("add a hull")
	p.shows("All done.")
	p.ready()
	blender, _ := os.FindProcess(u.started()[0].PID)
	Must(t, blender.Kill())
	p.shows("Blender is away")
	u.burin(0, "launch")
	p.ready()
	p.send("go on")
	p.shows("Back again.", "add a hull")
	Contains(t, u.model.Latest().Last(1), "not the scene of the earlier turns")
}
