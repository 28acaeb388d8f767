package tool

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"burin/agent/chat"
)

// Repair returns the calls with their arguments as they will run, so that history, exports and questions agree
// with what Blender gets.
func (r Registry) Repair(calls []chat.ToolCall) []chat.ToolCall {
	calls = slices.Clone(calls)
	for i, call := range calls {
		if t, err := r.Find(call.Name); err == nil {
			calls[i].Arguments = t.Repair(call.Arguments)
		}
	}
	return calls
}

// Repair rewrites arguments that miss the schema but have only one meaning, such as "0.3" for a number. Weak models
// write those, and some hosts turn every value into a string. All else is left as it is, for Validate to judge.
func (t Tool) Repair(text string) string {
	schema, err := t.compiled()
	if err != nil || len(text) > MaxArguments {
		return text
	}
	bare := withoutFence(strings.TrimPrefix(text, "\uFEFF"), "json")
	if !json.Valid([]byte(bare)) {
		bare = asStrictJSON(bare)
	}
	original, ok := decodeJSON(bare)
	if !ok {
		return text
	}
	arguments, ok := coerce(withoutEnvelope(original), schema.whole).(map[string]any)
	if !ok {
		return text
	}
	if code, ok := arguments["code"].(string); ok {
		arguments["code"] = withoutIndent(withoutFence(code, "python", "python3", "py", "bpy"))
	}
	if reflect.DeepEqual(original, arguments) {
		return bare
	}
	var repaired strings.Builder
	encoder := json.NewEncoder(&repaired)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(arguments) // they were decoded from JSON
	return strings.TrimSpace(repaired.String())
}

// withoutEnvelope returns the arguments that a model has put under a key of the wire format. No tool has such a key.
func withoutEnvelope(value any) any {
	if text, isText := value.(string); isText {
		if inner, ok := decodeString(text); ok {
			value = inner
		}
	}
	object, _ := value.(map[string]any)
	for _, key := range []string{"arguments", "parameters", "input"} {
		if inner := object[key]; inner != nil && len(object) == 1 {
			return withoutEnvelope(inner)
		}
	}
	return value
}

// decodeJSON keeps numbers as they were written.
func decodeJSON(text string) (value any, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	ok = json.Valid([]byte(text)) && decoder.Decode(&value) == nil
	return value, ok
}

// coerce returns the value in the form that the schema asks for, or else unchanged. Nil means absent.
func coerce(value any, schema *jsonschema.Schema) any {
	if schema == nil || value == nil {
		return value
	}
	if form := formFor(jsonType(value), schema); form != nil {
		return coerceParts(value, form)
	}
	list := formFor("array", schema)
	if text, ok := value.(string); ok {
		// In a list of names, "12" and "null" are names.
		isName := list != nil && list.Items != nil && list.Items.Type == "string"
		inner, ok := decodeString(text)
		switch {
		case ok && formFor(jsonType(inner), schema) != nil:
			return coerce(inner, schema)
		case ok && inner == nil && !isName, text == "" && list == nil:
			return nil
		}
	}
	if list != nil && list.Items != nil && value != "" {
		if item := coerce(value, list.Items); formFor(jsonType(item), list.Items) != nil {
			return []any{item}
		}
	}
	return coerceScalar(value, schema)
}

// coerceScalar takes a number for its text, 1 and 0 for true and false, and a list of one for its item.
func coerceScalar(value any, schema *jsonschema.Schema) any {
	switch value := value.(type) {
	case json.Number:
		if formFor("boolean", schema) != nil && (value == "0" || value == "1") {
			return value == "1"
		}
		if formFor("string", schema) != nil {
			return value.String()
		}
	case []any:
		if len(value) == 1 && formFor(jsonType(value[0]), schema) != nil {
			return coerce(value[0], schema)
		}
	}
	return value
}

// coerceParts goes into a value that already has the right type.
func coerceParts(value any, schema *jsonschema.Schema) any {
	switch value := value.(type) {
	case string:
		return enumMember(value, schema.Enum)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = coerce(item, schema.Items)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(value))
		for name, field := range value {
			// Where the schema names no such field, null may be a value in its own right.
			property := schema.Properties[name]
			if field = coerce(field, property); field != nil || property == nil {
				fields[name] = field
			}
		}
		return fields
	}
	return value
}

// formFor returns the schema, or its alternative, that takes values of this type, or nil.
func formFor(kind string, schema *jsonschema.Schema) *jsonschema.Schema {
	for _, form := range append([]*jsonschema.Schema{schema}, schema.AnyOf...) {
		if form.Type == kind || (form.Type == "integer" && kind == "number") {
			return form
		}
	}
	return nil
}

func jsonType(value any) string {
	switch value.(type) {
	case string:
		return "string"
	case json.Number:
		return "number"
	case bool:
		return "boolean"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "null"
}

// decodeString reads the value that a string spells out, as JSON or as Python prints it.
func decodeString(text string) (any, bool) {
	text = strings.TrimSpace(text)
	if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		text = strings.ToLower(text)
	}
	value, ok := decodeJSON(asStrictJSON(text))
	if again, isString := value.(string); isString {
		return decodeString(again)
	}
	return value, ok
}

// enumMember returns the one member that differs from the text only in letter case or spaces around it.
func enumMember(text string, members []any) string {
	var matches []string
	for _, member := range members {
		if name, ok := member.(string); ok && strings.EqualFold(name, strings.TrimSpace(text)) {
			matches = append(matches, name)
		}
	}
	if len(matches) != 1 {
		return text
	}
	return matches[0]
}
