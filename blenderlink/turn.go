package blenderlink

import (
	"context"
	"crypto/rand"
	"errors"
	"time"
)

// How long the end of a turn, or the outcome of a call after a lost connection, is waited for.
const wrapUpWait = 20 * time.Second

// Ending is the cause of a turn's context when Blender ended the turn.
type Ending string

// Why Blender ends a turn.
const (
	EndedByStop Ending = "stopped"
	EndedByUndo Ending = "undo"
	EndedByFile Ending = "file"
)

func (e Ending) Error() string {
	switch e {
	case EndedByUndo:
		return "stopped by an undo or redo in Blender"
	case EndedByFile:
		return "stopped because Blender loaded another file"
	default:
		return "stopped"
	}
}

// Is makes every ending count as a cancellation.
func (e Ending) Is(target error) bool { return target == context.Canceled }

// Turn is a series of calls that Blender keeps in one undo step. It is not safe for concurrent use.
type Turn struct {
	ID      string
	link    *Link
	ctx     context.Context
	cancel  context.CancelCauseFunc
	release func()
	batches int
	// mayHaveEdited is set once a script or an editing function has been sent.
	mayHaveEdited bool
}

// Pending is a call that has been sent.
type Pending struct {
	turn  *Turn
	reply *reply
}

// Begin opens a turn. When ctx ends, so do the turn and its running call.
func (l *Link) Begin(ctx context.Context, prompt string) (*Turn, error) {
	c, err := l.connection(ctx)
	if err != nil {
		return nil, err
	}
	t := &Turn{ID: rand.Text()[:16], link: l}
	t.ctx, t.cancel = context.WithCancelCause(ctx)
	l.mu.Lock()
	l.turns[t.ID] = t
	l.mu.Unlock()
	c.send(request{"op": "begin", "turn": t.ID, "prompt": prompt[:min(len(prompt), 1000)]})

	cancelStop := context.AfterFunc(t.ctx, func() {
		if c, err := l.connection(l.life); err == nil {
			c.send(request{"op": "stop", "turn": t.ID})
		}
	})
	pid := l.Status().PID
	unwatch := l.Watch(func(status Status) {
		if !status.Connected {
			go t.cancelUnlessBack(pid)
		}
	})
	t.release = func() {
		cancelStop()
		unwatch()
		l.mu.Lock()
		delete(l.turns, t.ID)
		l.mu.Unlock()
		t.cancel(nil)
	}
	return t, nil
}

// cancelUnlessBack reconnects after a broken connection, and ends the turn unless the same Blender answers.
func (t *Turn) cancelUnlessBack(pid int) {
	if t.link.Connect(t.ctx) != nil || t.link.Status().PID != pid {
		t.cancel(ErrGone)
	}
}

// Context ends when the turn is stopped, from here or from Blender; its cause says why.
func (t *Turn) Context() context.Context { return t.ctx }

// PrepareForEdits has Blender use its idle time to prepare for edits.
func (t *Turn) PrepareForEdits() {
	if c, err := t.link.connection(t.ctx); err == nil {
		c.send(request{"op": "warm"})
	}
}

// Send sends calls without waiting. After one that is not OK, the rest are Skipped.
func (t *Turn) Send(calls ...Call) []Pending {
	t.batches++
	pending := make([]Pending, len(calls))
	c, err := t.link.connection(t.ctx)
	if t.ctx.Err() != nil {
		err = context.Cause(t.ctx)
	} else if errors.Is(err, ErrNotRunning) {
		err = ErrGone
	}
	if err != nil {
		for i := range pending {
			pending[i] = Pending{t, &reply{err: err}}
		}
		return pending
	}
	requests := make([]request, len(calls))
	for i, call := range calls {
		t.mayHaveEdited = t.mayHaveEdited || call.Edits || call.Function == ""
		requests[i] = t.link.callRequest(call)
		requests[i]["turn"], requests[i]["batch"] = t.ID, t.batches
	}
	for i, r := range c.send(requests...) {
		pending[i] = Pending{t, r}
	}
	return pending
}

// Wait returns the outcome. It keeps waiting after a stop, because only Blender knows whether the call got through.
func (p Pending) Wait() (Outcome, error) {
	link := p.turn.link
	var outcome Outcome
	err := p.reply.wait(link.life, &outcome)
	if !errors.Is(err, ErrGone) || p.reply.id == "" {
		return outcome, err
	}
	// An edit is never sent twice: ask what became of it.
	ctx, cancel := context.WithTimeout(link.life, wrapUpWait)
	defer cancel()
	if link.ask(ctx, request{"op": "outcome", "of": p.reply.id, "turn": p.turn.ID}, &outcome) != nil {
		p.turn.cancel(ErrGone)
		return outcome, ErrGone
	}
	return outcome, nil
}

// ChangesByOthers returns what others have changed since the previous turn.
func (t *Turn) ChangesByOthers() (*Receipt, error) {
	receipt := &Receipt{}
	return receipt, t.link.ask(t.ctx, request{"op": "observe", "turn": t.ID}, receipt)
}

// End closes the turn and returns its receipt. Blender's panel shows the lines that describe returns.
// The receipt also lists the given effects, which the client itself caused.
func (t *Turn) End(describe func(*Receipt) []string, byClient ...Effect) (*Receipt, error) {
	defer t.release()
	if errors.Is(context.Cause(t.ctx), ErrGone) {
		return nil, ErrGone
	}
	ctx, cancel := context.WithTimeoutCause(t.link.life, wrapUpWait, ErrBusy)
	defer cancel()
	receipt := NewReceipt()
	if c, err := t.link.connection(ctx); err == nil && !t.mayHaveEdited {
		c.send(request{"op": "end", "turn": t.ID}) // waiting could cost a redraw, for a receipt that is empty
		receipt.Outside = append(receipt.Outside, byClient...)
		return receipt, nil
	}
	if err := t.link.ask(ctx, request{"op": "end", "turn": t.ID}, receipt); err != nil {
		if _, restarted := Refused(err, "no_turn"); restarted || errors.Is(err, ErrNotRunning) {
			err = ErrGone
		}
		return nil, err
	}
	receipt.Outside = append(receipt.Outside, byClient...)
	if receipt.Steps == 0 {
		return receipt, nil
	}
	summary := request{"op": "summary", "turn": t.ID, "lines": describe(receipt), "outside": receipt.Outside}
	return receipt, t.link.ask(ctx, summary, nil)
}
