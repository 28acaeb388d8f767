// Package judge has programs other than Blender read an exported file.
//
// .ci/judges installs them, in BURIN_TEST_JUDGES or else the user's cache folder. A missing judge fails the test.
package judge

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var (
	//go:embed gltf.js
	gltfScript string
	//go:embed meshes.py
	meshScript string
	//go:embed usd.py
	usdScript string
)

// The folder is found before any test gives itself another home.
var folder = cmp.Or(
	os.Getenv("BURIN_TEST_JUDGES"),
	filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache")), "burin-judges"),
)

// NodeModules returns the folder of the installed Node packages, for NODE_PATH.
func NodeModules() string { return filepath.Join(folder, "node_modules") }

// GLTFReport is what Khronos's validator says of a file.
type GLTFReport struct {
	Errors, Warnings                         []string
	Triangles, Materials, Images, Animations int
	HasSkins, HasMorphTargets                bool
}

// GLTF validates a .glb or .gltf file, and fails the test if the validator finds an error.
func GLTF(t testing.TB, path string) (report GLTFReport) {
	t.Helper()
	decode(t, run(t, "node", "-e", gltfScript, filepath.Join(folder, "node_modules", "gltf-validator"), path), &report)
	if len(report.Errors) > 0 {
		t.Fatalf("%s is not valid glTF:\n%s", path, strings.Join(report.Errors, "\n"))
	}
	return report
}

// MeshReport is what trimesh and manifold3d say of all the triangles in a file, in its own units and axes.
// Corners at the same place count as one, as they do for a slicer.
type MeshReport struct {
	Triangles, Shells int
	Volume            float64
	Low, High, Size   [3]float64
	// Watertight and Outward are trimesh's verdicts, and Manifold is manifold3d's.
	Watertight, Outward, Manifold bool
}

// IsSolid reports whether both judges accept the mesh as a solid.
func (r MeshReport) IsSolid() bool { return r.Watertight && r.Outward && r.Manifold }

// Mesh reads an STL, PLY, OBJ or glTF file.
func Mesh(t testing.TB, path string) MeshReport {
	t.Helper()
	return Meshes(t, path)[0]
}

// Meshes reads several files, and pays for starting the judges only once.
func Meshes(t testing.TB, paths ...string) (reports []MeshReport) {
	t.Helper()
	decode(t, python(t, meshScript, paths...), &reports)
	return reports
}

// USDReport is what Pixar's library finds on a stage.
type USDReport struct {
	Meshes, Triangles, Materials, Skeletons int
	UpAxis                                  string
	MetersPerUnit                           float64
	Size                                    [3]float64
	// Textures are the files that the stage refers to and that exist. Missing are the others.
	Textures, Missing []string
}

// USD reads a USD file of any kind.
func USD(t testing.TB, path string) (report USDReport) {
	t.Helper()
	decode(t, python(t, usdScript, path), &report)
	return report
}

// AssimpReport is what the Open Asset Import Library finds in a file. Text is all that it printed.
type AssimpReport struct {
	Meshes, Triangles, Materials, EmbeddedTextures, Animations, Bones int
	Text                                                              string
}

// Assimp reads a file in any format that assimp knows, such as FBX.
func Assimp(t testing.TB, path string) AssimpReport {
	t.Helper()
	text := string(run(t, "assimp", "info", path))
	count := func(label string) int {
		match := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(label) + `:?\s+(\d+)`).FindStringSubmatch(text)
		if match == nil {
			t.Fatalf("assimp did not count %s in %s:\n%s", label, path, text)
		}
		number, _ := strconv.Atoi(match[1])
		return number
	}
	return AssimpReport{
		Meshes: count("Meshes"), Triangles: count("Faces"), Materials: count("Materials"), Bones: count("Bones"),
		EmbeddedTextures: count("Textures (embed.)"), Animations: count("Animations"), Text: text,
	}
}

func python(t testing.TB, script string, args ...string) []byte {
	t.Helper()
	return run(t, filepath.Join(folder, "python", "bin", "python"), append([]string{"-I", "-c", script}, args...)...)
}

func run(t testing.TB, program string, args ...string) []byte {
	t.Helper()
	var complaints bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("a judge failed (if it is missing, run .ci/judges): %v\n%s%s", err, output, &complaints)
	}
	return output
}

func decode(t testing.TB, output []byte, report any) {
	t.Helper()
	if err := json.Unmarshal(output, report); err != nil {
		t.Fatalf("cannot read a judge's report: %v\n%s", err, output)
	}
}
