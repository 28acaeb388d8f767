package toolset

var materialsArea = area{
	name:     "materials",
	function: "analysis.materials.check",
	checks:   []check{{"objects", "the slots and images of %d objects"}},
	kinds: []findingKind{
		{
			"missing texture",
			serious,
			"use image files that are missing",
			"correct the path, or bpy.ops.file.find_missing_files",
		},
		{"no material", warning, "have no material, or an empty slot", "make_material"},
	},
}
