package toolset

var compositionArea = area{
	name:     "composition",
	function: "analysis.composition.check",
	checks: []check{
		{"cameras", "", "the active camera"},
		{"objects", "subject", "the framing of %s"},
		{"panoramas", "", "no framing, since the camera is panoramic"},
	},
	kinds: []findingKind{
		{"no camera", serious, "has no camera", "light_scene with camera=true"},
		{"outside", serious, "outside the camera's frame", "aim the camera with kit.aim, or move it back"},
		{"cropped", minor, "cut by the frame", "move the camera back or shorten its lens"},
		{"small", warning, "fill little of the frame", "move the camera closer"},
	},
}
