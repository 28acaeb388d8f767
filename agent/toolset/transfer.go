package toolset

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"burin/agent/tool"
	"burin/blenderlink"
)

const chunkBytes = 8 << 20

// download copies a file from a folder on Blender's machine.
func download(job *tool.Job, folder, name string, to io.Writer) error {
	offset := 0
	for {
		var chunk []byte
		get := kitCall("files.transfer.get", object{"folder": folder, "name": name, "offset": offset})
		if err := job.Query(get, &chunk); err != nil {
			return err
		}
		if len(chunk) == 0 {
			return nil
		}
		if _, err := to.Write(chunk); err != nil {
			return err
		}
		offset += len(chunk)
	}
}

// downloadFile replaces the file at path only once the new one is whole.
func downloadFile(job *tool.Job, folder, name, path string) error {
	draft, err := os.Create(path + ".burin-part")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(download(job, folder, name, draft), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// editWith runs an editing function of the kit on some files, and first sends them if Blender cannot see this disk.
// The function gets the main file's path on Blender's machine as the named argument.
func (s Setup) editWith(
	job *tool.Job,
	files fileSet,
	function, argument string,
	arguments object,
) (tool.Result, error) {
	folder, shared := files.dir, false
	first := filepath.Join(files.dir, files.names[0])
	if info, err := os.Stat(first); err == nil && !s.Remote {
		if err := job.Query(
			kitCall("files.transfer.sees", object{"path": first, "size": info.Size()}),
			&shared,
		); err != nil {
			return tool.Result{}, err
		}
	}
	if !shared {
		if err := job.Query(kitCall("files.transfer.new_folder", nil), &folder); err != nil {
			return tool.Result{}, err
		}
		defer job.CleanUp(kitCall("files.transfer.discard", object{"folder": folder}))
		for i, name := range files.names {
			job.Progress("sending file %d of %d to Blender", i+1, len(files.names))
			if err := upload(job, filepath.Join(files.dir, name), folder, name); err != nil {
				return tool.Result{}, err
			}
		}
	}
	arguments[argument] = folder + "/" + files.main
	edit := blenderlink.Call{Function: function, Arguments: arguments, Edits: true, Seconds: slowKitSeconds}
	outcome, err := job.Blender(edit)
	if err != nil {
		return tool.Result{}, err
	}
	return presentText(outcome)
}

func upload(job *tool.Job, path, folder, name string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for {
		chunk, err := io.ReadAll(io.LimitReader(file, chunkBytes))
		if err == nil {
			err = job.Query(kitCall("files.transfer.put", object{"folder": folder, "name": name, "data": chunk}), nil)
		}
		if err != nil || len(chunk) < chunkBytes {
			return err
		}
	}
}
