package blenderlink

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net"
	"strconv"
	"sync"
)

// request is a frame's fields; send adds the id.
type request map[string]any

// conn is one connection. Sending never blocks, so a stuck Blender cannot hang a caller.
type conn struct {
	stream io.ReadWriteCloser
	// prefix makes request ids unique across connections, because after a reconnect outcomes are asked for by id.
	prefix string
	wake   chan struct{}
	done   chan struct{}

	mu      sync.Mutex
	sent    int
	outbox  net.Buffers
	pending map[string]chan frame
	cause   error
}

// reply is the answer to a request that has been sent.
type reply struct {
	id    string
	conn  *conn
	frame chan frame
	err   error
}

func newConn(stream io.ReadWriteCloser, onEvent func(frame)) *conn {
	c := &conn{
		stream: stream, prefix: rand.Text()[:10] + "-", pending: map[string]chan frame{},
		wake: make(chan struct{}, 1), done: make(chan struct{}),
	}
	go c.read(onEvent)
	go c.write()
	return c
}

// send writes the requests together, so that Blender finds them in one tick.
func (c *conn) send(requests ...request) []*reply {
	c.mu.Lock()
	defer c.mu.Unlock()
	replies := make([]*reply, len(requests))
	var failure error // once a request cannot be encoded, the later ones fail with it
	for i, fields := range requests {
		c.sent++
		r := &reply{id: c.prefix + strconv.Itoa(c.sent), conn: c, frame: make(chan frame, 1), err: failure}
		replies[i] = r
		fields["id"] = r.id
		if failure != nil {
			continue
		}
		var data []byte
		data, failure = encodeFrame(fields)
		if failure != nil {
			r.err = failure
			continue
		}
		c.pending[r.id] = r.frame
		c.outbox = append(c.outbox, data)
	}
	select {
	case c.wake <- struct{}{}:
	default:
	}
	return replies
}

func (c *conn) ask(ctx context.Context, fields request, result any) error {
	return c.send(fields)[0].wait(ctx, result)
}

func (r *reply) wait(ctx context.Context, result any) error {
	if r.err != nil {
		return r.err
	}
	var f frame
	select {
	case f = <-r.frame:
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-r.conn.done:
		if len(r.frame) == 0 {
			return ErrGone
		}
		f = <-r.frame
	}
	if f.Error != nil {
		return f.Error
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(f.Result, result)
}

func (c *conn) read(onEvent func(frame)) {
	reader := bufio.NewReader(c.stream)
	for {
		f, err := readFrame(reader)
		if err != nil {
			c.close(err)
			return
		}
		if f.Event != "" {
			onEvent(f)
			continue
		}
		c.mu.Lock()
		if waiter, ok := c.pending[f.ID]; ok {
			delete(c.pending, f.ID)
			waiter <- f
		}
		c.mu.Unlock()
	}
}

func (c *conn) write() {
	for {
		select {
		case <-c.done:
			return
		case <-c.wake:
		}
		c.mu.Lock()
		batch := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		if _, err := batch.WriteTo(c.stream); err != nil {
			c.close(err)
		}
	}
}

func (c *conn) close(cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cause == nil {
		c.cause = cause
		_ = c.stream.Close()
		close(c.done)
	}
}

func (c *conn) closed() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}
