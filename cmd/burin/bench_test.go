package main_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	mock "burin/agent/provider/providertest"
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

func BenchmarkChatOver1000Turns(b *testing.B) {
	blender := Headless(b)
	u := newUser(b, blender)
	u.model.Unchecked = true
	u.env = append(u.env, "BURIN_CONTEXT_TOKENS=10000000")
	p := u.chat(160, 50)
	p.ready()
	pid := p.process().Pid
	for b.Loop() {
		for turn := 1; turn <= 1000; turn++ {
			answer := fmt.Sprint("Done with ", turn, ".")
			u.model.Add(mock.Reply{Reasoning: strings.Repeat("think ", 50), Calls: []mock.Call{mock.Code("move", "D.objects['Cube'].location.x += 1")}}, mock.Reply{Text: answer})
			p.send("move it")
			p.spinUntil(answer)
			p.spinUntil("Say what to make")
			u.model.Forget()
			if turn == 100 || turn%500 == 0 {
				b.ReportMetric(megabytes(b, pid), fmt.Sprint("MB-burin-", turn))
				b.ReportMetric(megabytes(b, blender.PID), fmt.Sprint("MB-blender-", turn))
			}
		}
	}
	time.Sleep(time.Second)
	before := cpuSeconds(b, pid)
	time.Sleep(5 * time.Second)
	b.ReportMetric((cpuSeconds(b, pid)-before)*20, "%cpu-idle")
}
