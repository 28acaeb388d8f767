package addon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

const (
	addHull = `hull = D.objects.new('Hull', D.meshes['Cube'].copy()); hull.data.name = 'Hull'
C.scene.collection.objects.link(hull); hull.modifiers.new('Bevel', 'BEVEL').width = 0.25`
	dentHull   = "D.meshes['Hull'].vertices[0].co.z = 5"
	deleteHull = "D.objects.remove(D.objects['Hull']); D.meshes.remove(D.meshes['Hull'])"
)

// tryRevert reverts the Nth latest editing turn, as a turn of its own.
func tryRevert(t contextTest, b *Blender, number int, force bool) (blenderlink.Outcome, *blenderlink.Receipt) {
	t.Helper()
	turns, err := b.Link.EditingTurns(t.Context())
	Must(t, err)
	if len(turns) < number {
		t.Fatalf("the journal has only these turns: %+v", turns)
	}
	u := begin(t, b.Link, "revert")
	arguments := map[string]string{"turn": turns[number-1].ID}
	outcome := u.try(blenderlink.Call{Action: "revert", Arguments: arguments, Force: force})
	return outcome, u.end()
}

func revert(t contextTest, b *Blender, number int) *blenderlink.Receipt {
	t.Helper()
	outcome, receipt := tryRevert(t, b, number, false)
	if outcome.Status != blenderlink.OK {
		t.Fatalf("the revert ended as %s: %+v", outcome.Status, outcome.Error)
	}
	return receipt
}

func saveAndReopen(t contextTest, b *Blender, file string) {
	t.Helper()
	b.Script(t, fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q)", file))
	reopen(t, b, file)
}

func reopen(t contextTest, b *Blender, file string) {
	t.Helper()
	source := map[string]string{"source": fmt.Sprintf("bpy.ops.wm.open_mainfile(filepath=%q)", file)}
	Must(t, b.Link.Query(t.Context(), blenderlink.Call{Function: "user.load", Arguments: source, LoadsFile: true}, nil))
}

func TestRevertBringsBackWhatNoCheckpointHolds(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		play(t, b, addHull)
		b.User(t, "Model", "D.meshes['Hull'].vertices[1].co.x = 3; D.meshes['Hull'].update()")
		play(t, b, moveCube)
		undented := b.Scene(t)
		play(t, b, dentHull)
		play(t, b, "D.objects['Hull'].location.y = 4")
		moved := b.Scene(t)
		play(t, b, deleteHull)
		deleted := b.Scene(t)

		receipt := revert(t, b, 1)
		Equal(t, brief(receipt), "+Object Hull; +Mesh Hull")
		Equal(t, receipt.Steps, 1)
		b.Expect(t, "oracle()", moved)
		_, err := b.Link.Undo(t.Context(), 1, false)
		Must(t, err)
		b.Expect(t, "oracle()", deleted)

		revert(t, b, 1) // an undone turn has no number
		revert(t, b, 4)
		b.Expect(t, "D.objects['Hull'].location.y, D.meshes['Hull'].vertices[0].co.z", "(4.0, 1.0)")
		revert(t, b, 4)
		b.Expect(t, "oracle()", undented)
	})
}

func TestRevertOutlastsRenamesAndReopening(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		file := filepath.Join(t.TempDir(), "my ship.blend")
		play(t, b, addHull)
		play(t, b, dentHull+"; D.objects['Hull'].scale.x = 2")
		b.User(t, "Rename", `D.objects['Hull'].name = D.meshes['Hull'].name = 'Boat'
D.objects['Cube'].name = D.meshes['Cube'].name = 'Hull'`)
		saveAndReopen(t, b, file)
		play(t, b, "D.objects['Boat'].location.x = 9")
		saveAndReopen(t, b, file)
		play(t, b, "D.objects['Light'].location.x = 9") // never saved, so gone from the journal too
		moved := filepath.Join(t.TempDir(), "moved.blend")
		Must(t, os.Rename(file, moved))
		file = moved
		reopen(t, b, file)
		b.User(t, "Rename", "D.objects['Boat'].name = 'Ship'")

		revert(t, b, 2)
		const ship = "[(o.location.x, o.scale.x, o.data.name, o.data.vertices[0].co.z) for o in [D.objects['Ship']]]"
		b.Expect(t, ship, "[(9.0, 1.0, 'Boat', 1.0)]")
		saveAndReopen(t, b, file)
		turns, err := b.Link.EditingTurns(t.Context())
		Must(t, err)
		Equal(t, len(turns), 4)
		Equal(t, turns[2].Reverted, true)

		revert(t, b, 1)
		b.Expect(t, ship, "[(9.0, 2.0, 'Boat', 5.0)]")
		Must(t, b.Link.Settle(t.Context()))
		Equal(t, b.Link.Status().Reverted[turns[2].ID], false)
	})
}

