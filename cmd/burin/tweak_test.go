package main_test

import (
	"encoding/json"
	"strings"
	"testing"

	. "burin/blenderlink/blendertest"
)

const rowOfPosts = `COUNT = 3  # 0..40
HEIGHT = 1.0  # 0.5..4 step 0.5
for i in range(COUNT):
    post = D.objects.new(f"Post {i}", None)
    post.location = 6 / COUNT * i, 0, HEIGHT
    C.scene.collection.objects.link(post)
1 / COUNT
`

const countPosts = "sum(o.name.startswith('Post') for o in D.objects)"

func (u *user) buildPosts() {
	arguments, _ := json.Marshal(map[string]string{"name": "Posts", "code": rowOfPosts})
	u.burin(0, "call", "execute_blender_code", string(arguments))
}

func awaitValue(t *testing.T, b *Blender, expression, want string) {
	t.Helper()
	Eventually(t, expression+" is "+want, func() bool { return b.Eval(t, expression) == want })
}

func TestTweakingIsOneStepThatEscPutsBack(t *testing.T) {
	b := Headless(t)
	u := newUser(t, b)
	u.model.Add(done)
	u.buildPosts()
	before := b.Scene(t)
	p := u.chat(100, 36)
	p.ready()
	p.send("/tweak fence")
	p.shows(`there is no recipe "fence"`, `"Posts"`)

	p.send("/tweak")
	p.shows("Tweak Posts", "COUNT   3  0..40")
	p.press("Right", "Right")
	awaitValue(t, b, countPosts, "5")
	p.press("0", "Enter")
	p.shows("Line 7: ZeroDivisionError")
	p.press("m", "a", "n", "y", "Enter")
	p.shows("COUNT takes a number", "COUNT   5")
	p.press("Escape")
	p.shows("Receipt: undone", "!Tweak Posts")
	b.Expect(t, "oracle()", before)

	p.send("/tweak posts")
	p.shows("Tweak Posts")
	p.press(append(strings.Fields(strings.Repeat("Right ", 30)), "Down", "Right", "Enter")...)
	p.shows("!Tweak Posts", "+ 30 objects")
	b.Expect(t, countPosts+", D.objects['Post 0'].location.z, steps().count('/tweak')", "(33, 1.5, 1)")
	p.send("what now?")
	p.shows("All done.")
	Contains(t, u.model.Latest().Last(1), `The user ran "/tweak Posts"`, "COUNT=33")

	// With the user's own work in between, Esc cannot be an undo.
	p.ready()
	p.send("/tweak")
	p.shows("Tweak Posts")
	p.press("Left")
	awaitValue(t, b, countPosts, "32")
	b.User(t, "Move", "D.objects['Cube'].location.y = 7")
	p.press("Escape")
	awaitValue(t, b, countPosts+", D.objects['Cube'].location.y", "(33, 7.0)")
}

func TestEditingACallsCodeRevisesIt(t *testing.T) {
	b := Headless(t)
	u := newUser(t, b)
	u.env = append(u.env, "EDITOR=sed -i -e s/Oak/Pine/ -e s/Elm/Oak/ -e 's/6 /9 /'")
	u.buildPosts()
	p := u.chat(100, 40)
	p.ready()
	p.send("/py D.materials.new('Ash')")
	p.shows("+ material Ash")
	p.send("/py D.materials.new('Elm')")
	p.shows("+ material Elm")
	const materials = "sorted(m.name for m in D.materials if m.name in 'Ash Elm Oak Pine')"
	for _, want := range []string{"['Ash', 'Oak']", "['Ash', 'Pine']"} {
		p.ready()
		p.send("/edit")
		awaitValue(t, b, materials, want)
	}
	p.ready()
	p.send("/edit")
	p.shows("The code is unchanged")
	p.send("/edit posts")
	awaitValue(t, b, "D.objects['Post 1'].location.x, "+countPosts, "(3.0, 3)")

	p.ready()
	p.press(append(append(argv("Tab"), strings.Fields(strings.Repeat("Up ", 20))...), "Down", "Down", "e")...)
	p.shows("only a recipe or the latest script")
}
