package history

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"burin/agent/chat"
	. "burin/blenderlink/blendertest"
)

func addTurn(t Failer, c *Conversation, id string) {
	Must(t, c.Append(Record{Turn: id, Begin: &Begin{Prompt: id, Model: "m"}}))
	reply := chat.Message{Role: chat.Assistant, Text: "reply to " + id}
	Must(t, c.Append(Record{Turn: id, Entry: &Entry{Message: reply}}))
	Must(t, c.Append(Record{Turn: id, End: &End{}}))
}

func TestATornLineLosesNothingElse(t *testing.T) {
	store := Store{t.TempDir()}
	rapid.Check(t, func(t *rapid.T) {
		c := store.New("a.blend")
		addTurn(t, c, "first")
		whole, _ := os.ReadFile(store.Path(c.ID))
		addTurn(t, c, "torn")
		longer, _ := os.ReadFile(store.Path(c.ID))
		Must(t, os.Truncate(store.Path(c.ID), int64(rapid.IntRange(len(whole), len(longer)).Draw(t, "size"))))
		reopened, err := store.Open(c.ID)
		Must(t, err)
		addTurn(t, reopened, "last")
		reopened, err = store.Open(c.ID)
		Must(t, err)
		Contains(t, reopened.Markdown(), "reply to first", "reply to last")
	})
}

func TestTwoWritersLoseNothing(t *testing.T) {
	store := Store{t.TempDir()}
	c := store.New("a.blend")
	addTurn(t, c, "first")
	var wg sync.WaitGroup
	for writer := range 2 {
		wg.Go(func() {
			own, _ := store.Open(c.ID)
			for i := range 50 {
				addTurn(t, own, fmt.Sprint(writer, "-", i))
			}
		})
	}
	wg.Wait()
	c, _ = store.Open(c.ID)
	for _, turn := range c.Turns {
		Contains(t, turn.Entries[0].Text, "reply to "+turn.ID)
	}
	Equal(t, len(c.Turns), 101)
	Equal(t, c.Damaged, 0)
}

func TestRecordsWaitForAFullDisk(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full")
	}
	store := Store{t.TempDir()}
	c := store.New("a.blend")
	Must(t, os.MkdirAll(store.dir(), 0o700))
	Must(t, os.Symlink("/dev/full", store.Path(c.ID)))
	err := c.Append(Record{Turn: "early", Begin: &Begin{Prompt: "early"}})
	Contains(t, fmt.Sprint(err), "no space left", "free some disk space")
	Must(t, os.Remove(store.Path(c.ID)))
	addTurn(t, c, "later")
	c, _ = store.Open(c.ID)
	Contains(t, c.Markdown(), "a.blend", "> early", "> later")
}

func TestANewerFormatIsRefused(t *testing.T) {
	_, err := Parse([]byte(`{"format":2}`))
	Contains(t, fmt.Sprint(err), "newer Burin")
}

func FuzzParse(f *testing.F) {
	f.Add(`{"turn":"a","begin":{}}
{"turn":"a","entry":{"role":"assistant","calls":[{"id":"1"}]}}
{"turn":"a","entry":{"role":"tool","call_id":"1"}}`)
	f.Fuzz(func(t *testing.T, data string) {
		if c, err := Parse([]byte(data)); err == nil && strings.Count(c.Markdown(), "\n## Turn ") < len(c.Turns) {
			t.Fatalf("the export has fewer than %d turns:\n%s", len(c.Turns), c.Markdown())
		}
	})
}
