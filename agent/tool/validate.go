package tool

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"burin/agent/words"
)

// MaxArguments is the size limit of one call's arguments, in bytes.
const MaxArguments = 1 << 20

// Validate returns the arguments, repaired and without those that are null, or says how they do not fit the schema.
func (t Tool) Validate(text string) (json.RawMessage, error) {
	if len(text) > MaxArguments {
		cause := fmt.Sprintf("the arguments are over the limit of %d KB", MaxArguments>>10)
		return nil, words.Remedies(cause, "split the work into several calls", "do the work in smaller parts")
	}
	text = t.Repair(text)
	var arguments map[string]any
	if err := json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(text), "{}")), &arguments); err != nil {
		if _, wrongType := errors.AsType[*json.UnmarshalTypeError](err); wrongType {
			return nil, garbled("the arguments must be a JSON object")
		}
		return nil, garbled(fmt.Sprintf("the arguments are not valid JSON (%v): send them again, whole", err))
	}
	if arguments == nil {
		arguments = map[string]any{}
	}
	schema, err := t.compiled()
	if err != nil {
		return nil, err
	}
	// Models send null for an optional argument that they do not use.
	maps.DeleteFunc(arguments, func(_ string, value any) bool { return value == nil })
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if err := schema.check(name, arguments[name]); err != nil {
			return nil, err
		}
	}
	for _, name := range schema.whole.Required {
		if value := arguments[name]; value == nil || value == "" {
			return nil, words.Fault{
				ForModel:  fmt.Sprintf("%s needs the argument %q", t.Name, name),
				ForPerson: fmt.Sprintf("nothing ran: no %s was given", argumentLabel(name)),
			}
		}
	}
	return json.Marshal(arguments)
}

func garbled(forModel string) error {
	return words.Fault{ForModel: forModel, ForPerson: "nothing ran: the model's request could not be read"}
}

// schema checks each argument alone, so that an error can name it.
type schema struct {
	whole      *jsonschema.Schema
	properties map[string]*jsonschema.Resolved
}

// schemas holds the compiled schemas by their text.
var schemas sync.Map

func (t Tool) compiled() (*schema, error) {
	if known, ok := schemas.Load(string(t.Schema)); ok {
		return known.(*schema), nil
	}
	var whole jsonschema.Schema
	if err := json.Unmarshal(t.Schema, &whole); err != nil {
		return nil, err
	}
	compiled := &schema{&whole, map[string]*jsonschema.Resolved{}}
	for name, property := range whole.Properties {
		resolved, err := property.Resolve(nil)
		if err != nil {
			return nil, err
		}
		compiled.properties[name] = resolved
	}
	schemas.Store(string(t.Schema), compiled)
	return compiled, nil
}

func (s *schema) check(name string, value any) error {
	property := s.properties[name]
	if property == nil {
		known := slices.Sorted(maps.Keys(s.properties))
		return words.Fault{
			ForModel:  fmt.Sprintf("there is no argument %q: use %s", name, strings.Join(known, ", ")),
			ForPerson: fmt.Sprintf("nothing ran: there is no setting %q", argumentLabel(name)),
		}
	}
	err := property.Validate(value)
	if err == nil {
		return nil
	}
	// The innermost error names the problem. The outer ones only trace the way through the schema.
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	forPerson := fmt.Sprintf("the %s cannot be %.80q", argumentLabel(name), settingText(value))
	if choices := s.whole.Properties[name].Enum; choices != nil {
		forPerson += ": use one of " + settingText(choices)
	}
	return words.Fault{
		ForModel:  fmt.Sprintf("the argument %q is wrong (%.300s)", name, err.Error()),
		ForPerson: forPerson,
	}
}
