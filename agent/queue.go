package agent

import (
	"sync"
)

// Queue holds messages that the user sent during a turn. It is safe for concurrent use.
type Queue struct {
	mu       sync.Mutex
	messages []string
}

// Add queues a message for the model's next round.
func (q *Queue) Add(text string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.messages = append(q.messages, text)
}

// Waiting returns the queued messages.
func (q *Queue) Waiting() []string {
	q.mu.Lock()
	defer q.mu.Unlock()
	return append([]string(nil), q.messages...)
}

// Take empties the queue.
func (q *Queue) Take() []string {
	q.mu.Lock()
	defer q.mu.Unlock()
	taken := q.messages
	q.messages = nil
	return taken
}
