package session

import (
	"context"

	"burin/agent/command"
	"burin/blenderlink"
)

// This file holds every name of a Python function that the package calls in Blender.

// Saving or loading a large file can take many minutes.
const fileSeconds = 3600

type arguments = map[string]any

// Outline is the scene's collections and objects.
type Outline struct {
	// Objects counts all of them, also those beyond the limit on rows.
	Objects int
	Rows    []OutlineRow
	// Cut says that there are more rows than the limit.
	Cut bool
}

// OutlineRow is a collection or an object. The rows under it follow it, one level deeper.
type OutlineRow struct {
	// Key tells a collection from an object of the same name.
	Key, Name, Type string
	// Parent is set only if the parent is in another collection, and so not the row above.
	Parent                   string
	Depth, Children          int
	Selected, Hidden, Folded bool
}

// IsCollection is false for an object.
func (r OutlineRow) IsCollection() bool { return r.Type == "COLLECTION" }

// glance is a call that reads what Blender shows at this moment, even during a drag or a comparison.
func glance(function string, given arguments) blenderlink.Call {
	return blenderlink.Call{Function: function, Arguments: given, AtOnce: true, OnlyReads: true}
}

// Outline returns the first rows of the scene's tree, without what is under the rows whose keys are in folded.
func (s *Session) Outline(ctx context.Context, rows int, folded []string) (outline Outline, err error) {
	given := arguments{"limit": rows, "folded": folded}
	call := glance("inspection.outliner.outline", given)
	err = s.link.Query(ctx, call, &outline)
	return outline, err
}

// Select selects one object, and keeps the user's mode and the redo history. The remark says what stood in the way.
func (s *Session) Select(ctx context.Context, name string) (remark string, err error) {
	call := blenderlink.Call{Function: "inspection.outliner.select", Arguments: arguments{"name": name}}
	err = s.link.Query(ctx, call, &remark)
	return remark, err
}

// Name is something in the file that a prompt can mention.
type Name struct{ Name, Kind string }

// Names returns the names that contain this text.
func (s *Session) Names(ctx context.Context, part string) (names []Name, err error) {
	var pairs [][2]string
	call := glance("inspection.scene.names", arguments{"part": part})
	err = s.link.Query(ctx, call, &pairs)
	for _, pair := range pairs {
		names = append(names, Name{Name: pair[0], Kind: pair[1]})
	}
	return names, err
}

// Selection returns the names of the selected objects.
func (s *Session) Selection(ctx context.Context) (names []string, err error) {
	err = s.link.Query(ctx, glance("inspection.scene.selection", nil), &names)
	return names, err
}

// Credits returns the sources and licences of the imported assets.
func (s *Session) Credits(ctx context.Context) (text string, err error) {
	err = s.link.Query(ctx, blenderlink.Call{Function: "files.importing.credits"}, &text)
	return text, err
}

// ShowCode opens code in Blender's Text Editor, at a line unless that is zero. It returns where to find the code.
func (s *Session) ShowCode(ctx context.Context, name, code string, line int) (where string, err error) {
	given := arguments{"name": name, "code": code, "line": line}
	err = s.link.Query(ctx, blenderlink.Call{Function: "session.show_text", Arguments: given}, &where)
	return where, err
}

// UndoProblem says why Blender's preferences keep undo from working, or returns "" if it works.
func (s *Session) UndoProblem(ctx context.Context) (problem string, err error) {
	err = s.link.Query(ctx, blenderlink.Call{Function: "session.undo_problem", AtOnce: true}, &problem)
	return problem, err
}

func (s *Session) enableUndo(ctx context.Context) error {
	return s.link.Query(ctx, blenderlink.Call{Function: "session.enable_undo"}, nil)
}

// save saves the open file, under its own name if path is empty.
func (s *Session) save(ctx context.Context, path string) error {
	call := blenderlink.Call{Function: "session.save", Arguments: arguments{"path": path}, Seconds: fileSeconds}
	return s.link.Query(ctx, call, nil)
}

// saveDraft writes a copy that is to be renamed to target.
func (s *Session) saveDraft(ctx context.Context, draft, target string) error {
	given := arguments{"path": draft, "final": target}
	return s.link.Query(
		ctx,
		blenderlink.Call{Function: "session.save_copy", Arguments: given, Seconds: fileSeconds},
		nil,
	)
}

// tryCheckpoint saves a checkpoint outside any turn. A full disk must not keep the user from what it guards.
func (s *Session) tryCheckpoint(ctx context.Context, before string) {
	call := blenderlink.Call{Function: "copies.checkpoints.take", Arguments: arguments{"prompt": before}, Seconds: 3600}
	_ = s.link.Query(ctx, call, nil)
}

func (s *Session) savedCheckpoints(ctx context.Context) (saved []Checkpoint, err error) {
	err = s.link.Query(ctx, blenderlink.Call{Function: "copies.checkpoints.saved"}, &saved)
	return saved, err
}

func (s *Session) openCheckpoint(ctx context.Context, id string) (restored Restored, err error) {
	call := blenderlink.Call{
		Function:  "copies.checkpoints.restore",
		Arguments: arguments{"checkpoint": id},
		LoadsFile: true,
		Seconds:   fileSeconds,
	}
	err = s.link.Query(ctx, call, &restored)
	return restored, err
}

// namedObjects returns the objects that a command expects to find by name, and does not make.
func (s *Session) namedObjects(ctx context.Context, saved command.Command) (named []string, err error) {
	call := blenderlink.Call{Function: "session.named_objects", Arguments: arguments{"steps": saved.Namings()}}
	err = s.link.Query(ctx, call, &named)
	return named, err
}

// withFreeNames keeps a command that finds its own objects by name from finding those of an earlier run.
func (s *Session) withFreeNames(ctx context.Context, saved command.Command) (command.Command, error) {
	var namings []command.Naming
	call := blenderlink.Call{Function: "session.with_free_names", Arguments: arguments{"steps": saved.Namings()}}
	if err := s.link.Query(ctx, call, &namings); err != nil {
		return saved, err
	}
	return saved.WithNamings(namings), nil
}

// liftValues returns the scripts with their plain numbers as top-level constants.
func (s *Session) liftValues(ctx context.Context, scripts []string) (lifted []string, err error) {
	call := blenderlink.Call{Function: "session.lift_values", Arguments: arguments{"scripts": scripts}}
	err = s.link.Query(ctx, call, &lifted)
	return lifted, err
}
