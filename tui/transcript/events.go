package transcript

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/history"
	"burin/agent/tool"
	"burin/tui/markdown"
	"burin/tui/plain"
)

// round is the reply that is streaming.
type round struct {
	rows      []*Row
	reasoning *Row
	tail      *Row
	splitter  markdown.Splitter
	calls     []*Row
}

// Apply adds an event of the agent.
func (t *Transcript) Apply(event agent.Event) {
	switch e := event.(type) {
	case agent.Started:
		t.turn = &RowGroup{ID: e.ID, withoutModel: e.Model == ""}
		t.turns[e.ID] = t.turn
		t.turn.first = t.add(&Row{Kind: Prompt, Text: e.Prompt, Images: e.Images})
	case agent.Said:
		t.add(&Row{Kind: Prompt, Text: e.Text})
	case chat.Delta:
		t.stream(e)
	case agent.Replied:
		t.finishRound(e.Message)
	case agent.Retrying:
		t.drop(t.round.rows)
		t.round = round{}
		t.Say(Notice, retryNotice(e))
	case tool.Update:
		t.update(e)
	case agent.Notice:
		t.Say(Notice, e.Text)
	case agent.Ended:
		t.end(e)
	}
}

func retryNotice(retry agent.Retrying) string {
	if wait := retry.Wait.Round(100 * time.Millisecond); wait > 0 {
		return fmt.Sprintf("%s. Trying again in %s", retry.Reason, wait)
	}
	return retry.Reason + ". Trying again"
}

// Say adds a Notice or a Failure.
func (t *Transcript) Say(kind Kind, text string) {
	t.rows = append(t.rows, &Row{Kind: kind, Text: text})
}

func (t *Transcript) add(row *Row) *Row {
	row.Turn = t.turn
	t.rows = append(t.rows, row)
	return row
}

func (t *Transcript) addToRound(row *Row) *Row {
	if thought := t.round.reasoning; thought != nil {
		thought.Live, t.round.reasoning = false, nil
		thought.clearCache()
	}
	t.round.rows = append(t.round.rows, row)
	return t.add(row)
}

func (t *Transcript) stream(delta chat.Delta) {
	r := &t.round
	switch {
	case delta.Retract:
		isAnswer := func(row *Row) bool { return row.Kind == Answer }
		t.drop(slices.DeleteFunc(slices.Clone(r.rows), func(row *Row) bool { return !isAnswer(row) }))
		*r = round{rows: slices.DeleteFunc(r.rows, isAnswer), calls: r.calls}
	case delta.Reasoning != "":
		if r.reasoning == nil {
			r.reasoning = t.addToRound(&Row{Kind: Reasoning, Live: true})
		}
		r.reasoning.Text = r.reasoning.grow(delta.Reasoning)
	case delta.Call != nil:
		for delta.Call.Index >= len(r.calls) {
			r.calls = append(r.calls, t.addToRound(&Row{Kind: Call, Live: true}))
		}
		row := r.calls[delta.Call.Index]
		row.Call.Name, row.Call.Arguments = delta.Call.Name, row.grow(delta.Call.Arguments)
		t.active = row
	case r.tail != nil || strings.TrimSpace(delta.Text) != "":
		if r.tail == nil {
			r.tail = t.addToRound(&Row{Kind: Answer, answer: &strings.Builder{}})
		}
		r.tail.answer.WriteString(delta.Text)
		for _, block := range r.splitter.Write(delta.Text) {
			r.tail.setBlock(block)
			r.tail = t.addToRound(&Row{Kind: Answer, answer: r.tail.answer})
		}
		r.tail.setBlock(r.splitter.Tail())
	}
}

func (t *Transcript) finishRound(message *chat.Message) {
	if t.round.rows == nil { // from history, or from a command
		t.stream(chat.Delta{Reasoning: message.Reasoning})
		t.stream(chat.Delta{Text: message.Text})
	}
	for i, call := range message.Calls {
		t.stream(chat.Delta{Call: &chat.CallDelta{Index: i}})
		t.round.calls[i].Call, t.round.calls[i].growing = call, strings.Builder{}
	}
	t.waiting = t.round.calls
	t.closeRound()
}

func (t *Transcript) closeRound() {
	for _, row := range t.round.rows {
		if row.Live {
			row.Live = false
			row.clearCache()
		}
	}
	t.round = round{}
}

// update relies on calls ending in the order in which they were made.
func (t *Transcript) update(update tool.Update) {
	if len(t.waiting) == 0 {
		return
	}
	row := t.waiting[0]
	row.clearCache()
	row.Live, row.Note = update.Result == nil, update.Progress
	t.active = row
	if update.Result != nil {
		result := *update.Result
		result.Receipt = nil // its text is in Text, and its entries may be many
		row.Result = &result
		t.waiting = t.waiting[1:]
	} else if row.Started.IsZero() {
		row.Started = time.Now()
	}
}

func (t *Transcript) end(ended agent.Ended) {
	t.drop(t.round.calls) // calls that were still being written never ran
	t.closeRound()
	if len(ended.Receipt) > 0 {
		t.add(&Row{
			Kind:         Receipt,
			Text:         oneLineEach(ended.Receipt),
			Note:         ended.Coverage,
			fullText:     oneLineEach(ended.FullReceipt),
			outsideLines: ended.OutsideLines,
		})
	}
	if ended.Stopped && ended.Error != "" {
		t.Say(Notice, strings.ToUpper(ended.Error[:1])+ended.Error[1:]+".")
	} else if ended.Error != "" {
		t.Say(Failure, ended.Error)
	}
	if ended.Status != history.Applied {
		t.SetUndone(ended.ID, ended.Status)
	}
	t.turn, t.active = nil, nil
}

func (t *Transcript) drop(rows []*Row) {
	if len(rows) > 0 {
		t.rows = slices.DeleteFunc(t.rows, func(row *Row) bool { return slices.Contains(rows, row) })
		last := len(t.rows) - 1
		t.top.row, t.selected = min(t.top.row, last), min(t.selected, last)
		t.active = nil
	}
}

// SetUndone marks a turn as "undone", "partly undone" or "reverted", or with "" as in force.
func (t *Transcript) SetUndone(id, status string) {
	if turn := t.turns[id]; turn != nil {
		turn.Undone = status
	}
}

// SetRedoable says by id which undone turns can still be brought back.
func (t *Transcript) SetRedoable(turns map[string]bool) { t.redoable = turns }

// oneLineEach keeps a name with a line break in it from passing for a line of the receipt.
func oneLineEach(lines []string) string {
	flat := make([]string, len(lines))
	for i, line := range lines {
		flat[i] = plain.Line(line)
	}
	return strings.Join(flat, "\n")
}
