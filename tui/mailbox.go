package tui

import (
	"context"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
)

// Bubble Tea draws after every message, so letters are delivered together, at most this often.
const deliveryInterval = 25 * time.Millisecond

// letters are changes to the model, to be made on the program's goroutine.
type letters []func() tea.Cmd

// mailbox takes letters from any goroutine without blocking it.
type mailbox struct {
	ctx       context.Context
	arrived   chan struct{}
	delivered time.Time

	mu      sync.Mutex
	waiting letters
}

func newMailbox(ctx context.Context) *mailbox {
	return &mailbox{ctx: ctx, arrived: make(chan struct{}, 1)}
}

func (b *mailbox) post(letter func() tea.Cmd) {
	b.mu.Lock()
	b.waiting = append(b.waiting, letter)
	b.mu.Unlock()
	select {
	case b.arrived <- struct{}{}:
	default:
	}
}

// do posts a change that needs no command.
func (b *mailbox) do(change func()) {
	b.post(func() tea.Cmd {
		change()
		return nil
	})
}

func (b *mailbox) receive() tea.Msg {
	select {
	case <-b.arrived:
	case <-b.ctx.Done():
		return nil
	}
	time.Sleep(time.Until(b.delivered.Add(deliveryInterval)))
	b.mu.Lock()
	defer b.mu.Unlock()
	batch := b.waiting
	b.waiting, b.delivered = nil, time.Now()
	return batch
}
