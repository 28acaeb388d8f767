package judge

import (
	"os"
	"path/filepath"
	"testing"

	. "burin/blenderlink/blendertest"
)

func write(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	Must(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func TestTheJudgesTellGoodFilesFromBad(t *testing.T) {
	const corners = "v 0 0 0\nv 6 0 0\nv 0 1 0\nv 0 0 1\n"
	const sides = corners + "f 1 3 2\nf 1 2 4\nf 1 4 3\n"
	whole := write(t, "whole.obj", sides+"f 2 3 4\n")
	insideOut := write(t, "inside-out.obj", corners+"f 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n")
	reports := Meshes(t, whole, write(t, "open.obj", sides), insideOut)
	Equal(t, reports[0].IsSolid(), true)
	Equal(t, reports[0].Size, [3]float64{6, 1, 1})
	Equal(t, reports[1].Watertight || reports[1].Manifold, false)
	Equal(t, reports[2].Outward, false)
	Equal(t, Assimp(t, whole).Triangles, 4)

	const oneMaterial = `{"asset": {"version": "2.0"}, "materials": [{}]}`
	Equal(t, GLTF(t, write(t, "material.gltf", oneMaterial)).Materials, 1)

	const quad = "#usda 1.0\ndef Mesh \"Quad\" {\nint[] faceVertexCounts = [4]\nasset map = @lost.png@\n}\n"
	stage := USD(t, write(t, "quad.usda", quad))
	Equal(t, stage.Triangles, 2)
	Equal(t, len(stage.Missing), 1)
}
