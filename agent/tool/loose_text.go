package tool

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// looseToken matches strings whole, so that nothing inside one is taken for another token.
	looseToken = regexp.MustCompile(
		`(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|,\s*[\]})]|[()]|\b(?:True|False|None)\b|\B\.\d`)
	strictTokens = strings.NewReplacer("(", "[", ")", "]", "True", "true", "False", "false", "None", "null", ".", "0.")
	// The first two pairs change nothing. They keep an escape from being read in halves.
	strictCharacters = strings.NewReplacer(
		`\\`, `\\`, `\"`, `\"`, `\'`, `'`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
)

// asStrictJSON rewrites what models write in place of JSON: Python's literals, a comma after the last item, and line
// breaks inside strings. It leaves JSON as it is, and does not check its result.
func asStrictJSON(text string) string {
	return looseToken.ReplaceAllStringFunc(text, func(token string) string {
		if token[0] == '"' || token[0] == '\'' {
			return `"` + strictCharacters.Replace(token[1:len(token)-1]) + `"`
		}
		return strictTokens.Replace(strings.TrimPrefix(token, ","))
	})
}

var openingFence = regexp.MustCompile("^(`{3,}|~{3,})[ \t]*(\\w*)[ \t\r]*\n")

var oneLineFence = regexp.MustCompile("^```([^`\n]+)```$")

// withoutIndent removes an indent that all lines share, which Python would refuse.
func withoutIndent(code string) string {
	var indent string
	var plain strings.Builder
	for line := range strings.Lines(code) {
		isBlank := strings.TrimSpace(line) == ""
		if indent == "" && !isBlank {
			indent = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		}
		if !isBlank && (indent == "" || !strings.HasPrefix(line, indent)) {
			return code
		}
		plain.WriteString(strings.TrimPrefix(line, indent))
	}
	return plain.String()
}

// withoutFence returns the inside of a text that is one Markdown code block, in one of the languages or in none.
func withoutFence(text string, languages ...string) string {
	block := strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF"))
	if line := oneLineFence.FindStringSubmatch(block); line != nil {
		first, rest, _ := strings.Cut(line[1], " ")
		if slices.Contains(languages, strings.ToLower(first)) {
			return strings.TrimSpace(rest)
		}
		return strings.TrimSpace(line[1])
	}
	opening := openingFence.FindStringSubmatch(block)
	if opening == nil {
		return text
	}
	fence, language := opening[1], strings.ToLower(opening[2])
	inside, closed := strings.CutSuffix(block[len(opening[0]):], fence)
	isOneBlock := !strings.Contains("\n"+inside, "\n"+fence) && !openingFence.MatchString(strings.TrimSpace(inside))
	if !closed || !isOneBlock || (language != "" && !slices.Contains(languages, language)) {
		return text
	}
	return strings.TrimRight(inside, " \t\r\n")
}
