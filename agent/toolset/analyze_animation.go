package toolset

var animationArea = area{
	name:     "animation",
	function: "analysis.animation.check",
	checks: []check{
		{"frames", "frame", "%s"},
		{"step", "frame", "only one in %s, as so much moves"},
		{"moving", "moving object", "%s"},
		{"still", "still one", "%s"},
		{"floors", "floor", "%s"},
		{"cameras", "camera", "the view of %s"},
	},
	kinds: []findingKind{
		{"floor", serious, "go through the floor", "raise their keys there, or flatten handles that overshoot"},
		{"through", warning, "pass through each other", "change the path or the timing, unless that is meant"},
		{"leaves", warning, "out of the camera's view", "widen or aim the camera, unless that is meant"},
		{"never seen", minor, "never in the camera's view", "aim the camera with kit.aim, unless that is meant"},
		{"cut", minor, "partly out of the camera's view", "move the camera back or shorten its lens"},
		{"unbaked", 0, "not checked, as playing their simulation would change its cache", ""},
	},
}
