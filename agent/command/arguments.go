package command

import (
	"fmt"
	"regexp"
	"strings"

	"burin/agent/words"
)

var (
	keyAndValue = regexp.MustCompile(`(?s)^([\pL_][\pL\pN_]*)\s*=(.*)$`)
	// A key, with any quoted value that follows it. What looks like a key inside those quotes is thus passed over.
	typedKey = regexp.MustCompile(`(?:^|\s)[\pL_][\pL\pN_]*\s*=(?:\s*(?:"[^"]*"|'[^']*'))?`)
)

// SplitArguments cuts what was typed in the chat into KEY=VALUE pairs. A value runs up to the next key, so that
// "AT=(1, 2, 3)" and Windows paths need no quotes.
func SplitArguments(typed string) (pairs []string) {
	start := 0
	for _, key := range append(typedKey.FindAllStringIndex(typed, -1), []int{len(typed)}) {
		if pair := strings.TrimSpace(typed[start:key[0]]); pair != "" {
			pairs = append(pairs, pair)
		}
		start = key[0]
	}
	return pairs
}

// ParseArguments reads KEY=VALUE pairs. The values stay text, since only the script knows their kinds.
func ParseArguments(pairs []string) (map[string]string, error) {
	values, seen := map[string]string{}, map[string]bool{}
	for _, pair := range pairs {
		match := keyAndValue.FindStringSubmatch(pair)
		if match == nil {
			return nil, fmt.Errorf("%s is not KEY=VALUE: write it like COUNT=16", words.Quote(pair, 40))
		}
		key := match[1]
		if seen[strings.ToLower(key)] {
			return nil, fmt.Errorf("%s is given twice: keep one", key)
		}
		values[key], seen[strings.ToLower(key)] = unquote(strings.TrimSpace(match[2])), true
	}
	return values, nil
}

func unquote(value string) string {
	last := len(value) - 1
	if last > 0 && value[0] == value[last] && (value[0] == '"' || value[0] == '\'') {
		return value[1:last]
	}
	return value
}
