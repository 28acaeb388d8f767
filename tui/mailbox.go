package tui

import (
	"context"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
)

// Bubble Tea draws after every message, so posted messages are delivered together, at most this often.
const deliveryInterval = 25 * time.Millisecond

// delivery is the messages that were posted since the last one, in order.
type delivery []tea.Msg

// mailbox takes messages from any goroutine without blocking it.
type mailbox struct {
	ctx       context.Context
	arrived   chan struct{}
	delivered time.Time

	mu      sync.Mutex
	waiting delivery
}

func newMailbox(ctx context.Context) *mailbox {
	return &mailbox{ctx: ctx, arrived: make(chan struct{}, 1)}
}

func (b *mailbox) post(msg tea.Msg) {
	b.mu.Lock()
	b.waiting = append(b.waiting, msg)
	b.mu.Unlock()
	select {
	case b.arrived <- struct{}{}:
	default:
	}
}

// receive is the command that waits for the next delivery.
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
