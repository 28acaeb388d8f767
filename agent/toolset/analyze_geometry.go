package toolset

var geometryArea = area{
	name:     "geometry",
	function: "analysis.geometry.check",
	checks: []check{
		{"parts", "object", "%s for contact"},
		{"meshes", "welded mesh", "%s for holes and normals"},
		{"sheets", "sheet", "%s, which may be open"},
		{"rooms", "room", "%s, which may face inward"},
		{"boxes", "object", "the contacts of %s by bounds only"},
		{"crowded", "object", "%s too crowded to compare with every neighbour"},
	},
	kinds: []findingKind{
		{"floating", warning, "float free", "move them into contact, as with kit.rest(obj, on)"},
		{"sunk", warning, "sink into each other", "move them apart, unless that is meant"},
		{"non-manifold", warning, "have holes or non-manifold edges", "bmesh.ops.remove_doubles, then holes_fill"},
		{"open below", minor, "have holes in their underside only", "bmesh.ops.holes_fill, if it can be seen"},
		{"cracked", minor, "have hairline cracks", "bmesh.ops.remove_doubles with a larger dist"},
		{"flipped", warning, "have flipped normals", `kit.clean("normals")`},
		{"floor down", warning, "floors that face down", "obj.data.flip_normals()"},
		{"scaled", minor, "have unapplied scale", "bpy.ops.object.transform_apply(location=False, rotation=False)"},
		{"unchecked", 0, "too dense to check", ""},
	},
}
