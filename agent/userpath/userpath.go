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
	// A file whose name really has quotes or backslashes is taken as it is.
	if _, err := os.Lstat(path); err != nil {
		path = expand(unquote(path))
	}
	absolute, _ := filepath.Abs(path)
	return absolute
}

// unquote removes the quotes or the backslash escapes that a terminal adds to a dragged path.
func unquote(path string) string {
	last := len(path) - 1
	if last > 0 && path[0] == path[last] && (path[0] == '"' || path[0] == '\'') {
		return path[1:last]
	}
	if filepath.Separator == '/' {
		return escaped.ReplaceAllString(path, "$1")
	}
	return path
}

// expand resolves a file:// URL and a leading ~.
func expand(path string) string {
	if parsed, err := url.Parse(path); err == nil && parsed.Scheme == "file" {
		path = parsed.Path
		if rest := strings.TrimPrefix(path, "/"); filepath.VolumeName(rest) != "" { // file:///C:/folder
			path = rest
		}
	}
	inHome := path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")
	if home, err := os.UserHomeDir(); err == nil && inHome {
		return home + path[1:]
	}
	return path
}
