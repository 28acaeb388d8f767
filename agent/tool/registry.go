package tool

import (
	"fmt"
	"strings"

	"burin/agent/chat"
	"burin/agent/words"
)

// Registry is the set of tools on offer.
type Registry []Tool

// Specs returns what a model is told about the tools.
func (r Registry) Specs() []chat.ToolSpec {
	specs := make([]chat.ToolSpec, len(r))
	for i, t := range r {
		specs[i] = t.ToolSpec
	}
	return specs
}

// Find returns the tool with this name.
func (r Registry) Find(name string) (Tool, error) {
	names := make([]string, len(r))
	for i, t := range r {
		if t.Name == name {
			return t, nil
		}
		names[i] = t.Name
	}
	return Tool{}, words.Fault{
		ForModel:  fmt.Sprintf("there is no tool named %q: use one of %s", name, strings.Join(names, ", ")),
		ForPerson: "Burin has no such tool, so nothing ran",
	}
}

func (r Registry) plan(call chat.ToolCall) (Tool, Plan, error) {
	t, err := r.Find(call.Name)
	if err != nil {
		return t, Plan{}, err
	}
	arguments, err := t.Validate(call.Arguments)
	if err != nil {
		return t, Plan{}, fmt.Errorf("nothing ran: %w", err)
	}
	plan, err := t.Plan(arguments)
	return t, plan, err
}
