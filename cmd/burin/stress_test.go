package main_test

import (
	"fmt"
	"math/rand/v2"
	"os"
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
	// The kills are spread over twice the time that a turn takes here, so that some turns finish and some do not.
	var turnTime time.Duration
	for range 2 { // the first also sends the kit
		started := time.Now()
		u.burin(0, "run", "--continue", "warm up")
		turnTime = time.Since(started)
	}
	dice := rand.New(rand.NewPCG(1, 2))
	const turns = 100
	var finished []string
	for turn := range turns {
		prompt := fmt.Sprint("turn ", turn, ".")
		run := u.command("run", "--continue", prompt)
		var said strings.Builder
		run.Stderr = &said
		Must(t, run.Start())
		time.Sleep(time.Duration(dice.Float64() * 2 * float64(turnTime))) // the random point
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
			Eventually(t, "the stale listing is gone", func() bool {
				return u.command("stop").Run() != nil && len(u.started()) == 0
			})
			u.burin(0, "launch")
		}
		u.says(0, code("print('odd:', (len(D.objects) - 3) % 2)"), "odd: 0")
	}
	t.Logf("%d of %d turns finished, and a turn takes %v", len(finished), turns, turnTime)
	if len(finished) == 0 || len(finished) == turns {
		t.Fatalf("%d of %d turns finished, but the test needs both finished and killed turns", len(finished), turns)
	}
	u.burin(0, "run", "--continue", "last") // the mock refuses a history with an unanswered call
	store := history.Store{Root: u.home}
	var whole []string
	for _, listing := range store.List() {
		conversation, err := store.Open(listing.ID)
		Must(t, err)
		for _, turn := range conversation.Turns {
			if !turn.Ended.IsZero() && turn.Error == "" {
				whole = append(whole, turn.Prompt)
			}
		}
	}
	Contains(t, strings.Join(whole, "\n"), append(finished, "last")...)
}
