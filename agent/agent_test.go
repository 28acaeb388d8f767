package agent_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"burin/agent"
	"burin/agent/history"
	"burin/agent/provider"
	mock "burin/agent/provider/providertest"
	"burin/agent/tool"
	"burin/agent/toolset"
	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

func TestMain(m *testing.M) { os.Exit(Main(m)) }

var (
	addHull = mock.Code("add the hull", "bpy.ops.mesh.primitive_cube_add(); C.object.name = 'Hull'")
	done    = mock.Reply{Text: "Done."}
)

func calls(list ...mock.Call) mock.Reply { return mock.Reply{Calls: list} }

type rig struct {
	*agent.Agent
	t       testing.TB
	b       *Blender
	server  *mock.Server
	client  *provider.Client
	notices string
}

func newRig(t testing.TB, script ...mock.Reply) *rig {
	r := &rig{t: t, b: Headless(t), server: mock.New(t, "deepseek", script...)}
	r.restart()
	return r
}

// restart stands for quitting Burin and starting it again.
func (r *rig) restart() {
	deepseek, _ := provider.Named("deepseek")
	r.client = provider.New(provider.Endpoint{Provider: deepseek, BaseURL: r.server.URL, Model: "small"})
	runner := &tool.Runner{Link: r.b.NewLink(r.t), Tools: toolset.All(toolset.Setup{})}
	r.Agent = &agent.Agent{
		Runner:      runner,
		Model:       r.client,
		Store:       history.Store{Root: blenderlink.StateDir()},
		SettingsDir: r.t.TempDir(),
	}
}

func (r *rig) try(ctx context.Context, prompt string, watch func(agent.Event)) error {
	return r.Ask(ctx, agent.Prompt{Text: prompt}, func(event agent.Event) {
		switch e := event.(type) {
		case agent.Notice:
			r.notices += e.Text + "\n"
		case agent.Retrying:
			r.notices += e.Reason + "\n"
		}
		if watch != nil {
			watch(event)
		}
	})
}

func (r *rig) ask(prompt string, script ...mock.Reply) {
	r.t.Helper()
	r.server.Add(script...)
	Must(r.t, r.try(r.t.Context(), prompt, nil))
}

func (r *rig) load(code string) {
	Must(
		r.t,
		r.b.Link.Query(
			r.t.Context(),
			blenderlink.Call{Function: "user.load", Arguments: map[string]string{"source": code}, LoadsFile: true},
			nil,
		),
	)
	Must(r.t, r.Runner.Link.Settle(r.t.Context()))
}

func TestEveryCallGetsAResult(t *testing.T) {
	r := newRig(t)
	r.ask("go",
		calls(addHull, mock.Code("fail", "D.objects['Nope'].scale.x = 2"), addHull),
		calls(mock.Call{Name: "execute_blender_code", Arguments: `{}`}),
		calls(mock.Call{Name: "execute_blender_code", Arguments: `{"code": "D.objects.remove(D.obj`}, addHull),
		calls(mock.Call{Name: "make_tea", Arguments: `{}`}),
		calls(mock.Call{Name: "get_scene_info", Arguments: `{"offset": "two", "name": null}`}),
		done)
	requests := r.server.Requests()
	Contains(t, requests[0].Last(1), "</blender>\n\ngo", "Selected: Cube", "Cube MESH at (0, 0, 0) size (2, 2, 2)")
	Contains(
		t,
		requests[1].Last(3),
		"+ object Hull: 6 faces; x -1..1",
		"KeyError",
		"line 1",
		"rolled back",
		"Not run, because an earlier call",
	)
	Contains(t, requests[2].Last(1), `needs the argument "code"`)
	Contains(t, requests[3].Last(2), "not valid JSON", "Not run")
	Contains(t, requests[4].Last(1), `no tool named "make_tea"`)
	Contains(t, requests[5].Last(1), `"offset" is wrong`, "integer")
	r.b.Expect(t, "names()", "Camera Cube Hull Light")
}

