package main_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"burin/agent/history"
	mock "burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

// Each call adds two objects with a pause between, so a call that is half done shows as an odd count.
func TestKillsAtRandomPointsLoseNothing(t *testing.T) {
	u := newUser(t)
	pair := mock.Code("add a pair", "import time; kit.add('cube', 'A'); time.sleep(0.01); kit.add('cube', 'B')")
	u.model.Otherwise = func(request mock.Request) mock.Reply {
		if strings.Contains(request.Last(1), "<blender>") {
			return calls(pair, pair)
		}
		return done
	}
	u.burin(0, "launch")
	dice := rand.New(rand.NewPCG(1, 2))
	var finished []string
	for turn := range 100 {
		prompt := fmt.Sprint("turn ", turn, ".")
		run := u.command("run", "--continue", prompt)
		var said strings.Builder
		run.Stderr = &said
		Must(t, run.Start())
		time.Sleep(time.Duration(dice.IntN(160)) * time.Millisecond) // the random point
		victim := run.Process
		if turn%10 == 9 {
			victim, _ = os.FindProcess(u.started()[0].PID)
		}
		_ = victim.Kill()
		if run.Wait() == nil {
			finished = append(finished, prompt)
		} else if victim != run.Process {
			Contains(t, said.String(), "burin launch")
		}
		if victim != run.Process {
			Eventually(
				t,
				"the stale listing is gone",
				func() bool { return u.command("stop").Run() != nil && len(u.started()) == 0 },
			)
			u.burin(0, "launch")
		}
		u.says(0, code("print('odd:', (len(D.objects) - 3) % 2)"), "odd: 0")
	}
	u.burin(0, "run", "--continue", "last") // the mock refuses a history with an unanswered call
	store, all := history.Store{Root: u.home}, ""
	for _, listing := range store.List() {
		c, err := store.Open(listing.ID)
		Must(t, err)
		all += c.Markdown()
	}
	Contains(t, all, append(finished, "last")...)
}

func TestAFullDiskStopsNoTurn(t *testing.T) {
	u := newUser(t)
	for _, folder := range argv("history", "checkpoints") {
		// Only root can make a real full disk; for others, a file in the folder's place fails every write too.
		Must(t, os.Mkdir(u.path(folder), 0o700))
		if exec.Command("mount", "-t", "tmpfs", "-o", "size=4k", "full", u.path(folder)).Run() == nil {
			t.Cleanup(func() { _ = exec.Command("umount", "-l", u.path(folder)).Run() })
			u.write(folder+"/filler", strings.Repeat("x", 4096))
		} else {
			Must(t, os.Remove(u.path(folder)))
			u.write(folder, "")
		}
	}
	u.burin(0, "launch")
	u.model.Add(calls(addHull), done)
	u.says(
		0,
		argv("run", "add a hull"),
		"history is not being saved",
		"No checkpoint was saved",
		"free some disk space",
		"+ object Hull",
	)
	u.says(0, argv("undo"), "Undid")
}
