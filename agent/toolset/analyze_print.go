package toolset

var printArea = area{
	name:     "print",
	function: "analysis.printing.check",
	checks: []check{
		{"objects", "object", "%s, each alone, for size, shells, holes, self-intersections, walls and overhangs"},
	},
	kinds: []findingKind{
		{"measured", 0, "measured", ""},
		{"open", serious, "not watertight", "fill the holes, or give a sheet a Solidify modifier"},
		{"branching", warning, "have edges of three or more faces", "delete inner faces, or a voxel Remesh"},
		{"flipped", warning, "have flipped normals", "bmesh.ops.recalc_face_normals"},
		{"intersecting", warning, "intersect themselves", "an exact Boolean union with use_self, or a voxel Remesh"},
		{"thin", warning, "have walls under 0.8 mm", "thicken them, or scale the object up"},
		{"shells", minor, "consist of separate shells", "unite them, unless they are meant to be apart"},
		{"overhang", minor, "overhang by more than 45 degrees", "turn the object, or print with supports"},
		{"size", minor, "over 300 mm or under 2 mm", "scale them, or set metric units (scale_length 0.001 for mm)"},
		{"floor left out", 0, "left out as floors or backdrops", ""},
		{"unchecked", 0, "not checked, being too dense, without faces or made of instances", ""},
	},
}
