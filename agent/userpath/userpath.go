// Package userpath reads paths as people type, paste and drag them.
package userpath

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var escaped = regexp.MustCompile(`\\(.)`)

// Clean returns an absolute path for text that may be quoted, escaped, a file:// URL, or start with ~.
func Clean(typed string) string {
	path := strings.TrimSpace(typed)
	if _, err := os.Lstat(path); err != nil {
		if last := len(path) - 1; last > 0 && path[0] == path[last] && strings.ContainsRune(`"'`, rune(path[0])) {
			path = path[1:last]
		} else if filepath.Separator == '/' {
			path = escaped.ReplaceAllString(path, "$1")
		}
		if parsed, err := url.Parse(path); err == nil && parsed.Scheme == "file" {
			path = parsed.Path
		}
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(path)+"/", "~/") {
			path = home + path[1:]
		}
	}
	absolute, _ := filepath.Abs(path)
	return absolute
}
