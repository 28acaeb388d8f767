// Package blenderlink finds, starts and talks to Blender.
package blenderlink

import (
	"context"
	"errors"
	"net"
	"sync"
	"time"

	"burin/addon"
)

const (
	// Blender answers within milliseconds unless its main thread is occupied.
	busyAfter       = 1500 * time.Millisecond
	strangerAfter   = 1400 * time.Millisecond
	giveUpBusyAfter = 30 * time.Second
	heartbeat       = 2 * time.Second
	redialEvery     = 500 * time.Millisecond
)

// Link is a connection to one Blender that comes back by itself. It is safe for concurrent use.
type Link struct {
	// Build is the Python to send. Change it only before first use.
	Build Build

	dialing chan struct{}
	life    context.Context
	end     context.CancelFunc

	mu       sync.Mutex
	target   Target
	conn     *conn
	kitHash  string
	status   Status
	turns    map[string]*Turn
	watchers map[*func(Status)]struct{}
	// onSidebar is set for a chat.
	onSidebar func(SidebarInput)
	// onComparisonEnded is set while the user compares.
	onComparisonEnded func()
}

// New returns a link that connects when first used.
func New(target Target) *Link {
	life, end := context.WithCancel(context.Background())
	return &Link{
		Build:  Build{Version: addon.Version, Files: addon.Build()},
		target: target, dialing: make(chan struct{}, 1), life: life, end: end,
		turns: map[string]*Turn{}, watchers: map[*func(Status)]struct{}{},
	}
}

// Close drops the connection. Blender stops a call that is running and stays open.
func (l *Link) Close() {
	l.end()
	l.Switch(nil)
}

// Switch points the link at another Blender.
func (l *Link) Switch(target Target) {
	l.mu.Lock()
	old := l.conn
	l.target, l.conn = target, nil
	l.mu.Unlock()
	if old != nil {
		old.close(net.ErrClosed)
		l.update(func(s *Status) { s.Connected = false })
	}
}

// Status returns the latest status.
func (l *Link) Status() Status {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.status
}

// Watch calls changed, which must not block, at each change of status until stop is called.
func (l *Link) Watch(changed func(Status)) (stop func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.watchers[&changed] = struct{}{}
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.watchers, &changed)
	}
}

// Connect connects now, unless connected.
func (l *Link) Connect(ctx context.Context) error {
	_, err := l.connection(ctx)
	return err
}

// KeepAlive reconnects whenever Blender is away and notices when it is busy, until the link closes.
func (l *Link) KeepAlive() {
	for l.life.Err() == nil {
		started := time.Now()
		c, err := l.connection(l.life)
		pause := max(redialEvery, min(4*time.Since(started), 5*heartbeat)) // looking through ssh is costly
		var lost chan struct{}
		if err == nil {
			pause, lost = heartbeat, c.done
			_ = l.waitMarkingBusy(l.life, c.send(request{"op": "hello"})[0], nil) // a loss shows in the status
		}
		select {
		case <-l.life.Done():
		case <-lost:
		case <-time.After(pause):
		}
	}
}

func (l *Link) update(change func(*Status)) {
	l.mu.Lock()
	change(&l.status)
	status := l.status
	var watchers []func(Status)
	for watcher := range l.watchers {
		watchers = append(watchers, *watcher)
	}
	l.mu.Unlock()
	for _, watcher := range watchers {
		watcher(status)
	}
}

func (l *Link) connection(ctx context.Context) (*conn, error) {
	select {
	case l.dialing <- struct{}{}:
		defer func() { <-l.dialing }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	l.mu.Lock()
	c, target := l.conn, l.target
	l.mu.Unlock()
	switch {
	case target == nil:
		return nil, ErrNotRunning
	case c != nil && !c.closed():
		return c, nil
	case c != nil:
		l.noteLoss(c)
	}
	route, err := target.Dial(ctx)
	if err != nil {
		return nil, err
	}
	c = newConn(route.Stream, l.onEvent)
	if err := l.greet(ctx, c, target, route); err != nil {
		c.close(err)
		return nil, err
	}
	go func() {
		<-c.done
		l.dialing <- struct{}{} // the target must hear of the loss before the next dial
		defer func() { <-l.dialing }()
		l.noteLoss(c)
	}()
	return c, nil
}

func (l *Link) noteLoss(c *conn) {
	l.mu.Lock()
	current, target, file := l.conn == c, l.target, l.status.File
	if current {
		l.conn = nil
	}
	l.mu.Unlock()
	if current {
		target.Lost(l.life, file)
		l.update(func(s *Status) { s.Connected, s.Busy, s.Waiting = false, false, "" })
	}
}

func (l *Link) greet(ctx context.Context, c *conn, target Target, route Route) error {
	patience, silence := strangerAfter, ErrNotBurin
	if route.Listed {
		patience, silence = giveUpBusyAfter, ErrBusy
	}
	helloCtx, cancelHello := context.WithTimeoutCause(ctx, patience, silence)
	defer cancelHello()
	var hello greeting
	sent := c.send(request{"op": "hello", "protocol": addonProtocol, "token": route.Token})[0]
	err := l.waitMarkingBusy(helloCtx, sent, &hello)
	if (errors.Is(err, ErrGone) && !route.Listed) || (err == nil && hello.Instance == "") {
		return ErrNotBurin
	}
	if err != nil {
		return err
	}
	loadCtx, cancelLoad := context.WithTimeoutCause(ctx, giveUpBusyAfter, ErrBusy)
	defer cancelLoad()
	hash, err := l.offerBuild(loadCtx, c, &hello)
	if err != nil {
		return err
	}
	l.update(func(s *Status) {
		if l.target != target {
			err = ErrNotRunning
			return
		}
		l.conn, l.kitHash = c, hash
		// An event that followed the reply may already have been applied.
		if s.Document != hello.State.Document || s.Revision < hello.State.Revision {
			s.State = hello.State
		}
		s.Connected = true
	})
	return err
}

func (l *Link) waitMarkingBusy(ctx context.Context, r *reply, result any) error {
	marked := make(chan struct{})
	timer := time.AfterFunc(busyAfter, func() {
		l.update(func(s *Status) { s.Busy = true })
		close(marked)
	})
	defer func() {
		if !timer.Stop() {
			<-marked
			l.update(func(s *Status) { s.Busy = false })
		}
	}()
	return r.wait(ctx, result)
}

func (l *Link) onEvent(f frame) {
	switch f.Event {
	case "state":
		l.update(func(s *Status) { s.State = f.State })
	case "waiting":
		l.update(func(s *Status) { s.Waiting = f.Reason })
	case "sidebar":
		l.receiveFromSidebar(f.Input)
	case "comparison_ended":
		l.noteComparisonEnded()
	case "ended":
		l.mu.Lock()
		turn := l.turns[f.Turn]
		l.mu.Unlock()
		if turn != nil {
			turn.cancel(Ending(f.Reason))
		}
	}
}

func (l *Link) ask(ctx context.Context, fields request, result any) error {
	c, err := l.connection(ctx)
	if err != nil {
		return err
	}
	return c.ask(ctx, fields, result)
}
