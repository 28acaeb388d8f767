package blendertest

import "fmt"

// Scene is Python that fills the factory scene.
type Scene struct{ Name, Code string }

// Scenes are the sizes that benchmarks cover.
var Scenes = []Scene{
	{"factory", ""},
	{"1000-objects", Crowd(1000)},
	{"10000-objects", Crowd(10000)},
	{"million-vertices", "bpy.ops.mesh.primitive_grid_add(x_subdivisions=1000, y_subdivisions=1000, location=(0, 0, -1))"},
}

// Crowd adds this many cubes that stand side by side, each with a mesh of its own.
func Crowd(objects int) string {
	return fmt.Sprintf(`
for i in range(%d):
    o = D.objects.new(f'Tree.{i:05}', D.meshes['Cube'].copy()); o.location = (i %% 100 * 2 + 2, i // 100 * 2, 0)
    C.scene.collection.objects.link(o)`, objects)
}
