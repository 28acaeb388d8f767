package toolset

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"burin/agent/chat"
	"burin/agent/picture"
	"burin/agent/tool"
	"burin/agent/words"
	"burin/blenderlink"
)

// exporting is one run of export_asset. The files land on Burin's machine, wherever Blender runs.
type exporting struct {
	backgroundJob
	request exportRequest
	path    string
	// existing holds the files that were there before, and that may be replaced.
	existing map[string]bool
	written  []string
}

func (s Setup) exportAsset() tool.Tool {
	return tool.Tool{
		ToolSpec: spec("export_asset"),
		Access:   tool.Writes,
		Plan: tool.Typed(func(a exportArguments) (tool.Plan, error) {
			request, err := a.request()
			return tool.Plan{Run: func(job *tool.Job) (tool.Result, error) {
				e := &exporting{
					backgroundJob: backgroundJob{Job: job},
					request:       request,
					path:          localPath(request.Path, job.Status().File),
					existing:      map[string]bool{},
				}
				defer func() { recordWritten(job, e.written, e.existing) }()
				return e.run(s.Pictures)
			}}, err
		}),
	}
}

func (e *exporting) run(pictures picture.Store) (tool.Result, error) {
	// Side files are known only afterwards, and one question then covers them all.
	if e.request.isOneFile() {
		if err := e.approveReplacing([]string{e.path}); err != nil {
			return tool.Result{}, err
		}
	}
	if err := checkWritable(e.path); err != nil {
		return tool.Result{}, err
	}
	if err := e.begin("exporting.request.start", e.request.settings(filepath.Base(e.path))); err != nil {
		return tool.Result{}, err
	}
	defer e.finish()
	made, err := e.follow()
	if err != nil {
		return tool.Result{}, err
	}
	source, sourceErr := e.picture("source.png")
	result, resultErr := e.picture("result.png")
	if err := cmp.Or(sourceErr, resultErr); err != nil {
		return tool.Result{}, err
	}
	if err := e.deliver(made.Files); err != nil {
		return tool.Result{}, err
	}
	tiles := []picture.Tile{
		{Label: "source", Image: picture.OnGrey(source)},
		{Label: "file", Image: picture.OnGrey(result)},
	}
	stored, err := pictures.Save(picture.Sheet(tiles, len(tiles)))
	shown := made.describe(e.request, picture.Difference(source, result))
	text := strings.Join(append([]string{shown.Text}, shown.Warnings...), "\n? ")
	if made.Print != nil {
		// The findings are about the file's solid, which a script in the open scene would not reach.
		review := printArea.review(*made.Print)
		for i := range review.Findings {
			review.Findings[i].Fix = nil
		}
		shown.Reviews = []tool.Review{review}
		text += "\n" + printArea.describe(*made.Print)
	}
	return tool.Result{Text: words.Clip(text, textBudget), Images: []chat.Image{stored}, Report: &shown}, err
}

// follow shows the progress until the other Blender is done, and returns its account.
func (e *exporting) follow() (made exportAccount, err error) {
	shownProgress := ""
	for {
		state, err := e.poll(0)
		if err != nil {
			return made, err
		}
		if state.Failed {
			reason := blenderlink.LastLines(state.Log)
			return made, fmt.Errorf("the export failed (%s): try fewer objects, or another format", reason)
		}
		if state.Exited {
			break
		}
		if now := cmp.Or(state.Progress, shownProgress, "starting"); now != shownProgress {
			shownProgress = now
			e.Progress("%s", now)
		}
		if err := e.Pause(backgroundPoll); err != nil {
			return made, err
		}
	}
	var data bytes.Buffer
	if err := download(e.Job, e.folder, "result.json", &data); err != nil {
		return made, err
	}
	if err := json.Unmarshal(data.Bytes(), &made); err != nil {
		return made, err
	}
	if made.Error != "" {
		return made, errors.New(made.Error)
	}
	return made, nil
}

func (e *exporting) picture(name string) (image.Image, error) {
	var data bytes.Buffer
	if err := download(e.Job, e.folder, name, &data); err != nil {
		return nil, err
	}
	return picture.Decode(data.Bytes())
}

// deliver fetches all files before it puts any in place, so that a stop cannot leave a mix of old and new.
func (e *exporting) deliver(names []string) error {
	paths := make([]string, len(names))
	for i, name := range names {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("the exporter made %q, which lies outside the folder: use another format", name)
		}
		paths[i] = filepath.Join(filepath.Dir(e.path), name)
	}
	// The file that was asked for keeps its name, although exporters write the extension in lower case.
	if main := slices.IndexFunc(paths, func(path string) bool { return strings.EqualFold(path, e.path) }); main >= 0 {
		paths[main] = e.path
	}
	if err := e.approveReplacing(paths); err != nil {
		return err
	}
	drafts, err := os.MkdirTemp(filepath.Dir(e.path), ".burin-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(drafts)
	draft := func(index int) string { return filepath.Join(drafts, fmt.Sprint(index)) }
	for i, name := range names {
		e.Progress("fetching file %d of %d", i+1, len(names))
		if err := cmp.Or(checkWritable(paths[i]), downloadFile(e.Job, e.folder, "out/"+name, draft(i))); err != nil {
			return err
		}
	}
	for i, path := range paths {
		if err := os.Rename(draft(i), path); err != nil {
			return err
		}
		e.written = append(e.written, path)
	}
	return nil
}

// approveReplacing asks about those files that exist and were not asked about before.
func (e *exporting) approveReplacing(paths []string) error {
	byFolder := map[string][]string{}
	for _, path := range paths {
		info, err := os.Lstat(path)
		if err != nil || e.existing[path] {
			continue
		}
		if info.IsDir() {
			return fmt.Errorf("%s is a folder: choose another path", path)
		}
		e.existing[path] = true
		byFolder[filepath.Dir(path)] = append(byFolder[filepath.Dir(path)], path)
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		if err := e.ApproveReplacing(byFolder[folder]); err != nil {
			return err
		}
	}
	return nil
}
