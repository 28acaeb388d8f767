package history

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"testing"

	. "burin/blenderlink/blendertest"
)

func TestAConversationFollowsItsFileButNotACopy(t *testing.T) {
	store := Store{t.TempDir()}
	t.Chdir(t.TempDir())
	open := func(file string, wantTurns int) *Conversation {
		t.Helper()
		c, err := store.For(Place{Document: rand.Text(), File: file})
		Must(t, err)
		Equal(t, len(c.Turns), wantTurns)
		return c
	}
	talk := func(c *Conversation) {
		addTurn(t, c, rand.Text())
		Must(t, store.Bind(c, Place{File: c.File}))
	}
	first, moved := filepath.Join("a", "ship.blend"), filepath.Join("b", "ship.blend")
	Must(t, os.Mkdir("a", 0o700))
	Must(t, os.WriteFile(first, []byte("ship"), 0o600))
	talk(open(first, 0))

	Must(t, os.Link(first, "copy.blend")) // the same size and time, as after cp -p
	open("copy.blend", 0)

	Must(t, os.Rename("a", "b"))
	Must(t, os.WriteFile("ship.blend", []byte("another ship"), 0o600))
	open("ship.blend", 0)
	open("copy.blend", 1) // nothing tells it from the original now, which must lose nothing by that
	talk(open(moved, 1))

	Must(t, os.Rename(moved, "boat.blend"))
	talk(open("boat.blend", 2))
	Must(t, os.Rename("boat.blend", moved))
	open(moved, 3)
	for _, listing := range store.List() {
		if listing.File != moved && listing.File != "copy.blend" {
			t.Errorf("the list still has %s", listing.File)
		}
	}
}
