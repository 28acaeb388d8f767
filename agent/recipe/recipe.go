// Package recipe describes named scripts and their values. Reading and rewriting values is the runtime's work,
// because Blender's sidebar needs it with no client attached.
package recipe

// Recipe is a named script that is kept in the open file.
type Recipe struct {
	Name   string  `json:"name"`
	Source string  `json:"source"`
	Values []Value `json:"values"`
	// Trusted is false for code that came with a file from elsewhere, until the user allows it.
	Trusted bool `json:"trusted"`
}

// Kind is the type of a Value.
type Kind string

// The kinds of value. A Vector is a list of numbers, and a Color is such a list or text such as "#aa5500".
const (
	Int    Kind = "int"
	Float  Kind = "float"
	Bool   Kind = "bool"
	String Kind = "string"
	Color  Kind = "color"
	Vector Kind = "vector"
)

// Value is a top-level constant of a script, with what its comment says about it.
type Value struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	// Value is a float64, a bool, a string, or a []any of float64.
	Value   any      `json:"value"`
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
	Step    float64  `json:"step,omitempty"`
	Choices []any    `json:"choices,omitempty"`
}
