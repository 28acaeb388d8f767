package addon_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

const (
	revertParts = 3
	// Each part is found by a mark, since its name changes.
	revertScene = `
D.batch_remove([m for m in D.materials if m.name != 'Material'])
for i in range(%d):
    o = D.objects.new(f'Part{i}', D.meshes['Cube'].copy()); o['mark'] = i; o.data.name = f'Part{i}'
    o.data.materials[0] = D.materials['Material'].copy(); C.scene.collection.objects.link(o)
    o.data.use_fake_user = True`
	deleting = "existence"
)

// Edits of a part o, by the aspect that they change. Edits of different aspects do not depend on each other.
var revertEdits = map[string]string{
	"place":    "o.location.x = n",
	"name":     "o.name = f'Renamed{n}'",
	"mesh":     "o.data.vertices[0].co.z = n; o.data.update()",
	"modifier": "(o.modifiers.get('A') or o.modifiers.new('A', 'ARRAY')).count = n",
	"custom":   "o['x_n'] = n",
	"material": "o.data.materials[0].node_tree.nodes['Principled BSDF'].inputs['Roughness'].default_value = n / 100",
	"addition": "C.scene.collection.objects.link(D.objects.new(f'New{n}', D.meshes.new(f'New{n}')))",
	deleting:   "D.objects.remove(o)",
}

// partEdit is one edit of a random history.
type partEdit struct {
	part, number int
	aspect       string
	byUser       bool
}

func (e partEdit) code() string {
	const pick = "n = %d; o = next(o for o in D.objects if o.get('mark') == %d)\n%s"
	return fmt.Sprintf(pick, e.number, e.part, revertEdits[e.aspect])
}

// dependsOn reports whether taking the earlier edit back would overwrite this one.
func (e partEdit) dependsOn(earlier partEdit) bool {
	if e.part != earlier.part || earlier.aspect == "addition" {
		return false
	}
	// The mesh and the material outlive their object.
	outlives := earlier.aspect == "mesh" || earlier.aspect == "material"
	return e.aspect == earlier.aspect || (e.aspect == deleting && !outlives)
}

func drawHistory(t *rapid.T) (history []partEdit) {
	aspects := []string{"place", "name", "mesh", "modifier", "custom", "material", "addition", deleting}
	parts := []int{0, 1, 2}
	for number := range rapid.IntRange(3, 7).Draw(t, "edits") {
		edit := partEdit{
			part:   rapid.SampledFrom(parts).Draw(t, "part"),
			number: number + 3,
			aspect: rapid.SampledFrom(aspects).Draw(t, "aspect"),
			byUser: number > 0 && rapid.Bool().Draw(t, "by the user"),
		}
		history = append(history, edit)
		if edit.aspect == deleting {
			parts = slices.DeleteFunc(slices.Clone(parts), func(part int) bool { return part == edit.part })
		}
		if len(parts) == 0 {
			break
		}
	}
	return history
}

func TestRandomRevertsEqualNeverHavingRunTheTurn(t *testing.T) {
	seedRandomTests(t)
	file := t.TempDir() + "/random.blend"
	Each(t, func(t *testing.T, b *Blender) {
		start := func(t *rapid.T) {
			b.Reset(t)
			b.User(t, "Start", fmt.Sprintf(revertScene, revertParts))
		}
		rapid.Check(t, func(t *rapid.T) {
			history := drawHistory(t)
			turns := slices.DeleteFunc(slices.Clone(history), func(e partEdit) bool { return e.byUser })
			number := rapid.IntRange(1, len(turns)).Draw(t, "reverted")
			chosen := turns[len(turns)-number]

			start(t)
			for _, edit := range history {
				if edit != chosen {
					b.Script(t, edit.code())
				}
			}
			want := b.Scene(t)

			start(t)
			for _, edit := range history {
				if edit.byUser {
					b.User(t, "User", edit.code())
				} else {
					play(t, b, edit.code())
				}
			}
			if rapid.Bool().Draw(t, "reopened") {
				saveAndReopen(t, b, file)
			}
			later := history[slices.Index(history, chosen)+1:]
			if slices.ContainsFunc(later, func(e partEdit) bool { return e.dependsOn(chosen) }) {
				want = b.Scene(t)
				outcome, receipt := tryRevert(t, b, number, false)
				if outcome.Status != blenderlink.Failed || len(outcome.Error.Conflicts) == 0 || receipt.Steps > 0 {
					t.Fatalf("want a conflict and no step, got %s, %+v, %+v", outcome.Status, outcome.Error, receipt)
				}
			} else {
				Equal(t, revert(t, b, number).Steps, 1)
			}
			b.Expect(t, "oracle()", want)
		})
	})
}