func TestRevertWithoutTheOldStateSaysSoAndChangesNothing(t *testing.T) {
	b := Headless(t)
	play(t, b, addHull)
	play(t, b, moveCube+"\n"+dentHull)
	before := b.Scene(t)
	remove := func(pattern string) {
		_, err := b.Link.EditingTurns(t.Context()) // the journal is on disk after this
		Must(t, err)
		paths, _ := filepath.Glob(filepath.Join(blenderlink.StateDir(), "checkpoints", "journal", pattern))
		for _, path := range paths {
			info, err := os.Stat(path)
			Must(t, err)
			Equal(t, info.Mode().Perm(), 0o600)
			Must(t, os.WriteFile(path, []byte("damaged"), 0o600))
		}
	}
	for _, pattern := range []string{"*.blend", "turn-*"} {
		remove(pattern)
		outcome, receipt := tryRevert(t, b, 1, true)
		Equal(t, outcome.Status, blenderlink.Failed)
		Contains(t, outcome.Error.Error(), "not available")
		Equal(t, receipt.Steps, 0)
		b.Expect(t, "oracle()", before)
	}
}

func BenchmarkRevertAmong10000Objects(b *testing.B) {
	edits := map[string]string{
		"move":   "D.objects['Tree.%05d'].location.z = 3",
		"mesh":   "D.objects['Tree.%05d'].data.vertices[0].co.z = 3",
		"delete": "D.objects.remove(D.objects['Tree.%05d'])",
	}
	blender := Headless(b)
	blender.User(b, "Fill", Crowd(10000))
	take := blenderlink.Call{Function: "copies.checkpoints.take", Arguments: map[string]string{"prompt": "bench"}}
	Must(b, blender.Link.Query(b.Context(), take, nil))
	tree := 0
	for name, edit := range edits {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				tree++
				play(b, blender, fmt.Sprintf(edit, tree))
				play(b, blender, moveCube)
				blender.Eval(b, "0")
				b.StartTimer()
				revert(b, blender, 2) // with Blender's own update and the undo step
			}
		})
	}
}

func TestRevertOutlastsAChangeOfRuntime(t *testing.T) {
	b := Own(t, blenderlink.Launch{})
	play(t, b, addHull)
	before := b.Scene(t)
	play(t, b, deleteHull)
	revert(t, b, 1)
	play(t, b, dentHull)
	Must(t, otherBuild(t, b, "99.0.0", "").Connect(t.Context()))
	Eventually(t, "the runtime is replaced", func() bool { return b.Eval(t, runtimeVersion) == "99.0.0" })
	revert(t, b, 1)
	b.Expect(t, "oracle()", before)
	revert(t, b, 5)
	b.Expect(t, "names()", factory)
}

func TestRevertBringsBackDataThatSavingDropped(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		b.User(t, "Tidy", "D.batch_remove([m for m in D.materials if m.name != 'Material'])")
		play(t, b, addHull+`
hull.data.materials[0] = D.materials.new('Paint'); hull.data.materials[0].use_nodes = True
hull.shape_key_add(name='Basis'); hull.shape_key_add(name='Dent').data[0].co.z = 4`)
		before := b.Scene(t)
		play(t, b, "D.objects.remove(D.objects['Hull'])")
		play(t, b, "D.meshes['Cube'].materials[0] = D.materials.new('Other')")
		file := filepath.Join(t.TempDir(), "ship.blend")
		for range 3 { // each save drops what the one before has left without users
			saveAndReopen(t, b, file)
		}
		b.Expect(t, "D.meshes.keys(), D.materials.keys()", "(['Cube'], ['Other'])")
		revert(t, b, 2)
		revert(t, b, 2)
		b.Expect(t, "oracle()", before)
		b.Expect(t, "D.meshes['Hull'].shape_keys.key_blocks['Dent'].data[0].co.z, len(D.libraries)", "(4.0, 0)")
	})
}

// Saving single datablocks saves all that they point to, which must leave the scene as it is.
func TestRevertBringsBackAnObjectThatPointsToTheScene(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		play(t, b, addHull+`
target = hull.driver_add('location', 2).driver.variables.new().targets[0]
target.id_type = 'SCENE'; target.id = C.scene; target.data_path = 'frame_start'
hull.parent = D.objects['Camera']; hull.modifiers.new('Cut', 'BOOLEAN').collection = D.collections[0]`)
		before := b.Scene(t)
		play(t, b, deleteHull)
		revert(t, b, 1)
		b.Expect(t, "oracle()", before)
		b.Expect(t, "len(D.scenes), len(D.libraries)", "(1, 0)")
	})
}
