package addon_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

// In each edit, o is an existing mesh object and n a number that no other edit uses.
var randomEdits = []string{
	"o.location.x = n / 7",
	"o.rotation_euler.z = n / 5; o.scale.y = 1 + n / 100",
	"bpy.ops.mesh.primitive_cube_add(location=(n, 0, 0)); C.object.name = C.object.data.name = f'Box{n}'",
	"if len(meshes) > 1 and not o.children: D.objects.remove(o)",
	"o.data.vertices[0].co.z = n / 3",
	"o.data.vertices.foreach_set('co', [(n + i) % 7 + n / 50 for i in range(3 * len(o.data.vertices))]); o.data.update()",
	"m = o.modifiers.get('A') or o.modifiers.new('A', 'ARRAY'); m.count = 2 + m.count % 3",
	"o['x_n'] = n",
	"m = D.materials.new(f'M{n}'); m.use_nodes = True; o.data.materials.append(m)",
	"ms = [m for m in D.materials if m.node_tree]; ms[n % len(ms)].node_tree.nodes['Principled BSDF'].inputs['Roughness'].default_value = n / 1000",
	"C.scene.world.node_tree.nodes['Background'].inputs[1].default_value = n + 1",
	"o.location.z = n; o.keyframe_insert('location', frame=1)",
	"D.objects['Rig'].pose.bones[0].location.y = n / 9",
	"D.objects['Camera'].parent = o; D.objects['Camera']['x_n'] = n",
	"c = D.collections.new(f'C{n}'); C.scene.collection.children.link(c); c.objects.link(o)",
	"D.texts.new(f'T{n}').write('x')",
	"C.scene.render.resolution_x = 100 + n",
}

// world is the oracle's model of Blender: the scene at each undo step, and who made the step.
type world struct {
	b       *Blender
	scenes  []string
	authors []string
	active  int
	edits   int
}

func (w *world) edit(t *rapid.T) string {
	w.edits++
	const pick = "n = %d; meshes = [o for o in D.objects if o.type == 'MESH']; o = meshes[%d %% len(meshes)]\n%s\n"
	return fmt.Sprintf(pick, w.edits, rapid.IntRange(0, 5).Draw(t, "object"),
		rapid.SampledFrom(randomEdits).Draw(t, "edit"))
}

func (w *world) step(t *rapid.T, author string) {
	if author == "user" || w.authors[w.active] != author {
		w.active++
	}
	w.scenes = append(w.scenes[:w.active], w.b.Scene(t))
	w.authors = append(w.authors[:w.active], author)
}

func (w *world) userEdit(t *rapid.T) {
	w.b.User(t, "User", w.edit(t))
	w.step(t, "user")
}

func (w *world) turn(t *rapid.T) {
	u := begin(t, w.b.Link, "random")
	for range rapid.IntRange(1, 4).Draw(t, "calls") {
		before, code := w.scenes[w.active], w.edit(t)
		switch rapid.SampledFrom([]string{"ok", "ok", "ok", "fail", "stop", "user"}).Draw(t, "call") {
		case "ok":
			receipt := u.run(code).Receipt
			Equal(t, namesIn(receipt), oracleDiff(t, before, w.b.Scene(t)))
			if !receipt.Empty() {
				w.step(t, u.ID)
			}
			continue
		case "user":
			w.userEdit(t)
			continue
		case "fail":
			u.expect(code+"o = None; D.objects['Light'].location.x = -n\n1/0", blenderlink.Failed)
		case "stop":
			call := blenderlink.Call{Code: code + "D.objects['Light'].location.x = -n\nwhile True: pass", Seconds: 0.02}
			if outcome := u.try(call); outcome.Status != blenderlink.Timeout {
				t.Fatalf("%s: %+v", outcome.Status, outcome.Error)
			}
		}
		w.b.Expect(t, "oracle()", before)
		// A rollback ends the redo history, unless the stop came before the first write.
		if w.b.Eval(t, "bpy.ops.ed.redo.poll()") == "False" {
			w.scenes, w.authors = w.scenes[:w.active+1], w.authors[:w.active+1]
		}
	}
	u.end()
}

