package main_test

import (
	"fmt"
	"testing"

	mock "burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

const postsRecipe = `COUNT = 3
for i in range(COUNT):
    bpy.ops.mesh.primitive_cylinder_add(radius=0.3, depth=3, location=(i - 2, -2, 0))
    C.object.name = f"Post{i}"
`

func TestPickingAVariantAndComparingInAWindow(t *testing.T) {
	b := Window(t)
	u := newUser(t, b)
	offer := calls(mock.Call{Name: "revise", Arguments: `{"name": "posts", "final": "Which do you like?", "variants": [
		{"label": "one", "values": {"COUNT": 1}}, {"values": {"COUNT": "x"}}, {"label": "five", "values": {"COUNT": 5}}]}`})
	u.model.Add(offer, offer, done)
	u.says(0, argv("call", "execute_blender_code", fmt.Sprintf(`{"name": "posts", "code": %q}`, postsRecipe)), "Post2")
	original, steps := b.Scene(t), b.Eval(t, "steps()")
	hasPosts := func(count string) {
		t.Helper()
		Eventually(t, count+" posts", func() bool { return b.Eval(t, "len(D.objects) - 3") == count })
	}
	p := u.chat(120, 36)
	p.ready()

	p.send("show me some")
	p.shows("Which do you like?", "Which variant?", "0 the original", "1 one", "3 five", "Variant 2 (")
	p.press("3")
	hasPosts("5")
	p.press("1")
	hasPosts("1")
	p.press("Escape")
	p.shows("!Which variant?")
	p.ready()
	b.Expect(t, "oracle()", original)
	b.Expect(t, "steps()", steps)

	p.send("again")
	p.shows("Which variant?")
	Contains(t, u.model.Latest().Last(1), "The user kept the original")
	p.press("1", "3", "Enter")
	p.shows("Kept variant 3, five", "+ 2 objects: Post3, Post4", "One undo step")
	p.ready()
	p.send("thanks")
	p.shows("All done.")
	Contains(t, u.model.Latest().Last(1), `The user kept variant 3, "five"`)

	b.User(t, "Move", "D.objects['Cube'].location.x = 4")
	b.User(t, "Resize", "D.objects['Cube'].scale.z = 2")
	b.Press(t, "ctrl+z")
	present, steps := b.Scene(t), b.Eval(t, "steps()")
	p.ready()
	p.send("/compare")
	p.shows("1 before the turn", "3 now")
	hasPosts("3")
	b.Press(t, "shift+d") // an edit of the past would drop every later step
	hasPosts("5")
	b.Expect(t, "oracle()", present)
	p.shows("!Before and after")
	p.ready()
	p.send("/compare")
	p.shows("1 before the turn")
	b.Script(t, "bpy.ops.ed.undo_push(message='Another add-on')")
	p.press("2")
	Eventually(t, "the scene after the turn", func() bool { return b.Eval(t, "D.objects['Cube'].location.x") == "0.0" })
	p.press("Escape")
	p.shows("!Before and after")
	p.ready()
	b.Expect(t, "oracle()", present)
	b.Expect(t, "steps()", steps)
}