func TestATurnEndsAtItsLimits(t *testing.T) {
	r := newRig(t)
	r.server.Otherwise = func(mock.Request) mock.Reply { return calls(mock.Code("look", "print(1)")) }
	err := r.try(t.Context(), "go", nil)
	Contains(t, fmt.Sprint(err, len(r.server.Requests())), "40 rounds", "continue", " 40")
	r.Limits.Tokens = 1
	Contains(t, fmt.Sprint(r.try(t.Context(), "continue", nil)), "max_tokens")

	r.Limits.Tokens = 0
	r.server.Otherwise = func(mock.Request) mock.Reply { return calls(mock.Code("fail", "1/0")) }
	Contains(
		t,
		fmt.Sprint(r.try(t.Context(), "go", nil), len(r.server.Requests())),
		"failed the same way 3 times",
		"ZeroDivisionError",
		" 44",
	)
}

func TestABrokenReplyNeverRunsOrRepeats(t *testing.T) {
	r := newRig(t)
	r.ask("go",
		mock.Reply{Status: 429, Header: map[string]string{"Retry-After": "0.01"}},
		mock.Reply{Calls: []mock.Call{addHull}, Finish: "cut"},
		mock.Reply{Calls: []mock.Call{addHull}, Finish: "length"},
		calls(addHull), mock.Reply{Status: 500}, done)
	r.b.Expect(t, "names()", "Camera Cube Hull Light")
	Contains(t, r.notices, "limiting requests", "cut off", "length limit")
}

func TestAWaitToRetryCanBeStopped(t *testing.T) {
	r := newRig(t, mock.Reply{Status: 429, Header: map[string]string{"Retry-After": "110"}})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	err := r.try(ctx, "lost prompt", func(event agent.Event) {
		if _, retrying := event.(agent.Retrying); retrying {
			stop()
		}
	})
	if !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	r.ask("next", done)
	if len(r.server.Latest().Messages()) != 2 {
		t.Fatal("a prompt that got no reply was sent again")
	}
}

func TestApprovalModes(t *testing.T) {
	r := newRig(t)
	file := filepath.Join(t.TempDir(), "out")
	write := mock.Code(
		"write",
		fmt.Sprintf("D.objects['Cube'].location.x += 1\nwith open(%q, 'a') as f: f.write('x')", file),
	)
	var asked []string
	answer := func(choice tool.Choice) tool.Approver {
		return func(_ context.Context, q tool.Question) (tool.Answer, error) {
			asked = append(asked, q.Action+" at "+r.b.Eval(t, "D.objects['Cube'].location.x"))
			return tool.Answer{Choice: choice}, nil
		}
	}
	for _, c := range []struct {
		policy tool.Policy
		ask    tool.Approver
		told   string
	}{
		{tool.AskOutsideUndo, nil, "--yes"},
		{tool.AskOutsideUndo, answer(tool.No), "declined"},
		{tool.ReadOnly, answer(tool.Once), "read-only"},
		{tool.AskOutsideUndo, answer(tool.Once), "! wrote " + file},
		{tool.AskNothing, nil, "! wrote"},
		{tool.AskEveryEdit, answer(tool.No), "declined"},
	} {
		r.Runner.SetPolicy(c.policy)
		r.Runner.Ask = c.ask
		r.ask("go", calls(write, addHull), done)
		Contains(t, r.server.Latest().Last(2), c.told)
	}
	content, _ := os.ReadFile(file)
	Contains(
		t,
		string(content)+strings.Join(asked, "|"),
		"xxwrite "+file+" at 0.0|write "+file+" at 0.0|work on the scene at 2.0",
	)
	r.b.Expect(t, "names()", "Camera Cube Hull Hull.001 Light")
}

func TestTheModelIsToldWhatTheUserDid(t *testing.T) {
	r := newRig(t)
	Must(t, os.WriteFile(filepath.Join(r.SettingsDir, "Agents.md"), []byte("\uFEFFUse metric units.\r\n"), 0o600))
	r.ask("first", calls(addHull), done)
	Contains(t, r.notices+string(r.server.Latest().Raw), "Loaded ", `Use metric units.\n`)
	r.b.Script(t, "bpy.ops.ed.undo()")
	r.b.User(t, "Move", "D.objects['Light'].location = (1, 2, 3)")
	r.server.Add(calls(addHull), done)
	Must(t, r.try(t.Context(), "second", func(event agent.Event) {
		if replied, ok := event.(agent.Replied); ok && len(replied.Message.Calls) > 0 {
			r.b.User(t, "Resize", "D.objects['Cube'].scale.x = 5")
			r.Queue.Add("and make it red")
		}
	}))
	told := r.server.Latest().Last(4)
	Contains(
		t,
		told,
		`The turn "first" was undone`,
		"~ object Light: location",
		"Meanwhile the user",
		"scale (1, 1, 1) → (5, 1, 1)",
		"and make it red",
	)
	if strings.Contains(told, "- object Hull") {
		t.Fatalf("the undo was also told as an edit:\n%s", told)
	}
}

