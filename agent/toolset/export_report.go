package toolset

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"burin/agent/tool"
	"burin/agent/words"
)

const (
	// Above this share, the two pictures differ at a glance.
	visibleDifference = 0.08
	sizeTolerance     = 0.02
)

// exportAccount is the account that the kit's exporting/main.py gives.
type exportAccount struct {
	Error string
	Files []string
	// Source is the scene's, Written is what the exporter was given, and File is what was read back.
	Source, Written, File assetContents
	// Levels holds the triangles of each LOD, as read back.
	Levels           []int
	Baked, Unapplied []string
	// Notes say how the solid was made.
	Notes []string
	Up    string
	// Unit is the file's, in metres.
	Unit  float64
	Lost  map[string][]string
	Print *report
}

type assetContents struct {
	// Size is in metres.
	Size                     [3]float64
	Meshes, Triangles, Bones int
	Materials, Shapes, Clips []string
	Textures                 []struct {
		Name string
		Size [2]int
	}
}

// lossKinds words the kit's lists of what did not survive.
var lossKinds = []struct{ kind, what string }{
	{"materials", "materials, which this format cannot hold"},
	{"look", "part of the look of"},
	{"image", "images whose files are missing"},
	{"material_motion", "the animation of the materials"},
	{"simulation", "the simulation (frozen at this frame) of"},
	{"parent_motion", "the motion from a parent that was not exported, of"},
	{"no_surface", "hair, volumes, points and strokes"},
	{"backdrop", "floors and backdrops (name them among the objects to keep them)"},
}

var unitNames = map[float64]string{1: "metres", 0.01: "centimetres", 0.001: "millimetres"}

// describe gives the facts about the file, with a warning for each thing that is not as it should be.
func (d exportAccount) describe(request exportRequest, difference float64) tool.Report {
	file := d.File
	triangles := words.Count(file.Triangles, "triangle")
	if file.Triangles != d.Source.Triangles {
		triangles += fmt.Sprintf(" (the source has %d)", d.Source.Triangles)
	}
	lines := []string{fmt.Sprintf("Read back: %s, %s in %s. The file is in %s, with %s up.",
		describeSize(file.Size, request.Target), triangles, words.Count(file.Meshes, "part"), unitNames[d.Unit], d.Up)}
	var textures, levels []string
	for _, texture := range file.Textures {
		textures = append(textures, fmt.Sprintf("%s %dx%d", texture.Name, texture.Size[0], texture.Size[1]))
	}
	for i, count := range d.Levels {
		levels = append(levels, fmt.Sprintf("LOD%d %d", i+1, count))
	}
	lines = appendNames(lines, "Triangles of the LODs", levels)
	lines = appendNames(lines, "Materials", file.Materials)
	lines = appendNames(lines, "Baked from", d.Baked)
	lines = appendNames(lines, "Textures", textures)
	if file.Bones > 0 {
		lines = append(lines, fmt.Sprintf("Bones: %d", file.Bones))
	}
	lines = appendNames(lines, "Shape keys", file.Shapes)
	lines = appendNames(lines, "Clips", file.Clips)
	if len(d.Files) > 1 {
		lines = appendNames(lines, "Files", d.Files)
	}
	lines = append(lines, fmt.Sprintf("The pictures of source and file differ by %.1f%%.", 100*difference))
	for _, note := range d.Notes {
		lines = append(lines, "Solid: "+note+".")
	}
	var warnings []string
	if difference > visibleDifference {
		warnings = append(warnings, "The difference between the pictures is visible: compare them.")
	}
	return tool.Report{Text: strings.Join(lines, "\n"), Warnings: append(warnings, d.faults(request)...)}
}

// faults names what did not survive, and what is not as it was asked for.
func (d exportAccount) faults(request exportRequest) (lines []string) {
	const lost = "Not in the file: "
	for _, k := range lossKinds {
		lines = appendNames(lines, lost+k.what, d.Lost[k.kind])
	}
	if request.Target == forGame {
		lines = appendNames(lines, lost+"shape keys", without(d.Source.Shapes, d.File.Shapes))
		if len(d.File.Clips) == 0 {
			lines = appendNames(lines, lost+"clips", d.Source.Clips)
		}
		if missing := d.Source.Bones - d.File.Bones; missing > 0 {
			lines = append(lines, lost+words.Count(missing, "bone"))
		}
		if missing := len(d.Written.Textures) - len(d.File.Textures); missing > 0 && !request.isGLTF() {
			lines = append(lines, lost+words.Count(missing, "texture")+"; glTF carries them all")
		}
		lines = appendNames(lines, "Rotation or scale is not applied, to keep the rig or motion of", d.Unapplied)
	}
	if request.Triangles > 0 && d.File.Triangles > request.Triangles {
		lines = append(
			lines,
			fmt.Sprintf("Over the budget of %d: the parts cannot be made simpler.", request.Triangles),
		)
	}
	for axis, side := range d.Source.Size {
		if math.Abs(side-d.File.Size[axis]) > sizeTolerance*slices.Max(d.Source.Size[:]) {
			return append(lines, "The source measures "+describeSize(d.Source.Size, request.Target)+".")
		}
	}
	return lines
}

// isGLTF matters for counting textures, since glTF packs several maps into one.
func (r exportRequest) isGLTF() bool { return r.extension == ".glb" || r.extension == ".gltf" }

func describeSize(metres [3]float64, target string) string {
	factor, unit := 1.0, "m"
	if target == forPrint {
		factor, unit = 1000, "mm"
	}
	return fmt.Sprintf("%.4g x %.4g x %.4g %s", metres[0]*factor, metres[1]*factor, metres[2]*factor, unit)
}

func appendNames(lines []string, label string, names []string) []string {
	if len(names) == 0 {
		return lines
	}
	return append(lines, label+": "+nameList{Count: len(names), First: names[:min(len(names), 12)]}.within(300))
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}
