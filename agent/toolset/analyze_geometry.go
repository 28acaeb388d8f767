package toolset

var geometryArea = area{
	name:     "geometry",
	function: "analysis.geometry.check",
	checks: []check{
		{"parts", "contacts (%d objects)"},
		{"meshes", "holes and normals (%d welded meshes)"},
		{"sheets", "%d taken as sheets, which may be open"},
		{"rooms", "%d taken as rooms"},
		{"boxes", "contacts of %d by their boxes only"},
		{"crowded", "%d too crowded to compare with every neighbour"},
	},
	kinds: []findingKind{
		{"floating", warning, "float free", "move them into contact, as with kit.rest(obj, on)"},
		{"sunk", warning, "sink into each other", "move them apart, unless that is meant"},
		{"non-manifold", warning, "have holes or non-manifold edges", "bmesh.ops.remove_doubles, then holes_fill"},
		{"flipped", warning, "have flipped normals", "bmesh.ops.recalc_face_normals"},
		{"scaled", minor, "have unapplied scale", "bpy.ops.object.transform_apply(location=False, rotation=False)"},
		{"unchecked", 0, "too dense to check", ""},
	},
}
