package blenderlink

import "context"

// Question is what a script needs approval for.
type Question struct {
	// Effects has an entry for each file, with its real path.
	Effects []Effect `json:"effects"`
	// Line is the script's line that causes them, or zero.
	Line int `json:"line"`
	// Unkept says that what would be replaced or deleted cannot be copied first.
	Unkept bool `json:"unkept"`
	// SideFiles says that an exporter may add new files beside those named.
	SideFiles bool `json:"side_files"`
	// Grants would allow these kinds of effect in one folder. It is empty unless the effects concern files.
	Grants []Grant `json:"grants"`
}

// Grant allows one kind of effect on the files in a folder and below it.
type Grant struct {
	Kind   string `json:"kind"`
	Folder string `json:"folder"`
}

// Permit is what a script may do outside undo.
type Permit struct {
	// Questions are those to which the user has said yes.
	Questions []Question `json:"questions,omitempty"`
	Grants    []Grant    `json:"grants,omitempty"`
}

// Answer lets a call that is Asking go on. A nil permit ends the call as Blocked. It works after a stop too.
func (t *Turn) Answer(asking Outcome, permit *Permit) Pending {
	c, err := t.link.connection(t.link.life)
	if err != nil {
		return Pending{t, &reply{err: ErrGone}}
	}
	return Pending{t, c.send(request{"op": "answer", "turn": t.ID, "of": asking.Request, "permit": permit})[0]}
}

// ClaimStep gives the turn an undo step although the scene is unchanged, so that undo can offer its files back.
func (t *Turn) ClaimStep() error {
	t.mayHaveEdited = true
	return t.link.ask(t.ctx, request{"op": "step", "turn": t.ID}, nil)
}

// ChangedFile is a file or folder that a turn wrote, replaced or deleted.
type ChangedFile struct {
	Path string `json:"path"`
	// Created says that putting it back means removing it.
	Created bool `json:"created"`
	// Obstacle says why it cannot be put back: one of the constants below, or the system's message.
	Obstacle string `json:"obstacle"`
}

// Obstacles to putting a file back.
const (
	ChangedSince = "changed"
	NotKept      = "not_kept"
	StillNeeded  = "needed"
)

// ChangedFiles lists the files that the scripts of these turns changed on Blender's machine, and may put them back.
func (l *Link) ChangedFiles(ctx context.Context, turns []string, putBack bool) (files []ChangedFile, err error) {
	err = l.ask(ctx, request{"op": "files", "turns": turns, "put_back": putBack}, &files)
	return files, err
}
