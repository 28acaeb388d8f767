package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"burin/agent/userpath"
)

// OfferSave asks what a Blender with a window would ask before unsaved work is left behind.
// It returns nil once the user may leave.
func (s *Session) OfferSave(ctx context.Context, ask Dialogs) error {
	brief, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	_ = s.link.Settle(brief) // if Blender is slow, the last known state will do
	state := s.link.Status()
	if !state.Unsaved {
		return nil
	}
	const leave, saveAs = 0, 1
	choices := []string{"Leave without saving (Blender keeps running)", "Save as a new file"}
	if state.File != "" {
		choices = append(choices, "Save "+state.File)
	}
	choice, err := ask.Pick("This Blender has no window, and unsaved work", choices)
	if err != nil || choice == leave {
		return err
	}
	if choice != saveAs {
		return s.Save(ctx)
	}
	typed, err := ask.Input("Save as", false)
	if err != nil {
		return err
	}
	return s.SaveAs(ctx, cmp.Or(typed, "untitled"))
}

// Save saves the open file under its own name.
func (s *Session) Save(ctx context.Context) error {
	if err := s.save(ctx, ""); err != nil {
		return err
	}
	return s.link.Settle(ctx)
}

// SaveAs saves the open file under a name as the user typed it, adding ".blend" if that is missing.
func (s *Session) SaveAs(ctx context.Context, typed string) error {
	path := userpath.Clean(typed)
	if !strings.EqualFold(filepath.Ext(path), ".blend") {
		path += ".blend"
	}
	if err := s.save(ctx, path); err != nil {
		return err
	}
	return s.link.Settle(ctx)
}

// SaveCopy writes the scene to target, an absolute path, from a Blender on this machine.
// It writes beside the target and then renames, so the target is either the old file or the whole new one.
// mayReplace is called just before the renaming, because a file may have appeared while Blender was saving.
func (s *Session) SaveCopy(ctx context.Context, target string, mayReplace func() error) error {
	draft := filepath.Join(filepath.Dir(target), ".burin-"+rand.Text()[:10]+".blend")
	defer os.Remove(draft)
	if err := s.saveDraft(ctx, draft, target); err != nil {
		return fmt.Errorf("cannot save %s: %w", target, err)
	}
	if err := mayReplace(); err != nil {
		return err
	}
	return os.Rename(draft, target)
}
