package toolset

var performanceArea = area{
	name:     "performance",
	function: "analysis.performance.check",
	checks: []check{
		{"objects", "object", "the evaluated faces of %s, with instances"},
	},
	kinds: []findingKind{
		{"heavy", warning, "heavy", "lower subdivision or instance counts, or add a Decimate modifier"},
		{"heaviest", 0, "the heaviest otherwise", ""},
	},
}
