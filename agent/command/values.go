package command

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"burin/agent/words"
	"burin/blenderlink"
)

// Setter changes a script's constants, as blenderlink.Link.SetValues does.
type Setter func(code string, values map[string]string) (blenderlink.ScriptValues, error)

// Value is an argument of a command: a constant of a script, or an argument of a tool.
type Value struct {
	blenderlink.ScriptValue
	// key is what the steps call it, and steps holds their indexes.
	key   string
	steps []int
}

// String writes the value as it is typed.
func (v Value) String() string {
	switch value := v.Value.(type) {
	case []any:
		return v.Name + "=" + strings.ReplaceAll(strings.Trim(fmt.Sprint(value), "[]"), " ", ",")
	case string:
		if value == "" || strings.ContainsAny(value, " =") {
			return v.Name + `="` + value + `"`
		}
	}
	return fmt.Sprintf("%s=%v", v.Name, v.Value)
}

// Usage writes values as they are typed.
func Usage(values []Value) string {
	typed := make([]string, len(values))
	for i, value := range values {
		typed[i] = value.String()
	}
	return strings.Join(typed, " ")
}

// Values returns the command's arguments. Steps that agree on a name and its value share one argument.
func (c Command) Values(set Setter) (values []Value, err error) {
	for i, step := range c.Steps {
		found, err := step.values(set)
		if err != nil {
			return nil, err
		}
		for _, own := range found {
			at := slices.IndexFunc(values, func(other Value) bool {
				return other.key == own.Name && reflect.DeepEqual(other.Value, own.Value)
			})
			if at < 0 {
				at = len(values)
				values = append(values, Value{ScriptValue: own, key: own.Name})
				values[at].Name = freeName(own.Name, values[:at])
			}
			values[at].steps = append(values[at].steps, i)
		}
	}
	return values, nil
}

func freeName(wanted string, values []Value) string {
	name := wanted
	for number := 2; slices.ContainsFunc(values, func(other Value) bool { return other.Name == name }); number++ {
		name = fmt.Sprint(wanted, "_", number)
	}
	return name
}

func (s Step) values(set Setter) (values []blenderlink.ScriptValue, err error) {
	if s.Tool == "" {
		script, err := set(s.Code, nil)
		return script.Values, err
	}
	for _, key := range slices.Sorted(maps.Keys(s.Arguments)) {
		if isPlain(s.Arguments[key]) && !slices.Contains([]string{"purpose", manyObjects, oneObject}, key) {
			values = append(values, blenderlink.ScriptValue{Name: strings.ToUpper(key), Value: s.Arguments[key]})
		}
	}
	return values, nil
}

// isPlain reports whether a tool's argument can be typed after a command's name.
func isPlain(argument any) bool {
	switch argument := argument.(type) {
	case float64, bool:
		return true
	case string:
		return argument != Selection && !strings.Contains(argument, "\n")
	case []any:
		isOther := func(item any) bool { _, isNumber := item.(float64); return !isNumber }
		return len(argument) > 1 && !slices.ContainsFunc(argument, isOther)
	}
	return false
}

// WithValues returns the command with these arguments, each as a person typed it.
func (c Command) WithValues(given map[string]string, set Setter) (Command, error) {
	values, err := c.Values(set)
	if err != nil {
		return c, err
	}
	c = c.clone()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		value, err := findValue(values, name)
		if err != nil {
			return c, err
		}
		for _, i := range value.steps {
			if err := c.Steps[i].set(value.key, given[name], set); err != nil {
				return c, err
			}
		}
	}
	return c, nil
}

func findValue(values []Value, name string) (Value, error) {
	at := slices.IndexFunc(values, func(value Value) bool { return value.Name == name })
	if at < 0 {
		at = slices.IndexFunc(values, func(value Value) bool { return strings.EqualFold(value.Name, name) })
	}
	switch {
	case at >= 0:
		return values[at], nil
	case values == nil:
		return Value{}, fmt.Errorf("it takes no arguments: leave out %s", name)
	}
	return Value{}, fmt.Errorf("it has no argument %s: use %s", name, words.Clip(Usage(values), 1000))
}

var switches = map[string]bool{"on": true, "yes": true, "true": true, "off": false, "no": false, "false": false}

// set leaves most of a tool's arguments as text, which the tool reads by its schema.
func (s *Step) set(key, typed string, set Setter) error {
	if s.Tool == "" {
		script, err := set(s.Code, map[string]string{key: typed})
		s.Code = script.Code
		return err
	}
	key = strings.ToLower(key)
	var value any = typed
	switch s.Arguments[key].(type) {
	case bool:
		if state, known := switches[strings.ToLower(typed)]; known {
			value = state
		}
	case []any:
		if list := "[" + strings.Trim(typed, "[]()") + "]"; json.Valid([]byte(list)) {
			value = json.RawMessage(list)
		}
	}
	s.Arguments[key] = value
	return nil
}
