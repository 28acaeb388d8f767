package blenderlink

import (
	"context"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// SeveralError says that more than one Blender would do.
type SeveralError struct{ Instances []Instance }

func (e *SeveralError) Error() string {
	names := make([]string, len(e.Instances))
	for i, instance := range e.Instances {
		names[i] = instance.String()
	}
	return "several Blenders are running: choose one with --blender PID|FILE: " + strings.Join(names, "; ")
}

// Choose picks the Blender with this process id or file, or the only one if selector is empty.
func Choose(instances []Instance, selector string) (Instance, error) {
	matching := slices.DeleteFunc(slices.Clone(instances), func(i Instance) bool {
		return selector != "" && selector != strconv.Itoa(i.PID) && !sameFile(selector, i.File)
	})
	switch {
	case len(matching) == 1:
		return matching[0], nil
	case len(matching) > 1:
		return Instance{}, &SeveralError{matching}
	case selector != "":
		return Instance{}, fmt.Errorf("nothing matches %s: %w", selector, ErrNotRunning)
	}
	return Instance{}, ErrNotRunning
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// Local is a Blender on this machine. Once connected it stays with that Blender. If that one
// goes away, it takes its successor, but never one that was already open with other work.
type Local struct {
	// Selector is a process id or a file; empty means the only Blender.
	Selector string
	// Discover lists the candidates; nil means all Blenders on this machine.
	Discover func() []Instance

	mu         sync.Mutex
	chosen     Instance
	bystanders []Instance
}

// LocalInstance returns the target for a Blender that is already known.
func LocalInstance(instance Instance) *Local { return &Local{chosen: instance} }

// Dial implements Target.
func (t *Local) Dial(ctx context.Context) (Route, error) {
	instance, err := t.Find()
	if err != nil {
		return Route{}, err
	}
	stream, err := new(net.Dialer).DialContext(ctx, "tcp", instance.address())
	if err != nil {
		return Route{}, ErrNotRunning
	}
	return Route{Stream: stream, Token: instance.Token, Listed: true}, nil
}

// Find returns the Blender that Dial would connect to.
func (t *Local) Find() (Instance, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	running := t.running()
	if i := slices.IndexFunc(running, t.chosen.same); i >= 0 {
		return running[i], nil
	}
	running = slices.DeleteFunc(running, func(i Instance) bool { return slices.ContainsFunc(t.bystanders, i.same) })
	selector := t.Selector
	if _, err := strconv.Atoi(selector); err == nil && t.chosen.ID != "" {
		selector = "" // a successor has another process id
	}
	instance, err := Choose(running, selector)
	if err != nil && t.chosen.File != "" {
		if successor, missing := Choose(running, t.chosen.File); missing == nil {
			instance, err = successor, nil
		}
	}
	if err == nil {
		t.chosen = instance
	}
	return instance, err
}

// Lost implements Target.
func (t *Local) Lost(file string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.chosen.File, t.bystanders = file, t.running()
}

func (t *Local) running() []Instance {
	if t.Discover != nil {
		return t.Discover()
	}
	return Discover()
}

func (i Instance) same(other Instance) bool { return i.ID == other.ID }

// Address is an add-on behind a forwarded port.
type Address struct{ HostPort, Token string }

// Dial implements Target.
func (a Address) Dial(ctx context.Context) (Route, error) {
	dialer := net.Dialer{Timeout: busyAfter}
	stream, err := dialer.DialContext(ctx, "tcp", a.HostPort)
	if err != nil {
		return Route{}, fmt.Errorf("cannot reach Blender (%w): check the address, and that Blender and the tunnel are running", err)
	}
	return Route{Stream: stream, Token: a.Token}, nil
}

// Lost implements Target.
func (Address) Lost(string) {}
