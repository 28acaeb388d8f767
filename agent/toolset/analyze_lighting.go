package toolset

var lightingArea = area{
	name:     "lighting",
	function: "analysis.lighting.check",
	more:     measureExposure,
	checks:   []check{{"objects", "%d objects and the world for light"}},
	kinds: append([]findingKind{
		{"unlit", warning, "has no light", "light_scene"},
	}, exposureKinds...),
}
