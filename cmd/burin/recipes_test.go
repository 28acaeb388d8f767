package main_test

import (
	"fmt"
	"strings"
	"testing"

	mock "burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

func TestRevisionsWorkAcrossProcessesAndCanBeExported(t *testing.T) {
	b := Headless(t)
	u := newUser(t, b)
	execute := func(arguments string) mock.Reply {
		return calls(mock.Call{Name: "execute_blender_code", Arguments: arguments})
	}
	revise := func(arguments string) mock.Reply { return calls(mock.Call{Name: "revise", Arguments: arguments}) }
	u.model.Add(
		execute(`{"name": "row", "code": "N = 4\nfor i in range(N): kit.ad('cube', 'Post', (i, 3, 0), 0.5)"}`),
		revise(`{"edits": [{"old": "kit.ad(", "new": "kit.add("}]}`),
		execute(`{"code": "D.objects['Post'].location.z = 2\nD.objects['Cube'].parent = D.objects['Post.001']"}`),
		revise(`{"edits": [{"old": "z = 2", "new": "z = 3"}]}`),
		done,
		revise(`{"name": "row", "values": {"N": 9}}`),
		done,
		revise(`{"name": "row", "values": {"N": 2}, "edits": [{"old": "0.5", "new": "0.25"}]}`),
		done,
	)
	u.burin(0, "run", "add posts")
	u.burin(0, "run", "--continue", "nine")
	u.burin(0, "undo")
	u.burin(0, "run", "--continue", "two thin ones")
	const facts = `[(o.name, o.location.z, o.dimensions.x, o.parent and o.parent.name) for o in D.objects if o.type == "MESH"], D.meshes.keys(), D.texts["row"].as_string()[:5]`
	const built = `([('Cube', 0.0, 2.0, 'Post.001'), ('Post', 3.0, 0.25, None), ('Post.001', 0.0, 0.25, None)], ` +
		`['Cube', 'Post', 'Post.001'], 'N = 2')`
	b.Expect(t, "("+facts+")", built)
	listing, _ := u.burin(0, "history", "list")
	_, rows, _ := strings.Cut(listing, "\n")
	script, _ := u.burin(0, "history", "export", strings.Fields(rows)[0], "--format", "script")
	u.write("posts.py", script)

	b.Reset(t)
	b.Script(t, fmt.Sprintf("exec(open(%q).read(), {})", u.path("posts.py")))
	b.Expect(t, "("+facts+")", built)
	b.Reset(t)
	u.burin(0, "replay", "posts.py")
	b.Expect(t, "("+facts+")", built)
	u.says(0, argv("call", "revise", `{"values": {"N": 3}}`), "Post.002")
}
