package history

import (
	"crypto/rand"
	"maps"
	"slices"
	"time"

	"burin/agent/chat"
	"burin/agent/tool"
)

// ToolStats sums up the calls of one tool.
type ToolStats struct {
	Tool     string  `json:"tool"`
	Calls    int     `json:"calls"`
	Failed   int     `json:"failed"`
	MedianMS float64 `json:"median_ms"`
	P95MS    float64 `json:"p95_ms"`
}

// ModelStats sums up the turns of one model.
type ModelStats struct {
	Model  string `json:"model"`
	Turns  int    `json:"turns"`
	Rounds int    `json:"rounds"`
	chat.Usage
}

// Stats sums up all history.
type Stats struct {
	Tools  []ToolStats  `json:"tools"`
	Models []ModelStats `json:"models"`
}

// Stats reads all history. A turn that forks share counts once.
func (s Store) Stats() Stats {
	counted := map[string]bool{}
	calls := map[string][]*CallFacts{}
	models := map[string]ModelStats{}
	s.each(func(c *Conversation) {
		for _, turn := range c.Turns {
			if counted[turn.ID] {
				continue
			}
			counted[turn.ID] = true
			model := models[turn.Model]
			model.Model = turn.Model
			model.Turns++
			for _, entry := range turn.Entries {
				if entry.Usage != nil {
					model.Rounds++
					model.Add(*entry.Usage)
				}
				if entry.Call != nil && entry.Call.Status != tool.Skipped {
					calls[entry.Call.Tool] = append(calls[entry.Call.Tool], entry.Call)
				}
			}
			models[turn.Model] = model
		}
	})
	delete(models, "")
	stats := Stats{Tools: []ToolStats{}, Models: []ModelStats{}}
	for _, name := range slices.Sorted(maps.Keys(calls)) {
		stats.Tools = append(stats.Tools, sumUp(name, calls[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(models)) {
		stats.Models = append(stats.Models, models[name])
	}
	return stats
}

func sumUp(name string, calls []*CallFacts) ToolStats {
	stats := ToolStats{Tool: name, Calls: len(calls)}
	durations := make([]time.Duration, len(calls))
	for i, call := range calls {
		durations[i] = call.Duration
		if call.Status == tool.Failed {
			stats.Failed++
		}
	}
	slices.Sort(durations)
	stats.MedianMS = durations[len(calls)/2].Seconds() * 1000
	stats.P95MS = durations[len(calls)*95/100].Seconds() * 1000
	return stats
}

const callsPrefix = "calls-"

// Count records a call from outside any conversation, without its content, for the statistics.
func (s Store) Count(call chat.ToolCall, result tool.Result) error {
	now, id := time.Now(), rand.Text()[:16]
	l := &log{path: s.Path(callsPrefix + now.Format("2006-01"))}
	l.queue(Record{Turn: id, Time: now, Begin: &Begin{}})
	entry := &Entry{Message: chat.Message{Role: chat.Tool}, Call: ResultEntry(call, result).Call}
	return l.append(Record{Turn: id, Entry: entry})
}
