package toolset

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
)

const (
	forGame  = "game"
	forPrint = "print"

	defaultTextureSize = 1024
	minTextureSize     = 16
	maxTextureSize     = 8192
	minTriangles       = 4
	maxLODs            = 7
)

var (
	exportFormats  = []string{".glb", ".gltf", ".fbx", ".obj", ".usd", ".usda", ".usdc", ".usdz", ".stl", ".ply"}
	printFormats   = []string{".stl", ".ply"}
	oneFileFormats = []string{".glb", ".fbx", ".usdz", ".stl", ".ply"}
)

type exportArguments struct {
	Path, Target, Engine string
	Objects              []string
	Triangles            int
	TextureSize          int `json:"texture_size"`
	LODs                 any
}

// exportRequest is the arguments once they are checked, with their defaults.
type exportRequest struct {
	exportArguments
	extension string
	// levels holds a number of triangles for each LOD, or below 1 a share of the full number.
	levels []float64
}

func (a exportArguments) request() (r exportRequest, err error) {
	a.Path = strings.Trim(strings.TrimSpace(a.Path), `"'`)
	r = exportRequest{exportArguments: a, extension: strings.ToLower(filepath.Ext(a.Path))}
	if r.Target == "" && r.Engine == "" && slices.Contains(printFormats, r.extension) {
		r.Target = forPrint
	}
	r.Target = cmp.Or(r.Target, forGame)
	r.TextureSize = cmp.Or(r.TextureSize, defaultTextureSize)
	r.levels, err = parseLODs(a.LODs)
	switch {
	case !slices.Contains(exportFormats, r.extension) || strings.EqualFold(filepath.Base(a.Path), r.extension):
		err = fmt.Errorf("cannot export to %q: give a file name that ends in one of %s",
			a.Path, strings.Join(exportFormats, " "))
	case r.Triangles != 0 && r.Triangles < minTriangles:
		err = fmt.Errorf("triangles must be at least %d: leave it out to keep them all", minTriangles)
	case r.TextureSize < minTextureSize || r.TextureSize > maxTextureSize:
		err = fmt.Errorf("texture_size must be from %d to %d", minTextureSize, maxTextureSize)
	case r.Target == forPrint && (r.levels != nil || r.Engine != ""):
		err = errors.New("lods and engine are for games: leave them out, or give the target game")
	}
	return r, err
}

// parseLODs takes a number of levels, each with half the triangles of the one before, or a list.
func parseLODs(given any) (levels []float64, err error) {
	invalid := fmt.Errorf(
		"lods must be a number of extra levels up to %d, or falling triangle counts such as [2000, 500]", maxLODs)
	switch given := given.(type) {
	case float64:
		if given < 0 || given > maxLODs {
			return nil, invalid
		}
		for level := range int(given) {
			levels = append(levels, math.Pow(0.5, float64(level+1)))
		}
	case []any:
		for i, entry := range given {
			level, _ := entry.(float64)
			if i == 0 && level == 1 { // the full mesh, in a list of shares
				continue
			}
			if level <= 0 || len(levels) == maxLODs || (levels != nil && level >= levels[len(levels)-1]) {
				return nil, invalid
			}
			levels = append(levels, level)
		}
	}
	return levels, nil
}

func (r exportRequest) isOneFile() bool {
	return r.levels == nil && slices.Contains(oneFileFormats, r.extension)
}

// settings are the arguments of the kit's exporting/request.py.
func (r exportRequest) settings(fileName string) object {
	return object{
		"name":         strings.TrimSuffix(fileName, filepath.Ext(fileName)) + r.extension,
		"objects":      r.Objects,
		"target":       r.Target,
		"engine":       r.Engine,
		"triangles":    r.Triangles,
		"texture_size": r.TextureSize,
		"lods":         r.levels,
	}
}
