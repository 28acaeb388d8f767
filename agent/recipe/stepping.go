package recipe

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Text writes a value as a person would type it.
func Text(value any) string {
	switch value := value.(type) {
	case float64:
		return strconv.FormatFloat(value, 'g', 12, 64)
	case []any:
		return join(value, ", ")
	}
	return fmt.Sprint(value)
}

func join(values []any, separator string) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = Text(value)
	}
	return strings.Join(texts, separator)
}

// Hint gives the value's choices or range as a comment would, or "".
func (v Value) Hint() string {
	if v.Choices == nil && v.Min != nil && v.Max != nil {
		return Text(*v.Min) + ".." + Text(*v.Max)
	}
	return join(v.Choices, "|")
}

// Increment is how far one step moves a number: as its comment says, or else by a round amount that suits its size.
func (v Value) Increment() float64 {
	size := 0.0
	parts, isList := v.Value.([]any)
	if !isList {
		parts = []any{v.Value}
	}
	for _, part := range parts {
		number, _ := part.(float64)
		size = max(size, math.Abs(number))
	}
	if v.Min != nil && v.Max != nil {
		size = (*v.Max - *v.Min) / 2
	}
	switch {
	case v.Step > 0:
		return v.Step
	case v.Kind == Color:
		return 0.05
	case v.Kind == Int || (v.Kind == Vector && v.Min == nil && size >= 1 && allWhole(parts)):
		return 1 // whole numbers may be counts
	}
	return math.Pow(10, math.Floor(math.Log10(cmp.Or(size, 1)))-1)
}

func allWhole(parts []any) bool {
	return !slices.ContainsFunc(parts, func(part any) bool {
		number, _ := part.(float64)
		return number != math.Trunc(number)
	})
}

// Stepped returns the value after some steps up or down. In a list, only the given part moves.
// Text without choices stays as it is.
func (v Value) Stepped(part, steps int, increment float64) any {
	if count := len(v.Choices); count > 0 {
		at := slices.Index(v.Choices, v.Value) + cmp.Compare(steps, 0)
		return v.Choices[(max(at, -1)+count)%count]
	}
	switch value := v.Value.(type) {
	case bool:
		return !value
	case float64:
		return v.moved(value, float64(steps)*increment)
	case []any:
		parts := slices.Clone(value)
		if number, ok := parts[part].(float64); ok {
			parts[part] = v.moved(number, float64(steps)*increment)
		}
		return parts
	}
	return v.Value
}

// moved stops at the ends of the range. A number that was typed beyond them moves only toward it.
func (v Value) moved(number, by float64) float64 {
	low, high := math.Inf(-1), math.Inf(1)
	if v.Min != nil && v.Max != nil {
		low, high = *v.Min, *v.Max
	} else if v.Kind == Color {
		low, high = 0, 1
	}
	moved := max(min(low, number), min(number+by, max(high, number)))
	if math.Abs(moved) < math.Abs(by)*1e-9 {
		return 0
	}
	rounded, _ := strconv.ParseFloat(Text(moved), 64) // 0.1 + 0.2 is to be written 0.3
	return rounded
}
