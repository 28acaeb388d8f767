package main_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	mock "burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

func TestCallPrintsTheContractsObject(t *testing.T) {
	b := Headless(t)
	u := newUser(t, b)
	u.stdin = "\uFEFF" + mock.Code("test", "D.objects['Cube'].location.x = 1").Arguments + "\r\n"
	u.says(
		0,
		argv("call", "execute_blender_code", "-"),
		`"ok":true`,
		`"images":[]`,
		`"added":[]`,
		`"outside":[]`,
		`"changed":[{"type":"Object","name":"Cube","what":["location"]`,
	)
	u.says(0, code("pass"), "Nothing changed")
	u.says(1, code("1/0"), `"ok":false`, "ZeroDivisionError", `"removed":[]`)
	u.says(1, argv("call", "nonsense"), `"ok":false`, "get_scene_info")
	u.says(1, code("open('out', 'w')"), `"ok":false`, "--yes")
	u.says(0, code(fmt.Sprintf("open(%q, 'w').close()", u.path("out")), "--yes"), `"outside":[{"kind":"write"`)

	b.User(t, "Resize", "D.objects['Light'].scale.x = 2")
	u.says(1, argv("undo"), "Resize", "--force")
	u.says(0, argv("undo", "--force"), `Undid "test"`)
	u.says(1, argv("undo"), "no turn to undo")
	u.says(0, argv("redo"), "Redid")
	b.Expect(t, "D.objects['Cube'].location.x, D.objects['Light'].scale.x", "(1.0, 2.0)")
	u.says(0, argv("stats"), "execute_blender_code  5")
}

func TestMistakesGetOneLineWithTheRemedy(t *testing.T) {
	u := newUser(t)
	closed := mock.New(t, "")
	for _, c := range []struct {
		code      int
		env, want string
		args      []string
	}{
		{1, "", "burin launch", argv("run", "hi")},
		{1, "BURIN_BASE_URL=", "burin login", argv("run", "hi")},
		{1, "BURIN_MODEL=", "BURIN_MODEL", argv("run", "hi")},
		{1, "BURIN_BASE_URL=localhost", "must be a URL", argv("run", "hi")},
		{1, "BURIN_BLENDER=/no/blender", "BURIN_BLENDER", argv("launch")},
		{1, "", "missing.blend", argv("launch", "missing.blend")},
		{1, "", "not Burin's add-on", argv("undo", "--connect", strings.TrimSuffix(strings.TrimPrefix(closed.URL, "http://"), "/v1"))},
		{2, "", "--help", argv("run")},
		{2, "", "neither a command nor a file", argv("unod")},
		{2, "", "unknown flag", argv("undo", "--hard")},
		{2, "", "needs a terminal", nil},
	} {
		with := *u
		with.env = append(append([]string{}, u.env...), c.env)
		_, stderr := with.burin(c.code, c.args...)
		if strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, c.want) {
			t.Errorf("%v: %q lacks %q, or is not one line", c.args, stderr, c.want)
		}
	}
}

func TestRunSplitsAnswerFromProgress(t *testing.T) {
	u := newUser(t, Headless(t))
	evil := "\x1b]0;title\a\u009b31m"
	u.model.Add(
		mock.Reply{Text: "On it.", Calls: []mock.Call{addHull, mock.Code(evil, "raise Exception('\\x1b[2J')")}},
		mock.Reply{Text: "Done" + evil},
	)
	stdout, stderr := u.burin(0, "run", "add a hull")
	Contains(
		t,
		"<"+stdout+stderr,
		"<Done]0;title31m\n",
		"On it.",
		"ok       add the hull",
		"+ object Hull",
		"One undo step",
	)

	u.model.Add(mock.Reply{Reasoning: "Hm.", Calls: []mock.Call{addHull}}, mock.Reply{Text: evil})
	events, _ := u.burin(0, "run", "--json", "again")
	var types []string
	for line := range strings.Lines(events) {
		var event struct{ Type string }
		Must(t, json.Unmarshal([]byte(line), &event))
		types = append(types, event.Type)
	}
	Contains(t, strings.Join(types, " "), "start reasoning reply call result text text reply end")
	if strings.ContainsAny(stdout+stderr+events, "\x1b\a\u009b") {
		t.Fatal("an escape sequence got through")
	}
	list, _ := u.burin(0, "history")
	id := strings.Fields(strings.Split(list, "\n")[2])[0]
	u.says(0, argv("history", "export", id), "> add a hull", "```python", "+ object Hull")
	u.burin(0, "history", "delete", id)
	u.says(1, argv("history", "show", id), "no conversation")
}

func TestStopReachesAnotherProcess(t *testing.T) {
	b := Headless(t)
	u := newUser(t, b)
	u.says(0, argv("stop"), "No turn is running")
	for _, stop := range []func(*os.Process){
		func(*os.Process) { u.says(0, argv("stop"), "Stopped") },
		func(p *os.Process) { Must(t, p.Signal(os.Interrupt)) },
	} {
		cmd := u.command(
			code(
				fmt.Sprintf(
					"D.objects['Cube'].name = 'Half'\nopen(%q, 'w').close()\nwhile True: pass",
					u.path("running"),
				),
				"--yes",
			)...)
		Must(t, cmd.Start())
		Eventually(t, "the script runs", func() bool { return os.Remove(u.path("running")) == nil })
		stop(cmd.Process)
		Contains(t, fmt.Sprint(cmd.Wait()), "130")
		b.Expect(t, "names()", "Camera Cube Light")
	}
}

func TestKeysStayWhereTheyBelong(t *testing.T) {
	u := newUser(t)
	deepseek := mock.New(
		t,
		"deepseek",
		calls(
			mock.Code(
				"leak",
				"import os; print(os.environ, 'sk-' + 'deepseek-secret')\nD.objects['Cube']['k'] = 'sk-open' + 'ai-secret'",
			),
		),
		done,
	)
	u.env = append(u.env, "OPENAI_API_KEY=sk-openai-secret", "DEEPSEEK_API_URL="+deepseek.URL, "DEEPSEEK_MODEL=large")
	u.says(0, argv("launch"), "Started", "headless")
	u.model.Add(done)
	u.burin(0, "run", "hi")
	if header := u.model.Latest().Header.Get("Authorization"); header != "" {
		t.Fatal("the base URL was sent " + header)
	}

	u.env, u.stdin = append(u.env, "BURIN_BASE_URL=", "BURIN_MODEL="), "sk-deepseek-secret\nlarge\n"
	u.says(0, argv("login", "deepseek"), "only you can read")
	stdout, stderr := u.burin(0, "run", "--json", "leak")
	Contains(
		t,
		deepseek.Latest().Header.Get("Authorization")+deepseek.Latest().Last(1),
		"Bearer sk-deepseek-secret",
		"[key]",
		"BURIN_HOME",
	)
	everything := stdout + stderr + string(deepseek.Latest().Raw)
	Must(t, filepath.WalkDir(u.home, func(path string, entry fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); entry.Name() != "keys.json" {
			everything += string(data)
		} else if info, _ := entry.Info(); info.Mode().Perm() != 0o600 {
			t.Errorf("the key file has mode %v", info.Mode())
		}
		return nil
	}))
	if strings.Contains(everything, "sk-deepseek-secret") || strings.Contains(everything, "sk-openai-secret") ||
		strings.Contains(everything, "OPENAI_API_KEY") {
		t.Fatal("a key leaked")
	}
}
