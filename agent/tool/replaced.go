package tool

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"burin/blenderlink"
)

// Before Burin replaces a file on its own machine, as the render tool may, it keeps a copy that undo can put back.
// The add-on does the same for the files that scripts replace on Blender's machine, within the same limits.
const (
	maxKeptBytes = 1 << 30
	maxKeptTurns = 20
	keptIndex    = "index.json"
	renderGrant  = "render"
)

// keptFiles is the index of one turn's copies.
type keptFiles struct {
	Version int        `json:"version"`
	Ended   time.Time  `json:"ended"`
	Files   []keptFile `json:"files"`
}

type keptFile struct {
	Path   string    `json:"path"`
	Copy   string    `json:"copy"`
	Before fileStamp `json:"before"`
	After  fileStamp `json:"after"`
}

// fileStamp tells whether a file has changed. It is zero for a missing one.
type fileStamp struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"`
}

func stampOf(path string) fileStamp {
	info, err := os.Stat(path)
	if err != nil {
		return fileStamp{}
	}
	return fileStamp{info.Size(), info.ModTime().UnixNano()}
}

func keptFolder(turn string) string {
	return filepath.Join(blenderlink.StateDir(), "replaced-renders", filepath.Base(turn))
}

// ApproveReplacing returns an error unless these files, which share a folder, may be replaced. It keeps copies.
func (j *Job) ApproveReplacing(paths []string) error {
	folder, err := filepath.EvalSymlinks(filepath.Dir(paths[0]))
	if err != nil {
		return err
	}
	question := blenderlink.Question{Grants: []blenderlink.Grant{{Kind: renderGrant, Folder: folder}}}
	var size int64
	for _, file := range j.turn.kept {
		size += file.Before.Size
	}
	for _, path := range paths {
		realPath := filepath.Join(folder, filepath.Base(path))
		question.Effects = append(question.Effects, blenderlink.Effect{Kind: "replace", Detail: realPath})
		size += stampOf(path).Size
	}
	question.Unkept = size > maxKeptBytes
	granted := slices.ContainsFunc(j.turn.allGrants(), func(grant blenderlink.Grant) bool {
		below, err := filepath.Rel(grant.Folder, folder)
		return grant.Kind == renderGrant && err == nil && filepath.IsLocal(below)
	})
	if !granted || question.Unkept {
		if err := j.ask(question, false); err != nil {
			return err
		}
	}
	if question.Unkept {
		return nil // the user agreed to go without copies
	}
	for _, effect := range question.Effects {
		if err := j.turn.keep(effect.Detail); err != nil {
			const remedy = "free some disk space, or choose another path"
			return fmt.Errorf("cannot keep a copy of %s (%w): %s", effect.Detail, err, remedy)
		}
	}
	_ = j.turn.ClaimStep() // with undo turned off, the copies are still in the state folder
	return nil
}

func (t *RunningTurn) keep(path string) error {
	if slices.ContainsFunc(t.kept, func(file keptFile) bool { return file.Path == path }) {
		return nil
	}
	folder := keptFolder(t.ID)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	file := keptFile{
		Path:   path,
		Copy:   filepath.Join(folder, fmt.Sprintf("%d-%s", len(t.kept), filepath.Base(path))),
		Before: stampOf(path),
	}
	if err := copyFile(path, file.Copy); err != nil {
		return err
	}
	t.kept = append(t.kept, file)
	return nil
}

// indexKept notes how the turn left the files, so that a later change to one is noticed.
func (t *RunningTurn) indexKept() {
	if len(t.kept) == 0 {
		return
	}
	index := keptFiles{Version: 1, Ended: time.Now()}
	for _, file := range t.kept {
		file.After = stampOf(file.Path)
		if file.After != file.Before {
			index.Files = append(index.Files, file)
		}
	}
	data, _ := json.Marshal(index)
	_ = os.WriteFile(filepath.Join(keptFolder(t.ID), keptIndex), data, 0o600) // the copies can be fetched by hand
	pruneKept(filepath.Dir(keptFolder(t.ID)))
}

// pruneKept removes the copies of all but the latest turns.
func pruneKept(root string) {
	entries, _ := os.ReadDir(root)
	modified := func(entry os.DirEntry) int64 { return stampOf(filepath.Join(root, entry.Name())).Modified }
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return cmp.Compare(modified(b), modified(a)) })
	for _, entry := range entries[min(len(entries), maxKeptTurns):] {
		_ = os.RemoveAll(filepath.Join(root, entry.Name()))
	}
}

// replacedHere lists the files that these turns replaced on this machine, and may put them back.
func replacedHere(turns []string, putBack bool) (files []blenderlink.ChangedFile) {
	for _, file := range oldestCopies(turns) {
		changed := blenderlink.ChangedFile{Path: file.Path}
		now := stampOf(file.Path)
		switch {
		case now == file.Before:
			continue
		case now != file.After:
			changed.Obstacle = blenderlink.ChangedSince
		case putBack:
			if err := copyFile(file.Copy, file.Path); err != nil {
				changed.Obstacle = err.Error()
			}
		}
		files = append(files, changed)
	}
	return files
}

// oldestCopies returns, for each file that these turns replaced, the copy from before the first of them. If someone
// else changed the file between two turns, it returns the copy from after that change.
func oldestCopies(turns []string) (files []keptFile) {
	var indexes []keptFiles
	for _, turn := range turns {
		var index keptFiles
		data, err := os.ReadFile(filepath.Join(keptFolder(turn), keptIndex))
		if err == nil && json.Unmarshal(data, &index) == nil {
			indexes = append(indexes, index)
		}
	}
	slices.SortFunc(indexes, func(a, b keptFiles) int { return a.Ended.Compare(b.Ended) })
	byPath := map[string]keptFile{}
	for _, index := range indexes {
		for _, file := range index.Files {
			if earlier, seen := byPath[file.Path]; seen && earlier.After == file.Before {
				file.Before, file.Copy = earlier.Before, earlier.Copy
			}
			byPath[file.Path] = file
		}
	}
	for _, file := range byPath {
		files = append(files, file)
	}
	slices.SortFunc(files, func(a, b keptFile) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// copyFile keeps the file's mode and modification time. The copy appears whole or not at all.
func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(to), ".burin-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = io.Copy(draft, source)
	if err := errors.Join(err, draft.Close(), os.Chtimes(draft.Name(), time.Time{}, info.ModTime())); err != nil {
		return err
	}
	_ = os.Chmod(draft.Name(), info.Mode()) // some file systems have no modes
	return os.Rename(draft.Name(), to)
}
