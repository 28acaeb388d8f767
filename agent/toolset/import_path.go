package toolset

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"burin/agent/assets"
	"burin/agent/tool"
)

const otherModelsShown = 8

// delivery is a folder as a shop delivers it, or an archive's files.
type delivery struct {
	dir   string
	names []string
	// title names what is imported, and kind is "folder" or "archive".
	title, kind string
	// imagesBeside are the paths of the images in the folder that held the archive, if that folder was asked for.
	imagesBeside []string
}

// importPath imports a file, or the best of what a folder or an archive holds.
func (s Setup) importPath(job *tool.Job, path string, where placement) (tool.Result, error) {
	info, err := statInput(path)
	switch {
	case err != nil:
		return tool.Result{}, err
	case info.IsDir():
		return s.importFolder(job, path, where)
	case assets.IsArchive(path):
		return s.importArchive(job, path, nil, where)
	case imageFile.MatchString(path):
		return s.importFiles(job, newFileSet(path, []string{path}), where, object{})
	}
	return s.importModel(job, path, delivery{}, where)
}

func (s Setup) importFolder(job *tool.Job, dir string, where placement) (tool.Result, error) {
	d := delivery{dir: dir, names: assets.FilesUnder(dir), title: filepath.Base(dir), kind: "folder"}
	archives := slices.DeleteFunc(slices.Clone(d.names), func(name string) bool { return !assets.IsArchive(name) })
	// An unpacked download often still has its model in an archive, beside a folder of textures.
	if len(archives) == 1 && len(where.Objects) == 0 && assets.Models(dir, d.names) == nil {
		return s.importArchive(job, filepath.Join(dir, archives[0]), inFolder(dir, imagesAmong(d.names)), where)
	}
	return s.importDelivery(job, d, where)
}

func (s Setup) importArchive(job *tool.Job, path string, imagesBeside []string, where placement) (tool.Result, error) {
	client := s.Assets
	if client == nil {
		cache, err := os.MkdirTemp("", "burin-")
		if err != nil {
			return tool.Result{}, err
		}
		defer os.RemoveAll(cache)
		client = &assets.Client{Cache: cache}
	}
	job.Progress("unpacking %s", filepath.Base(path))
	dir, err := client.Unzip(job.Context(), path)
	if err != nil {
		return tool.Result{}, err
	}
	title := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return s.importDelivery(job, delivery{dir, assets.FilesUnder(dir), title, "archive", imagesBeside}, where)
}

func (s Setup) importDelivery(job *tool.Job, d delivery, where placement) (tool.Result, error) {
	if len(d.names) > assets.MaxFiles {
		return tool.Result{}, fmt.Errorf("%s holds more than %d files: give the model's own folder, or its file",
			d.title, assets.MaxFiles)
	}
	models, images := assets.Models(d.dir, d.names), imagesAmong(d.names)
	if len(images) > 0 && (len(where.Objects) > 0 || !d.hasRealModel(models)) {
		main := filepath.Join(d.dir, hdriAmong(images))
		return s.importFiles(job, newFileSet(main, inFolder(d.dir, images)), where, object{"name": d.title})
	}
	if len(models) == 0 {
		return tool.Result{}, fmt.Errorf("%s holds no model and no images, only %s: check the path",
			d.title, cmp.Or(someOf(d.names), "empty folders"))
	}
	var readable []string
	if err := job.Query(kitCall("files.formats.readable", nil), &readable); err != nil {
		return tool.Result{}, err
	}
	// If this Blender can read none, it says so for the best.
	best := max(0, slices.IndexFunc(models, func(name string) bool {
		return slices.Contains(readable, assets.Suffix(name))
	}))
	chosen := models[best]
	result, err := s.importModel(job, filepath.Join(d.dir, chosen), d, where)
	note := "Chose " + chosen + "."
	if others := slices.Delete(models, best, best+1); len(others) > 0 {
		note += fmt.Sprintf(" Not imported, in %s: %s.", d.dir, someOf(others))
	}
	if err != nil {
		return result, fmt.Errorf("%w\n%s", err, note)
	}
	result.Text = note + "\n" + result.Text
	return result, nil
}

// hasRealModel is false for a texture set, which may come with a logo, or with its material for several programs.
func (d delivery) hasRealModel(models []string) bool {
	hasMaterialX := slices.ContainsFunc(d.names, func(name string) bool { return assets.Suffix(name) == ".mtlx" })
	return slices.ContainsFunc(models, func(name string) bool {
		suffix := assets.Suffix(name)
		isOnlyMaterial := hasMaterialX && (suffix == ".blend" || strings.HasPrefix(suffix, ".usd"))
		return suffix != ".svg" && !isOnlyMaterial
	})
}

// hdriAmong returns the image that is an HDRI, or "" if the images are maps, which may be EXR files too.
func hdriAmong(images []string) string {
	for _, name := range images {
		isNamed := strings.Contains(strings.ToLower(filepath.Base(name)), "hdr")
		if suffix := assets.Suffix(name); suffix == ".hdr" || suffix == ".exr" && (isNamed || len(images) == 1) {
			return name
		}
	}
	return ""
}

func (s Setup) importModel(job *tool.Job, model string, d delivery, where placement) (tool.Result, error) {
	delivered := append(inFolder(d.dir, d.names), d.imagesBeside...)
	references := assets.ReferencesOf(model, delivered)
	if d.kind == "archive" { // a stranger's file gets none of the user's own
		references = slices.DeleteFunc(references, func(file string) bool { return !slices.Contains(delivered, file) })
	}
	files := newFileSet(model, slices.Concat([]string{model}, references, imagesAmong(delivered)))
	arguments := object{"came_in": d.kind}
	if strings.HasPrefix(filepath.Base(model), "scene.") { // as Sketchfab names every model
		arguments["name"] = d.title
	}
	return s.importFiles(job, files, where, arguments)
}

func someOf(names []string) string {
	if len(names) > otherModelsShown {
		return fmt.Sprintf("%s and %d more", someOf(names[:otherModelsShown]), len(names)-otherModelsShown)
	}
	return strings.Join(names, ", ")
}
