// Package highlight colours source code with Chroma, in the colours of the chat's theme.
package highlight

import (
	"slices"
	"strings"
	"sync"

	"charm.land/lipgloss/v2"
	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"burin/tui/style"
)

const (
	// Chroma takes some milliseconds per KB, so longer code stays plain and does not hold up a key.
	maxColouredBytes = 4000
	maxCached        = 1000
)

// languages are the lexers in use, by Chroma's names. Some of its rarer ones, such as JSONata, can loop for ever.
var languages = []string{
	"Bash", "Bash Session", "Batchfile", "C", "C#", "C++", "CSS", "Diff", "GDScript", "GLSL", "Go", "HLSL", "HTML",
	"INI", "Java", "JavaScript", "JSON", "Lua", "PowerShell", "Python", "Rust", "TOML", "TypeScript", "XML", "YAML",
}

type snippet struct {
	background     style.Background
	language, code string
}

// The inspector asks for the same lines in every frame, and Chroma is slow to find that it lacks a language.
var cache = struct {
	sync.Mutex
	coloured map[snippet]string
	lexers   map[string]chroma.Lexer
}{coloured: map[snippet]string{}, lexers: map[string]chroma.Lexer{}}

// Code colours code that has been through plain.Block. Code in an unknown language comes back as it is.
func Code(theme style.Theme, language, code string) string {
	if language == "" || len(code) > maxColouredBytes {
		return code
	}
	cache.Lock()
	defer cache.Unlock()
	key := snippet{theme.Background, language, code}
	if coloured, ok := cache.coloured[key]; ok {
		return coloured
	}
	if len(cache.coloured) >= maxCached {
		clear(cache.coloured)
		clear(cache.lexers)
	}
	lexer, ok := cache.lexers[language]
	if !ok {
		lexer = lexers.Get(language)
		cache.lexers[language] = lexer
	}
	cache.coloured[key] = colour(theme, lexer, code)
	return cache.coloured[key]
}

func colour(theme style.Theme, lexer chroma.Lexer, code string) string {
	if lexer == nil || !slices.Contains(languages, lexer.Config().Name) {
		return code
	}
	// Many lexers know a comment or a line of a diff only by its line end.
	tokens, err := chroma.Tokenise(chroma.Coalesce(lexer), nil, code+"\n")
	if err != nil {
		return code
	}
	var coloured, text strings.Builder
	for _, token := range tokens {
		text.WriteString(token.Value)
		tokenStyle, styled := styleOf(theme, token.Type)
		for i, line := range strings.Split(token.Value, "\n") {
			if i > 0 {
				coloured.WriteByte('\n')
			}
			if styled && line != "" {
				line = tokenStyle.Render(line)
			}
			coloured.WriteString(line)
		}
	}
	// Users approve the code that they see, so a lexer may not drop or change any of it.
	if text.String() != code+"\n" {
		return code
	}
	return strings.TrimSuffix(coloured.String(), "\n")
}

func styleOf(theme style.Theme, token chroma.TokenType) (lipgloss.Style, bool) {
	switch {
	case token.InCategory(chroma.Keyword), token == chroma.OperatorWord, token.InSubCategory(chroma.CommentPreproc):
		return theme.Accent, true
	case token.InCategory(chroma.Comment), token == chroma.GenericPrompt:
		return theme.Muted, true
	case token.InSubCategory(chroma.LiteralString), token == chroma.GenericInserted:
		return theme.Good, true
	case token == chroma.GenericDeleted:
		return theme.Bad, true
	case token.InSubCategory(chroma.LiteralNumber), token == chroma.GenericSubheading, token == chroma.NameVariable:
		return theme.Blue, true
	case token == chroma.NameFunction, token == chroma.NameClass, token == chroma.NameTag, token == chroma.NameBuiltin:
		return theme.Warn, true
	}
	return style.Plain, false
}
