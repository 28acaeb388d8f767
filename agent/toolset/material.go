package toolset

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"burin/agent/tool"
)

// maxFolderEntries stops a search for maps that was pointed at a whole library or a home folder.
const maxFolderEntries = 20_000

// These descriptions ask for the list of presets.
var presetListWords = []string{"", "list", "presets"}

func (s Setup) makeMaterial() tool.Tool {
	made := kitTool("make_material", "looks.materials.make", tool.Edits)
	fromWords := made.Plan
	made.Plan = func(raw json.RawMessage) (tool.Plan, error) {
		var arguments object
		err := json.Unmarshal(raw, &arguments)
		image, _ := arguments["image"].(string)
		if err != nil || image == "" {
			plan, err := fromWords(raw)
			description, _ := arguments["description"].(string)
			plan.Call.Edits = !slices.Contains(presetListWords, strings.ToLower(strings.TrimSpace(description)))
			if !plan.Call.Edits {
				plan.Call.Function, plan.Call.Arguments = "looks.presets.catalogue", nil
			}
			return plan, err
		}
		return tool.Plan{Run: func(job *tool.Job) (tool.Result, error) {
			files, err := materialFiles(localPath(image, job.Status().File))
			if err != nil {
				return tool.Result{}, err
			}
			return s.editWith(job, files, "looks.materials.make", "image", arguments)
		}}, nil
	}
	return made
}

// materialFiles returns one picture, or the images in a folder and below it.
func materialFiles(path string) (fileSet, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return localFiles(path)
	}
	set := fileSet{dir: filepath.Dir(path), main: filepath.Base(path)}
	seen := 0
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		seen++
		switch {
		case err != nil:
			return fmt.Errorf("cannot read the folder %s (%w): check its permissions", path, err)
		case seen > maxFolderEntries:
			return fmt.Errorf("%s holds over %d files: give the folder of one texture set", path, maxFolderEntries)
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && imageFile.MatchString(name):
			set.names = append(set.names, set.main+"/"+name)
		}
		return nil
	})
	if err == nil && set.names == nil {
		err = fmt.Errorf("the folder %s holds no images: check the path", path)
	}
	return set, err
}
