package toolset

var materialsArea = area{
	name:     "materials",
	function: "analysis.materials.check",
	checks: []check{
		{"objects", "object", "the faces of %s"},
		{"images", "image file", "%s"},
	},
	kinds: []findingKind{
		{
			"missing texture",
			serious,
			"use image files that are missing",
			"correct the path, or bpy.ops.file.find_missing_files",
		},
		{"missing spare", minor, "have missing images in nodes that lead nowhere", "delete those nodes"},
		{"no material", warning, "have no material, or an empty slot", "make_material"},
	},
}
