package demo

import (
	"embed"
	"encoding/json"

	"burin/agent/chat"
	"burin/agent/toolset"
)

//go:embed ship/*.py
var scripts embed.FS

// scriptedTurn is a prompt and two replies: reasoning with calls, then the answer. A model wrote all of it.
type scriptedTurn struct {
	prompt, reasoning string
	calls             []chat.ToolCall
	answer            string
}

func python(purpose, script, picture string) chat.ToolCall {
	code, _ := scripts.ReadFile("ship/" + script + ".py")
	arguments, _ := json.Marshal(struct {
		Purpose string `json:"purpose"`
		Picture string `json:"picture,omitempty"`
		Code    string `json:"code"`
	}{purpose, picture, string(code)})
	return chat.ToolCall{ID: script, Name: toolset.ExecuteCode, Arguments: string(arguments)}
}

func conversation() []scriptedTurn {
	return []scriptedTurn{
		{
			"Replace the cube with a sleek starfighter",
			"A hull lofted through eight-sided rings gives a faceted, fast look. Wings and fins can be flat " +
				"outlines with Solidify and Mirror, so they stay easy to edit. All of it goes under one empty.",
			[]chat.ToolCall{
				python("loft the hull and canopy", "hull", ""),
				python("add wings, fins and canards", "wings", "sheet"),
			},
			"The fighter is about **6 m** long and 7 m across, with its nose along -Y. Everything hangs from the " +
				"empty `Ship`; the wings and fins are mirrored, so you only edit one side.",
		},
		{
			"Give it engines and some detail",
			"Two engines sit best on the wing roots, at x = ±1.25. Cannons go further out, and a row of vents " +
				"breaks up the spine.",
			[]chat.ToolCall{
				python("mount two engines", "engines", ""),
				python("add cannons and vents", "details", "sheet"),
			},
			"It now has twin engines with intakes, nozzles and exhaust flames, a cannon pod under each wing, and " +
				"vents along the spine.",
		},
		{
			"Paint it white and orange, a little worn",
			"White plating for the large surfaces, orange for the edges that draw the outline, dark metal for the" +
				" machinery. The flames should glow.",
			[]chat.ToolCall{
				{
					ID:   "plating",
					Name: "make_material",
					Arguments: `{"description": "white ceramic", "wear": 0.25, ` +
						`"name": "Hull plating", "objects": ["Hull", "Wings"]}`,
				},
				python("paint trim, machinery and flames", "materials", "camera"),
			},
			"The plating is worn white, the trim orange and the machinery dark titanium. The materials are " +
				"procedural, so they need no textures.",
		},
		{
			"Light it like a film still, out in space",
			"A warm key against a cold rim suits the orange trim. The default lamp would flatten that, so it " +
				"goes. Stars can be small Voronoi cells in the world.",
			[]chat.ToolCall{python("light the ship and add stars", "lights", "camera")},
			"A warm key and a blue rim light the ship against a star field, and a new camera frames it. I removed" +
				" the default lamp. Switch the viewport to Rendered to see it, or type `/look camera rendered`.",
		},
		{
			"Fly it past the camera in a banking curve",
			"An S-curve over five seconds, keyed every ten frames. The nose follows the tangent and the ship " +
				"rolls into each bend. The lights must travel with it.",
			[]chat.ToolCall{python("key the flight and the camera", "flight", "frames")},
			"The ship flies an S-curve over frames 1 to 120 while the camera tracks it; press Space in Blender to" +
				" play.\n\nThat ends the replay. **Ctrl+Z**, here or in Blender, takes back one whole turn. Try " +
				"`/material gold @Hull` or `/light outdoor`; `/login` sets up a real model.",
		},
	}
}