func (w *world) press(t *rapid.T, code string, direction int) {
	if next := w.active + direction; next < 0 || next >= len(w.scenes) {
		t.Skip()
	}
	w.b.Script(t, code)
	w.active += direction
}

func (w *world) undoTurn(t *rapid.T) {
	last := w.active
	for last > 0 && w.authors[last] == "user" {
		last--
	}
	if last == 0 {
		t.Skip()
	}
	first := slices.Index(w.authors, w.authors[last])
	mixed := slices.Contains(w.authors[first:w.active+1], "user")
	_, err := w.b.Link.Undo(t.Context(), 1, false)
	if _, refused := blenderlink.Refused(err, blenderlink.OthersEdits); refused != mixed {
		t.Fatalf("the user's edits are in the way: %v, but got: %v", mixed, err)
	}
	if mixed {
		_, err = w.b.Link.Undo(t.Context(), 1, true)
	}
	Must(t, err)
	w.active = first - 1
}

func namesIn(r *blenderlink.Receipt) string {
	if r == nil {
		return ""
	}
	var names []string
	for i, entries := range [][]blenderlink.Entry{r.Added, r.Removed, r.Changed} {
		for _, entry := range entries {
			names = append(names, fmt.Sprintf("%c%s %s", "+-~"[i], entry.Type, entry.Name))
		}
	}
	return strings.Join(slices.Sorted(slices.Values(names)), "; ")
}

func oracleDiff(t *rapid.T, before, after string) string {
	var old, now map[string]json.RawMessage
	Must(t, json.Unmarshal([]byte(before), &old))
	Must(t, json.Unmarshal([]byte(after), &now))
	all := maps.Clone(old)
	maps.Copy(all, now)
	delete(all, "evaluated")
	var names []string
	for name := range all {
		switch {
		case old[name] == nil:
			names = append(names, "+"+name)
		case now[name] == nil:
			names = append(names, "-"+name)
		case string(old[name]) != string(now[name]):
			names = append(names, "~"+name)
		}
	}
	return strings.Join(slices.Sorted(slices.Values(names)), "; ")
}

// seedRandomTests makes a run repeatable and short, unless the command line gives a seed.
func seedRandomTests(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		Must(t, flag.Set("rapid.seed", "7"))
		Must(t, flag.Set("rapid.checks", "12"))
	}
	Must(t, flag.Set("rapid.nofailfile", "true"))
}

func TestRandomTurnsAgainstAnOracle(t *testing.T) {
	seedRandomTests(t)
	Each(t, func(t *testing.T, b *Blender) {
		rapid.Check(t, func(t *rapid.T) {
			b.Reset(t)
			// Past this size the ledger relies on events and scans instead of rereading everything.
			filler := rapid.SampledFrom([]int{0, 130}).Draw(t, "filler")
			b.User(t, "Start", fmt.Sprintf(
				"C.preferences.edit.undo_steps = 256\nbpy.ops.object.armature_add(); C.object.name = 'Rig'\nfor i in range(%d): D.lattices.new('L')",
				filler,
			))
			w := &world{b: b, scenes: []string{b.Scene(t)}, authors: []string{"user"}}
			t.Repeat(map[string]func(*rapid.T){
				"turn": w.turn, "another turn": w.turn, "user": w.userEdit, "undo turn": w.undoTurn,
				"ctrl+z":       func(t *rapid.T) { w.press(t, ctrlZ, -1) },
				"ctrl+shift+z": func(t *rapid.T) { w.press(t, ctrlShiftZ, 1) },
				"":             func(t *rapid.T) { b.Expect(t, "oracle()", w.scenes[w.active]) },
			})
		})
	})
}
