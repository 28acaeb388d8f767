package toolset

var cleanupArea = area{
	name:     "cleanup",
	function: "analysis.cleanup.check",
	checks: []check{
		{"materials", "material", "%s by content"},
		{"meshes", "mesh", "%s by content and for normals"},
		{"objects", "object", "%s for names and uses"},
		{"files", "outside file", "%s"},
	},
	kinds: []findingKind{
		{"missing", serious, "files are missing", `kit.clean("files", folder=where to look)`},
		{"missing data", serious, "no longer in their library", "link them again under their new names"},
		{"flipped", warning, "have flipped normals", `kit.clean("normals")`},
		{"same materials", minor, "identical materials", `kit.clean("materials")`},
		{"same meshes", minor, "identical meshes that could be shared", `kit.clean("meshes")`},
		{"empty", minor, "empties that nothing uses", `kit.clean("empties")`},
		{"default name", minor, "default names", "kit.clean(names={old: new})"},
		{"unchecked", 0, "too dense to check for flipped normals", ""},
	},
}
