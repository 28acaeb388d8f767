package toolset

var cleanupArea = area{
	name:     "cleanup",
	function: "analysis.cleanup.check",
	checks: []check{
		{"materials", "%d materials by content"},
		{"meshes", "%d meshes by content and for their normals"},
		{"objects", "%d objects for their names and uses"},
		{"files", "%d outside files"},
	},
	kinds: []findingKind{
		{"missing", serious, "files are missing", `kit.clean("files", folder=where to look)`},
		{"missing data", serious, "no longer in their library", "link them again under their new names"},
		{"flipped", warning, "have flipped normals", `kit.clean("normals")`},
		{"same materials", minor, "identical materials", `kit.clean("materials")`},
		{"same meshes", minor, "identical meshes that could be shared", `kit.clean("meshes")`},
		{"empty", minor, "empties that nothing uses", `kit.clean("empties")`},
		{"default name", minor, "default names", "kit.clean(names={old: new})"},
	},
}
