// Package textfile reads text as people save it.
package textfile

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns a file's text; see Decode.
func Read(path string, limit int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return Decode(file, path, limit)
}

// Decode reads up to limit bytes of text and turns every line end into "\n". The text is UTF-8, unless a byte order
// mark announces another encoding. Errors refer to the source by name.
func Decode(source io.Reader, name string, limit int) (string, error) {
	decoded := transform.NewReader(source, unicode.BOMOverride(encoding.Nop.NewDecoder()))
	data, err := io.ReadAll(io.LimitReader(decoded, int64(limit)+1))
	text := string(data)
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read %s: %w", name, err)
	case len(text) > limit:
		return "", fmt.Errorf("%s is over the limit of %d KB: shorten it", name, limit>>10)
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return "", fmt.Errorf("%s is not UTF-8 text: save it as UTF-8", name)
	default:
		return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), nil
	}
}

// Find returns a file's name as it is spelled in the folder, in whatever case, or "".
func Find(folder, name string) string {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), name) {
			return entry.Name()
		}
	}
	return ""
}
