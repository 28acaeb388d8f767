package addon_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

func TestACheckpointLeavesTheFileAloneAndCanBeRestored(t *testing.T) {
	OldestAndNewestWindow(t, func(t *testing.T, b *Blender) {
		file := filepath.Join(t.TempDir(), "work.blend")
		b.Script(t, fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q)", file))
		b.Settle(t)
		b.User(t, "Edit", moveCube+"\nbpy.ops.object.mode_set(mode='EDIT'); bpy.ops.mesh.subdivide()")
		var saved bool
		Must(t, b.Link.Query(t.Context(),
			blenderlink.Call{Function: "copies.checkpoints.take", Arguments: map[string]string{"prompt": "test"}},
			&saved))
		b.Settle(t)
		b.Expect(t, "D.is_dirty, D.filepath", "(True, '"+file+"')")
		b.User(t, "Ruin", "bpy.ops.object.mode_set(mode='OBJECT'); D.objects.remove(D.objects['Cube'])")

		var all []struct{ ID string }
		Must(t, b.Link.Query(t.Context(), blenderlink.Call{Function: "copies.checkpoints.saved"}, &all))
		restore := blenderlink.Call{
			Function:  "copies.checkpoints.restore",
			Arguments: map[string]string{"checkpoint": all[0].ID},
			LoadsFile: true,
		}
		Must(t, b.Link.Query(t.Context(), restore, nil))
		b.Settle(t)
		b.Expect(t,
			"C.scene.objects['Cube'].location.x, len(D.meshes['Cube'].vertices), 'work.restored-' in D.filepath",
			"(2.0, 26, True)")
	})
}

func TestCheckpointsAreSkippedAndPruned(t *testing.T) {
	b := Headless(t)
	take := func() (saved bool) {
		Must(t, b.Link.Query(t.Context(),
			blenderlink.Call{Function: "copies.checkpoints.take", Arguments: map[string]string{"prompt": "pruned"}},
			&saved))
		return saved
	}
	for range 12 {
		play(t, b, moveCube)
		Equal(t, take(), true)
		Equal(t, take(), false)
	}
	b.Expect(t, "sum(c['prompt'] == 'pruned' for c in kit_module('copies.checkpoints').saved())", "10")
}
