// Package words writes numbers and values briefly, for people and models alike.
package words

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Value writes a decoded JSON value briefly.
func Value(value any) string {
	switch v := value.(type) {
	case nil:
		return "none"
	case float64:
		text := strings.TrimRight(strings.TrimRight(strconv.FormatFloat(v, 'f', 3, 64), "0"), ".")
		if strings.Trim(text, "-0") == "" {
			// Too small for three decimals. Adding zero turns -0 into 0.
			return strconv.FormatFloat(v+0, 'g', 2, 64)
		}
		return text
	case []any:
		parts := make([]string, len(v))
		for i, item := range v {
			parts[i] = Value(item)
		}
		return "(" + strings.Join(parts, ", ") + ")"
	case map[string]any:
		if count, ok := v["count"]; ok {
			return Value(count) + " items"
		}
		return Value(v["vertices"]) + " vertices, " + Value(v["faces"]) + " faces"
	}
	return fmt.Sprint(value)
}

// Count writes a number with its noun: "1 mesh", "2 meshes".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "sh") || strings.HasSuffix(noun, "ch"):
		noun += "es"
	case noun == "vertex":
		noun = "vertices"
	case strings.HasSuffix(noun, "ry"):
		noun = noun[:len(noun)-1] + "ies"
	case !strings.HasSuffix(noun, "s"):
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Duration writes a time briefly.
func Duration(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

// Quote puts a text in quotes as it was typed, on one line and with at most this many characters.
func Quote(text string, limit int) string {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	line := []rune(strings.Join(strings.FieldsFunc(text, isGap), " "))
	if len(line) > limit {
		line = append(line[:limit-1], '…')
	}
	return `"` + string(line) + `"`
}

// Clip cuts text to at most this many bytes, between characters.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len("…")], "") + "…"
}