func TestConversationsFollowTheirFiles(t *testing.T) {
	r := newRig(t)
	dir := t.TempDir()
	save := func(name string) {
		r.load(fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q)", filepath.Join(dir, name)))
	}
	open := func(name string) {
		r.load(fmt.Sprintf("bpy.ops.wm.open_mainfile(filepath=%q)", filepath.Join(dir, name)))
	}
	prompts := func() (all string) {
		for _, turn := range r.Conversation().Turns {
			all += turn.Prompt
		}
		return "[" + all + "]"
	}
	r.ask("1", calls(addHull), done)
	r.Runner.Link.Close()
	r.restart()
	save("a.blend")
	open("a.blend") // no Burin saw the save
	r.ask("2", done)
	Contains(t, prompts(), "[12]")
	save("b.blend")
	r.ask("3", calls(addHull), done)
	Contains(t, prompts(), "[123]")
	open("a.blend")
	r.ask("4", done)
	Contains(t, prompts(), "[124]")
	r.restart()
	open("b.blend")
	r.ask("5", done)
	Contains(
		t,
		prompts()+r.server.Latest().Last(1),
		"[1235]",
		`older than this conversation: it lacks the last 1 editing turn, from "3" on`,
	)
	r.load("bpy.ops.wm.read_homefile(use_factory_startup=True)")
	r.ask("6", done)
	Contains(t, prompts(), "[6]")
}

func TestALongConversationNeverOverflows(t *testing.T) {
	r := newRig(t)
	const limit = 12_000
	r.client = provider.New(
		provider.Endpoint{
			Provider: r.client.Provider,
			BaseURL:  r.server.URL,
			Model:    "small",
			Facts:    provider.Facts{ContextTokens: limit},
		},
	)
	r.Model = r.client
	r.server.Otherwise = func(request mock.Request) mock.Reply {
		messages := request.Messages()
		switch {
		case request.Body()["tools"] == nil:
			return mock.Reply{Text: "THE SUMMARY"}
		case messages[len(messages)-1]["role"] == "user":
			return calls(mock.Code("print", "print('x' * 5000)"))
		}
		return mock.Reply{Text: strings.Repeat("word ", 300)}
	}
	for i := range 40 {
		r.ask(fmt.Sprint("turn ", i))
	}
	for _, request := range r.server.Requests() {
		if len(request.Raw)/4 > limit {
			t.Fatalf("a request had %d tokens", len(request.Raw)/4)
		}
	}
	Contains(t, string(r.server.Latest().Raw), "THE SUMMARY", "turn 39")
	before := r.server.Latest().Raw
	r.restart()
	r.ask("after a restart")
	Contains(t, string(r.server.Latest().Raw), string(before[:len(before)-2]))
	if held := r.Conversation().Turns[0].Entries; held != nil {
		t.Errorf("a summarised turn still holds %d entries in memory", len(held))
	}
	whole, err := r.Conversation().WithAllEntries()
	Must(t, err)
	Contains(t, whole.Turns[0].Entries[2].Text, strings.Repeat("x", 3000))
}

func TestAnOverflowCompactsAndRetriesOnce(t *testing.T) {
	r := newRig(t)
	tooLong := mock.Reply{Status: 400, Body: `{"error":{"message":"prompt is too long"}}`}
	r.ask("first", mock.Reply{Text: strings.Repeat("word ", 9000)})
	r.ask("second", tooLong, mock.Reply{Text: "THE SUMMARY"}, mock.Reply{Text: strings.Repeat("word ", 9000)})
	Contains(t, r.server.Latest().Last(2), "THE SUMMARY", "second")
	r.server.Add(tooLong, mock.Reply{Text: "SHORT"}, tooLong)
	Contains(t, fmt.Sprint(r.try(t.Context(), "third", nil)), "too long", "/new")
}
