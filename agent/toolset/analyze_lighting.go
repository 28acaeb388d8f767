package toolset

import "slices"

var lightingArea = area{
	name:     "lighting",
	function: "analysis.lighting.check",
	more:     measureExposure,
	checks: []check{
		{"scenes", "", "the world"},
		{"lamps", "lamp", "%s"},
		{"materials", "material", "%s for emission"},
	},
	kinds: slices.Concat([]findingKind{
		{"unlit", warning, "has no light", "light_scene"},
	}, certainCauses, possibleCauses, exposureKinds),
}
