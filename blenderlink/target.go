package blenderlink

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Target is the way to one Blender.
type Target interface {
	Dial(ctx context.Context) (Route, error)
	// Lost tells the target that its connection broke, and which file was open then.
	Lost(ctx context.Context, file string)
}

// Route is an open stream to an add-on.
type Route struct {
	Stream io.ReadWriteCloser
	Token  string
	// Listed says that the address came from a discovery file. A peer that stays silent is then a busy Blender, and not
	// some other program.
	Listed bool
}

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
		return selector != "" && selector != strconv.Itoa(i.PID) && selector != i.File && !sameFile(selector, i.File)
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

// Machine is where Blenders run.
type Machine interface {
	Discover(ctx context.Context) ([]Instance, error)
	Open(ctx context.Context, instance Instance) (io.ReadWriteCloser, error)
}

// ThisMachine finds Blenders through their discovery files.
type ThisMachine struct {
	// privateDir replaces the usual folders.
	privateDir string
}

// Discover implements Machine.
func (m ThisMachine) Discover(context.Context) ([]Instance, error) {
	if m.privateDir != "" {
		return discoverIn(m.privateDir, processAlive), nil
	}
	return Discover(), nil
}

// Open implements Machine.
func (ThisMachine) Open(ctx context.Context, instance Instance) (io.ReadWriteCloser, error) {
	stream, err := new(net.Dialer).DialContext(ctx, "tcp", instance.address())
	if err != nil {
		return nil, ErrNotRunning
	}
	return stream, nil
}

// Found is a Blender that is found on a machine. Once connected it stays with that Blender. If that one
// goes away, it takes its successor, but never one that was already open with other work.
// The link calls its methods one at a time.
type Found struct {
	Machine Machine
	// Selector is a process id or a file; empty means the only Blender.
	Selector string
	Chosen   Instance

	// bystanders are the Blenders that were running when the chosen one was lost.
	bystanders []Instance
}

// Dial implements Target.
func (t *Found) Dial(ctx context.Context) (Route, error) {
	running, err := t.Machine.Discover(ctx)
	if err != nil {
		return Route{}, err
	}
	instance, err := t.choose(running)
	if err != nil {
		return Route{}, err
	}
	t.Chosen = instance
	stream, err := t.Machine.Open(ctx, instance)
	return Route{Stream: stream, Token: instance.Token, Listed: true}, err
}

func (t *Found) choose(running []Instance) (Instance, error) {
	if i := slices.IndexFunc(running, t.Chosen.same); i >= 0 {
		return running[i], nil
	}
	running = slices.DeleteFunc(running, func(i Instance) bool { return slices.ContainsFunc(t.bystanders, i.same) })
	if successor, err := Choose(running, t.Chosen.File); err == nil && t.Chosen.File != "" {
		return successor, nil
	}
	if _, err := strconv.Atoi(t.Selector); err == nil && t.Chosen.ID != "" {
		return Choose(running, "") // a successor has another process id
	}
	return Choose(running, t.Selector)
}

// Lost implements Target.
func (t *Found) Lost(ctx context.Context, file string) {
	t.Chosen.File = file
	t.bystanders, _ = t.Machine.Discover(ctx)
}

func (i Instance) same(other Instance) bool { return i.ID == other.ID }

// Address is an add-on behind a forwarded port.
type Address struct{ HostPort, Token string }

// Dial implements Target.
func (a Address) Dial(ctx context.Context) (Route, error) {
	dialer := net.Dialer{Timeout: busyAfter}
	stream, err := dialer.DialContext(ctx, "tcp", a.HostPort)
	if err != nil {
		const remedy = "check the address, and that Blender and the tunnel are running"
		return Route{}, fmt.Errorf("cannot reach Blender (%w): %s", err, remedy)
	}
	return Route{Stream: stream, Token: a.Token}, nil
}

// Lost implements Target.
func (Address) Lost(context.Context, string) {}
