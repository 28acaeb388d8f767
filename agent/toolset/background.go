package toolset

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"burin/agent/tool"
	"burin/blenderlink"
)

const backgroundPoll = 50 * time.Millisecond

// backgroundJob is work in a second Blender, on a copy of the scene. The kit's side is copies/background.py.
type backgroundJob struct {
	*tool.Job
	// folder is on Blender's machine.
	folder string
}

type backgroundState struct {
	Files          []string
	Progress, Log  string
	Exited, Failed bool
}

// begin calls the kit function that starts the other Blender. After a success, call finish.
func (b *backgroundJob) begin(function string, settings object) error {
	start := kitCall(function, settings)
	start.AtOnce = false
	return b.Query(start, &b.folder)
}

// poll leaves out the first few finished files.
func (b *backgroundJob) poll(skip int) (state backgroundState, err error) {
	err = b.Query(kitCall("copies.background.poll", object{"folder": b.folder, "skip": skip}), &state)
	return state, err
}

func (b *backgroundJob) finish() {
	b.CleanUp(kitCall("copies.background.finish", object{"folder": b.folder}))
}

// recordWritten puts files into the turn's receipt, where replaced ones are listed apart from new ones.
func recordWritten(job *tool.Job, written []string, existing map[string]bool) {
	var created, replaced []string
	for _, path := range written {
		if existing[path] {
			replaced = append(replaced, path)
		} else {
			created = append(created, path)
		}
	}
	if created != nil {
		job.Record(blenderlink.Effect{Kind: "write", Detail: describeFiles(created)})
	}
	if replaced != nil {
		job.Record(blenderlink.Effect{Kind: "replace", Detail: describeFiles(replaced)})
	}
	if written != nil {
		job.AddFootnote("Wrote " + describeFiles(written))
	}
}

// checkWritable makes the file's folder, and fails before long work rather than after it.
func checkWritable(path string) error {
	dir := filepath.Dir(path)
	_ = os.MkdirAll(dir, 0o777) // if this fails, so does the trial file
	trial, err := os.CreateTemp(dir, ".burin-")
	if err != nil {
		return fmt.Errorf("cannot write in %s (%w): choose another path", dir, errors.Unwrap(err))
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}
