package blenderlink

import "context"

// Script is a script that Blender remembers: a recipe, or the latest one that ran.
type Script struct {
	// Name is empty unless it is a recipe.
	Name   string `json:"name,omitempty"`
	Source string `json:"source"`
	// Unknown says that this user's Burin has never run the source, whatever its values.
	Unknown bool `json:"unknown,omitempty"`
	// Seconds is set in an Outcome, to the time limit that the script was given, if any.
	Seconds float64 `json:"seconds,omitempty"`
	// Replaced is set in an Outcome, to the source of the unnamed script whose result this one took the place of.
	// In a revert's rebuild, it is the source that the recipe had.
	Replaced string `json:"replaced,omitempty"`
}

// Revision holds the arguments of the action "revise", which runs a script in the place of an earlier one.
type Revision struct {
	// Name is the recipe to build or rebuild. Without it, the latest script is revised.
	Name string `json:"name,omitempty"`
	// Code is the whole new source. Without it the present source runs again, unless that is Unknown.
	Code string `json:"code,omitempty"`
	// Values are set in the source before it runs.
	Values map[string]any `json:"values,omitempty"`
	// Of is the source that Code was made from. The call fails if another has taken its place meanwhile.
	Of string `json:"of,omitempty"`
}

// Call returns the call that carries the revision out.
func (r Revision) Call() Call { return Call{Action: "revise", Arguments: r} }

// Versions returns what can be revised of a recipe, or with no name of the latest script: a version that has just
// failed, and then the one that is in the scene. It returns at least one, or an error that says why not.
func (l *Link) Versions(ctx context.Context, name string) (versions []Script, err error) {
	err = l.ask(ctx, request{"op": "versions", "name": name}, &versions)
	return versions, err
}
