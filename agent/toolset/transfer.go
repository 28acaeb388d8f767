package toolset

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"burin/agent/tool"
	"burin/blenderlink"
)

func kitCall(function string, arguments object) blenderlink.Call {
	return blenderlink.Call{Function: function, Arguments: arguments, AtOnce: true, Seconds: slowKitSeconds}
}

// download copies a file from a folder on Blender's machine.
func download(job *tool.Job, folder, name string, to io.Writer) error {
	for offset := 0; ; {
		var chunk []byte
		if err := job.Query(kitCall("transfer.get", object{"folder": folder, "name": name, "offset": offset}), &chunk); err != nil || len(chunk) == 0 {
			return err
		}
		if _, err := to.Write(chunk); err != nil {
			return err
		}
		offset += len(chunk)
	}
}

// downloadFile replaces the file at path only once the new one is whole.
func downloadFile(job *tool.Job, folder, name, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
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
