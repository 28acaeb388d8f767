package provider

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
)

// decodeLeniently reports whether data is JSON. A field of an unexpected type is skipped, and the others are filled.
// The types below never return an error, because that would stop the decoder.
func decodeLeniently(data []byte, result any) bool {
	err := json.Unmarshal(data, result)
	_, wrongType := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || wrongType
}

func present(raw json.RawMessage) bool { return len(raw) > 0 && string(raw) != "null" }

// filled reports whether a field holds more than one of the ways to write "nothing".
func filled(raw json.RawMessage) bool {
	return present(raw) && !slices.Contains([]string{"false", "0", `""`, "{}", "[]"}, string(raw))
}

// number reads a number that is not negative, in quotes or not.
func number(data []byte) (float64, bool) {
	value, err := strconv.ParseFloat(string(bytes.Trim(data, `"`)), 64)
	return value, err == nil && value >= 0 && value <= math.MaxInt32
}

// count is a number of tokens, or zero.
type count int

func (c *count) UnmarshalJSON(data []byte) error {
	if value, ok := number(data); ok {
		*c = count(value)
	}
	return nil
}

// position is the index of a call, or nil.
type position struct{ index *int }

func (p *position) UnmarshalJSON(data []byte) error {
	if value, ok := number(data); ok {
		p.index = new(int(value))
	}
	return nil
}

// dollars is a cost, which some services break down in an object.
type dollars float64

func (d *dollars) UnmarshalJSON(data []byte) error {
	var breakdown struct {
		Total json.RawMessage `json:"total_cost"`
	}
	if json.Unmarshal(data, &breakdown) == nil {
		data = breakdown.Total
	}
	if value, ok := number(data); ok {
		*d = dollars(value)
	}
	return nil
}

// verbatim is a string's text, or the JSON of a value that a server has parsed, such as a call's arguments.
type verbatim string

func (v *verbatim) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(v)) != nil {
		*v = verbatim(data)
	}
	return nil
}

// content is a string, or parts, of which some may be the model's thinking.
type content struct{ text, thinking string }

func (c *content) UnmarshalJSON(data []byte) error {
	var value any
	decodeLeniently(data, &value)
	var text, thinking strings.Builder
	collectText(value, &text, &thinking)
	*c = content{text.String(), thinking.String()}
	return nil
}

func (c content) all() string { return c.thinking + c.text }

func collectText(value any, text, thinking *strings.Builder) {
	switch v := value.(type) {
	case string:
		text.WriteString(v)
	case []any:
		for _, part := range v {
			collectText(part, text, thinking)
		}
	case fields:
		if v["type"] == "thinking" || v["type"] == "reasoning" {
			text = thinking
		}
		collectText(v["thinking"], thinking, thinking)
		collectText(v["text"], text, thinking)
	}
}
