package addon_test

import (
	"fmt"
	"strings"
	"testing"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

const ringRecipe = `SIDES = 6  # 3..24
RADIUS = 1.0
WOOD = "oak"  # oak|pine
TINT = "#ff0000"
AT = (0, 0, 1)
assert SIDES != 13, "unlucky"
bpy.ops.mesh.primitive_circle_add(vertices=SIDES, radius=RADIUS, location=AT)
C.object.name = "Ring"
`

const (
	tweaks    = "runtime('panel.recipe_panel')._tweaks"
	ringSides = "len(D.objects['Ring'].data.vertices)"
)

// setField sets a field as a drag does, and waits for the rebuild.
func setField(t *testing.T, b *Blender, name, value string) {
	t.Helper()
	field := fmt.Sprintf("%s.fields.property_name(('Ring', %q))", tweaks, name)
	b.Script(t, tweaks+".read()") // as drawing the panel does
	Eventually(t, "the field exists", func() bool { return b.Eval(t, field) != "None" })
	b.Script(t, fmt.Sprintf("setattr(C.window_manager, %s, %s)", field, value))
	awaitRebuild(t, b)
}

func awaitRebuild(t *testing.T, b *Blender) {
	t.Helper()
	Eventually(t, "nothing waits to be built", func() bool { return b.Eval(t, tweaks+"._wanted") == "{}" })
}

func TestTheSidebarRebuildsARecipe(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		u := begin(t, b.Link, "build")
		outcome, err := u.Send(blenderlink.Revision{Name: "Ring", Code: ringRecipe}.Call())[0].Wait()
		Must(t, err)
		Must(t, outcome.Decode(nil))
		u.end()

		for _, sides := range []string{"7", "13", "9"} {
			setField(t, b, "SIDES", sides)
			b.Expect(
				t,
				"'unlucky' in str("+tweaks+".problem)",
				map[bool]string{true: "True", false: "False"}[sides == "13"],
			)
		}
		b.Expect(t, ringSides, "9")
		Equal(t, steps(t, b), "build | *Ring: SIDES")

		setField(t, b, "RADIUS", "0.3")
		setField(t, b, "WOOD", "'1'")
		setField(t, b, "TINT", "(0, 1, 0)")
		setField(t, b, "AT", "(0.1, 0, 1)")
		Contains(t, b.Eval(t, "D.texts['Ring'].as_string()"), "RADIUS = 0.3\n", `"pine"  #`, "#00ff00", "(0.1, 0, 1)")
		b.Expect(t, "[key for key in C.window_manager.keys() if 'burin' in key]", "[]")
		told, err := begin(t, b.Link, "next").ChangesByOthers()
		Must(t, err)
		Contains(t, brief(told), "Ring")

		b.User(t, "Sculpt", "D.objects['Ring'].data.vertices[0].co.z = 5")
		setField(t, b, "SIDES", "4")
		b.Expect(t, ringSides+", "+tweaks+".problem.is_conflict", "(9, True)")
		b.Script(t, "bpy.ops.burin.overwrite()")
		awaitRebuild(t, b)
		b.Expect(t, ringSides, "4")

		// Code that this Burin has never run is a stranger's. The folder makes it new to every run of this test.
		strange := strings.Replace(ringRecipe, "unlucky", t.TempDir(), 1)
		b.User(t, "Paste", fmt.Sprintf("D.texts['Ring'].from_string(%q)", strange))
		setField(t, b, "SIDES", "5")
		b.Expect(t, ringSides, "4")
		b.Script(t, "bpy.ops.burin.allow_recipe(recipe='Ring')")
		setField(t, b, "SIDES", "5")
		b.Expect(t, ringSides, "5")
	})
}
