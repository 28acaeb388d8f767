package assets

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	maxScanned   = 256 << 20 // of a model, for the names of its files
	maxReference = 1024
)

var (
	// referenceEnd matches the extension of a file that a model may refer to.
	referenceEnd = regexp.MustCompile(`(?i)^\.(png|jpe?g|tiff?|exr|hdr|webp|tga|bmp|dds|psd|mtl|usd[acz]?)`)
	// textureFolder matches the names of the folders in which artists keep a model's images.
	textureFolder = regexp.MustCompile(`(?i)tex|maps?$|images?$|materials?$|\.fbm$`)
	tileNumber    = regexp.MustCompile(`1\d{3}$`)
)

// ReferencesOf finds the files that a model names: where it says, or else by their names among the given files, in its
// own folder, and in the texture folders in and beside that.
func ReferencesOf(model string, among []string) []string {
	search := referenceSearch{byStem: map[string][]string{}, seen: map[string]bool{model: true}}
	dir := filepath.Dir(model)
	inTextureFolders := append(textureFiles(dir), textureFiles(filepath.Dir(dir))...)
	for _, file := range slices.Concat(among, filesIn(dir), inTextureFolders) {
		if referenceEnd.MatchString(filepath.Ext(file)) {
			search.byStem[stem(file)] = append(search.byStem[stem(file)], file)
		}
	}
	data := readStart(model)
	if isCompressed(data) {
		search.addAll(slices.Concat(among, inTextureFolders))
		if beside := filesIn(dir); len(Models("", beside)) == 1 { // the folder is this model's own
			search.addAll(beside)
		}
	}
	search.follow(model, data)
	return search.files
}

type referenceSearch struct {
	files  []string
	byStem map[string][]string
	seen   map[string]bool
}

func (s *referenceSearch) follow(file string, data []byte) {
	dir := filepath.Dir(file)
	for _, written := range gltfParts(file, data) {
		if filepath.IsLocal(written) || referenceEnd.MatchString(path.Ext(written)) || Suffix(written) == ".bin" {
			s.add(filepath.Join(dir, written))
		}
		s.addAll(s.byStem[stem(written)])
	}
	if Suffix(file) == ".obj" { // Blender also tries a library that is named as the model is
		s.addAll(s.byStem[stem(file)])
	}
	for _, text := range mentions(data) {
		for _, written := range endings(text) {
			s.addAll(s.byStem[stem(written)])
			if !filepath.IsAbs(written) {
				written = filepath.Join(dir, written)
			}
			s.add(written)
		}
	}
}

// addAll adds those of some files that a model can refer to.
func (s *referenceSearch) addAll(files []string) {
	for _, file := range files {
		if referenceEnd.MatchString(filepath.Ext(file)) {
			s.add(file)
		}
	}
}

func (s *referenceSearch) add(file string) {
	if s.seen[file] || len(s.files) >= MaxFiles {
		return
	}
	s.seen[file] = true
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return
	}
	s.files = append(s.files, file)
	if suffix := Suffix(file); suffix == ".mtl" || strings.HasPrefix(suffix, ".usd") {
		s.follow(file, readStart(file))
	}
}

func gltfParts(file string, data []byte) (paths []string) {
	var gltf struct{ Buffers, Images []struct{ URI string } }
	const glbHeader = 20
	if Suffix(file) == ".glb" && len(data) > glbHeader {
		data = data[glbHeader:]
	} else if Suffix(file) != ".gltf" {
		return nil
	}
	_ = json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff")))).Decode(&gltf)
	for _, part := range append(gltf.Buffers, gltf.Images...) {
		if part.URI == "" || len(part.URI) > maxReference {
			continue
		}
		written, err := url.PathUnescape(part.URI)
		if err != nil {
			written = part.URI
		}
		paths = append(paths, strings.ReplaceAll(written, `\`, "/"))
	}
	return paths
}

// mentions returns each run of text in a file of any format that ends like a file's name.
func mentions(data []byte) (texts []string) {
	const longestExtension = len(".jpeg")
	seen := map[string]bool{}
	for at, character := range data {
		// Most dots are in numbers, and a regular expression would be slow to say so.
		if character != '.' || at+1 == len(data) || data[at+1] < 'A' {
			continue
		}
		extension := referenceEnd.Find(data[at:min(at+longestExtension, len(data))])
		if extension == nil {
			continue
		}
		start := at
		for start > max(0, at-maxReference) && data[start-1] >= ' ' && data[start-1] != '"' {
			start--
		}
		text := strings.ReplaceAll(string(data[start:at+len(extension)]), `\`, "/")
		if !seen[text] && len(texts) < MaxFiles {
			seen[text] = true
			texts = append(texts, text)
		}
	}
	return texts
}

// endings returns what the path at the end of a text may be. A name can hold spaces, and options may stand before it.
func endings(text string) []string {
	const most = 16
	found := []string{text}
	for at := len(text) - 1; at >= 0 && len(found) < most; at-- {
		if strings.IndexByte(" @>'", text[at]) >= 0 {
			found = append(found, text[at+1:])
		}
	}
	for _, ending := range found {
		if fromBlend, ok := strings.CutPrefix(ending, "//"); ok {
			found = append(found, fromBlend)
		}
	}
	return found
}

// stem is what a file's name has in common with the same image in another case, format or tile.
func stem(file string) string {
	name := strings.ToLower(path.Base(filepath.ToSlash(file)))
	return tileNumber.ReplaceAllString(strings.TrimSuffix(name, path.Ext(name)), "<udim>")
}

// isCompressed reports whether this is a .blend or USD file in which names cannot be read.
func isCompressed(data []byte) bool {
	const zstandard = "\x28\xb5\x2f\xfd"
	return bytes.HasPrefix(data, []byte(zstandard)) || bytes.HasPrefix(data, []byte("PXR-USDC"))
}

// readStart leaves it to Blender to report a file that cannot be read.
func readStart(file string) []byte {
	opened, err := os.Open(file)
	if err != nil {
		return nil
	}
	defer opened.Close()
	var source io.Reader = io.NewSectionReader(opened, 0, maxScanned)
	if unzipped, err := gzip.NewReader(opened); err == nil { // as older Blenders compress their files
		source = io.LimitReader(unzipped, maxScanned)
	}
	data, _ := io.ReadAll(source)
	return data
}

func filesIn(dir string) (files []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}

func textureFiles(dir string) (files []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.Type().IsRegular() && textureFolder.MatchString(entry.Name()) {
			folder := filepath.Join(dir, entry.Name())
			for _, name := range FilesUnder(folder) {
				files = append(files, filepath.Join(folder, name))
			}
		}
	}
	return files
}
