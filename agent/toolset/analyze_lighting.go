package toolset

import "slices"

var lightingArea = area{
	name:     "lighting",
	function: "analysis.lighting.check",
	more:     measureExposure,
	checks:   []check{{"objects", "%d objects and the world for light"}},
	kinds: slices.Concat([]findingKind{
		{"unlit", warning, "has no light", "light_scene"},
	}, certainCauses, possibleCauses, exposureKinds),
}
