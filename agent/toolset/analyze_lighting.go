package toolset

import "slices"

var lightingArea = area{
	name:     "lighting",
	function: "analysis.lighting.check",
	more:     measureExposure,
	checks:   []check{{"scenes", "the world"}, {"lamps", "lamps (%d)"}, {"materials", "materials for emission (%d)"}},
	kinds: slices.Concat([]findingKind{
		{"unlit", warning, "has no light", "light_scene"},
	}, certainCauses, possibleCauses, exposureKinds),
}
