package history

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const extension = ".jsonl"

// Store is the folder of all conversations.
type Store struct {
	// Root is Burin's state folder.
	Root string
}

// Place is what Blender has open: a document, which has a file once it is saved.
type Place struct{ Document, File string }

func (s Store) dir() string { return filepath.Join(s.Root, "history") }

// Path returns the file of a conversation.
func (s Store) Path(id string) string { return filepath.Join(s.dir(), filepath.Base(id)+extension) }

// New returns an empty conversation. It reaches the disk with its first turn.
func (s Store) New(file string) *Conversation {
	id := time.Now().Format("060102-") + strings.ToLower(rand.Text()[:6])
	c := &Conversation{ID: id, File: file, log: &log{path: s.Path(id)}}
	c.log.queue(Record{File: &file, Time: time.Now()})
	return c
}

// Open reads a conversation.
func (s Store) Open(id string) (*Conversation, error) {
	data, err := os.ReadFile(s.Path(id))
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("there is no conversation %q: `burin history` lists them", id)
	} else if err != nil {
		return nil, err
	}
	c, err := Parse(data)
	if err != nil {
		return nil, err
	}
	c.ID, c.log = filepath.Base(id), &log{path: s.Path(id)}
	return c, nil
}

// For returns the conversation of what Blender has open, or a new one.
func (s Store) For(place Place) (*Conversation, error) {
	keys := []string{place.Document}
	if place.File != "" {
		keys = append(keys, place.File, s.savedFrom(place.File))
	}
	c, err := s.boundTo(keys...)
	if err != nil {
		return nil, err
	}
	// A file that is moved back to an earlier place finds an earlier state of its conversation there.
	if moved := s.movedTo(place.File); moved != nil && (c == nil || moved.continues(c)) {
		c = moved
	}
	if c == nil {
		return s.New(place.File), nil
	}
	return s.Move(c, place)
}

// boundTo returns the conversation of the first of these documents and files that has one, or nil.
func (s Store) boundTo(keys ...string) (found *Conversation, err error) {
	for _, key := range keys {
		id, err := os.ReadFile(s.pointer(key))
		if key != "" && err == nil && !isGone(s.Path(string(id))) {
			return s.Open(string(id))
		}
	}
	return found, nil
}

// Move makes c the conversation of place. An unsaved file's conversation is adopted; another file's is forked.
func (s Store) Move(c *Conversation, place Place) (*Conversation, error) {
	if len(c.Turns) == 0 {
		return s.New(place.File), nil
	}
	if c.File != place.File {
		if c.File != "" {
			fork := s.New(place.File)
			data, err := os.ReadFile(s.Path(c.ID))
			if err == nil {
				err = os.WriteFile(fork.log.path, data, 0o600)
			}
			if err != nil {
				return c, err
			}
			c.ID, c.log.path = fork.ID, fork.log.path
		}
		if err := c.Append(Record{File: &place.File}); err != nil {
			return c, err
		}
	}
	return c, s.Bind(c, place)
}

// Bind records c as the conversation of place, so that For finds it.
func (s Store) Bind(c *Conversation, place Place) error {
	s.noteStamp(place.File)
	err := os.MkdirAll(filepath.Dir(s.pointer("")), 0o700)
	for _, key := range []string{place.Document, place.File} {
		if bound, _ := os.ReadFile(s.pointer(key)); key != "" && string(bound) != c.ID {
			draft := s.pointer(key) + "." + rand.Text()
			err = os.WriteFile(draft, []byte(c.ID), 0o600)
			if err == nil {
				err = os.Rename(draft, s.pointer(key))
			}
		}
	}
	return err
}

// pointer returns the path of the file that holds the conversation id for a document or a .blend file.
func (s Store) pointer(key string) string { return filepath.Join(s.dir(), "current", digest(key)) }

// savedFrom returns the document that became this file, as the add-on noted while no Burin was running.
func (s Store) savedFrom(file string) string {
	var note struct{ Document string }
	data, _ := os.ReadFile(filepath.Join(s.Root, "saves", digest(file)+".json"))
	_ = json.Unmarshal(data, &note) // most files have none
	return note.Document
}

func digest(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:12])
}

// Listing describes a conversation without holding it.
type Listing struct {
	ID, File, Title string
	Turns           int
	Updated         time.Time
}

// List returns the conversations, latest first. It leaves out those that a moved file has taken along.
func (s Store) List() []Listing {
	var listings []Listing
	lastTurns, turnsOfPresentFiles := map[string]string{}, map[string]bool{}
	s.each(func(c *Conversation) {
		if !strings.HasPrefix(c.ID, callsPrefix) && len(c.Turns) > 0 {
			if isGone(c.File) {
				lastTurns[c.ID] = c.lastTurn().ID
			} else {
				for _, turn := range c.Turns {
					turnsOfPresentFiles[turn.ID] = true
				}
			}
			listings = append(listings, Listing{
				ID:      c.ID,
				File:    c.File,
				Title:   c.Turns[0].Prompt,
				Turns:   len(c.Turns),
				Updated: c.lastTurn().Started,
			})
		}
	})
	listings = slices.DeleteFunc(listings, func(l Listing) bool { return turnsOfPresentFiles[lastTurns[l.ID]] })
	slices.SortFunc(listings, func(a, b Listing) int { return b.Updated.Compare(a.Updated) })
	return listings
}

func (s Store) each(visit func(*Conversation)) {
	entries, _ := os.ReadDir(s.dir())
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), extension); ok {
			if c, err := s.Open(id); err == nil {
				visit(c)
			}
		}
	}
}

// Delete removes a conversation, and the pictures that no other uses.
func (s Store) Delete(id string) error {
	c, err := s.Open(id)
	if err == nil {
		err = os.Remove(s.Path(id))
	}
	if err != nil {
		return err
	}
	unused := c.pictures()
	s.each(func(other *Conversation) {
		for path := range other.pictures() {
			delete(unused, path)
		}
	})
	for path := range unused {
		if filepath.Dir(path) == s.Pictures() {
			_ = os.Remove(path)
		}
	}
	return nil
}

// Pictures returns the folder of the pictures that models saw.
func (s Store) Pictures() string { return filepath.Join(s.Root, "pictures") }

func (c *Conversation) pictures() map[string]bool {
	paths := map[string]bool{}
	for _, turn := range c.Turns {
		for _, entry := range turn.Entries {
			for _, image := range entry.Images {
				paths[image.Path] = true
				paths[image.Source] = true // Delete removes it only if it is in the folder of pictures
			}
		}
	}
	return paths
}
