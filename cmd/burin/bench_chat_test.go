package main_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	mock "burin/agent/provider/providertest"
	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

// procField returns a number from a file in /proc, which limits these benchmarks to Linux.
func procField(t testing.TB, pid int, file, name string) float64 {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	Must(t, err)
	_, rest, _ := strings.Cut(string(data), name)
	number, _ := strconv.ParseFloat(strings.Fields(rest)[0], 64)
	return number
}

func megabytes(t testing.TB, pid int) float64 { return procField(t, pid, "status", "VmRSS:") / 1024 }

func cpuSeconds(t testing.TB, pid int) (seconds float64) {
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, thread := range threads {
		seconds += procField(t, pid, "task/"+thread.Name()+"/schedstat", "") / 1e9
	}
	return seconds
}

func (p *pane) spinUntil(text string) {
	for deadline := time.Now().Add(Patience); !strings.Contains(p.screen(), text); {
		if time.Now().After(deadline) {
			p.shows(text)
		}
	}
}

// It includes starting tmux, and reading its screen.
func BenchmarkFirstFrame(b *testing.B) {
	u := newUser(b, Headless(b))
	binary()
	for b.Loop() {
		u.chat(160, 50).spinUntil("Say what to make")
	}
}

// The model has the context that Burin assumes of an unknown one, so the conversation is compacted now and then.
func BenchmarkChatOver1000Turns(b *testing.B) {
	blender := Own(b, blenderlink.Launch{Private: true}) // the shared one has held larger scenes
	u := newUser(b, blender)
	var turn atomic.Int64
	answer := func() string { return fmt.Sprint("Done with ", turn.Load(), ".") }
	u.model.Unchecked = true
	u.model.Otherwise = func(request mock.Request) mock.Reply {
		if request.Body()["tools"] != nil && strings.Contains(request.Last(1), "<blender>") {
			return mock.Reply{
				Reasoning: strings.Repeat("think ", 50),
				Calls:     []mock.Call{mock.Code("move", "D.objects['Cube'].location.x += 1")},
			}
		}
		return mock.Reply{Text: answer()}
	}
	p := u.chat(160, 50)
	p.ready()
	pid := p.process().Pid
	for b.Loop() {
		for turn.Store(1); turn.Load() <= 1000; turn.Add(1) {
			p.send("move it")
			p.spinUntil(answer())
			p.spinUntil("Say what to make")
			u.model.Forget()
			if n := turn.Load(); n == 100 || n%250 == 0 {
				b.ReportMetric(megabytes(b, pid), fmt.Sprintf("MB-burin-%04d", n))
				b.ReportMetric(megabytes(b, blender.PID), fmt.Sprintf("MB-blender-%04d", n))
			}
		}
	}
	time.Sleep(time.Second)
	before := cpuSeconds(b, pid)
	time.Sleep(5 * time.Second)
	b.ReportMetric((cpuSeconds(b, pid)-before)*20, "%cpu-idle")
}
