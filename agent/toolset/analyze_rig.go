package toolset

var rigArea = area{
	name:     "rig",
	function: "analysis.rig.check",
	checks: []check{
		{"meshes", "skinned mesh", "%s"},
		{"vertices", "vertex", "%s for weights and seams"},
		{"bones", "deforming bone", "%s in the present pose"},
	},
	kinds: []findingKind{
		{"unbound", serious, "follow no armature", "give them an Armature modifier with its object set"},
		{
			"unweighted",
			serious,
			"vertices that no bone moves",
			"give them the weights of their nearest weighted vertex",
		},
		{"tearing", serious, "split vertices that tear apart", "give the vertices at each place the same weights"},
		{"stray", serious, "vertices that a distant bone tears out", "give them the weights of their neighbours"},
		{"bone outside", warning, "bones outside the mesh", "move them inside in Edit Mode, and weight again"},
		{"unchecked", 0, "not checked, as envelopes, a mask or a modifier give their weights", ""},
	},
}
