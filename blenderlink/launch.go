package blenderlink

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

const (
	startupLimit = 3 * time.Minute
	keepLogsFor  = 7 * 24 * time.Hour
)

// Launch describes a Blender to start with the embedded add-on. No preference is changed.
type Launch struct {
	// Executable is found with Executable if empty.
	Executable string
	File       string
	Headless   bool
	Args       []string
	// Env is the whole environment; the caller removes its keys.
	Env []string
	// Private hides the Blender from other clients and ends it with this process, however that ends.
	Private bool
}

// Process is a Blender that Launch started.
type Process struct {
	Instance
	// Exited is closed when the process has ended.
	Exited <-chan struct{}
	// Log is the file that holds its console output.
	Log string

	// dir is the folder of its discovery file.
	dir     string
	process *os.Process
	// lifeline ends a private Blender when it closes. It is nil for any other.
	lifeline *lifeline
}

// Target returns the way to this Blender.
func (p *Process) Target() Target {
	machine := ThisMachine{}
	if p.lifeline != nil {
		machine.privateDir = p.dir
	}
	return &Found{Machine: machine, Chosen: p.Instance}
}

// Kill ends the Blender without saving, and waits for that.
func (p *Process) Kill() {
	if p.lifeline != nil {
		p.lifeline.cut()
	}
	_ = p.process.Kill()
	<-p.Exited
	if p.lifeline != nil {
		_ = os.RemoveAll(p.dir)
	}
}

func hasDisplay(env []string) bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || slices.ContainsFunc(env, func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		return (name == "DISPLAY" || name == "WAYLAND_DISPLAY") && value != ""
	})
}

// Start starts Blender and returns once its add-on listens.
func (l Launch) Start(ctx context.Context) (*Process, error) {
	id := strings.ToLower(rand.Text()[:16])
	cmd, err := l.command(id)
	if err != nil {
		return nil, err
	}
	exited := make(chan struct{})
	p := &Process{Exited: exited, dir: discoveryDir()}
	logs := filepath.Join(StateDir(), "logs")
	if l.Private {
		p.dir = filepath.Join(logs, "private-"+id)
		// Its temporary files go there too, so that Kill leaves none.
		cmd.Env = append(cmd.Env, "BURIN_PRIVATE_FOLDER="+p.dir, "TMPDIR="+p.dir, "TEMP="+p.dir, "TMP="+p.dir)
		p.lifeline, err = newLifeline(cmd)
		if err != nil {
			return nil, err
		}
	}
	Prune(logs, keepLogsFor)
	if l.Private {
		logs = p.dir
	}
	if err := os.MkdirAll(logs, 0o700); err != nil {
		return nil, err
	}
	p.Log = filepath.Join(logs, "blender-"+id+".log")
	log, err := os.OpenFile(p.Log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	detach(cmd, l.Private)
	started := make(chan error)
	go func() {
		// Linux ends a private Blender with the thread that started it, so that thread must last.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		started <- cmd.Start()
		_ = cmd.Wait() // the log says more than the exit code
		close(exited)
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("cannot start Blender: %w", err)
	}
	p.process = cmd.Process
	if err := p.awaitBlender(ctx, id, cmd); err != nil {
		if l.Private {
			p.Kill()
		}
		return nil, err
	}
	return p, nil
}

// awaitBlender waits for the add-on. If the command is only a launcher, the Process then stands for its Blender.
func (p *Process) awaitBlender(ctx context.Context, id string, cmd *exec.Cmd) error {
	if err := p.tie(); err != nil {
		return err
	}
	if err := p.awaitListing(ctx, id, cmd); err != nil || !isLauncher(cmd.Path) {
		return err
	}
	blender, err := os.FindProcess(p.PID)
	if err != nil {
		return fmt.Errorf("Blender quit while starting: %w", err)
	}
	exited := make(chan struct{})
	p.process, p.Exited = blender, exited
	go func() {
		_, _ = blender.Wait() // Windows lets a process wait for one that is not its child
		close(exited)
	}()
	return p.tie()
}

func (p *Process) tie() error {
	if p.lifeline == nil {
		return nil
	}
	return p.lifeline.tie(p.process.Pid)
}

func (l Launch) command(id string) (*exec.Cmd, error) {
	executable := l.Executable
	if executable == "" {
		var err error
		executable, err = Executable()
		if err != nil {
			return nil, err
		}
	}
	boot, err := unpackAddon()
	if err != nil {
		return nil, fmt.Errorf("cannot unpack the add-on: %w", err)
	}
	var args []string
	if l.Headless || !hasDisplay(l.Env) {
		args = append(args, "--background")
	}
	if l.File != "" {
		// The path is made absolute, so that Blender does not take a name that begins with a dash for an option.
		file, _ := filepath.Abs(l.File)
		if _, err := os.Stat(file); err != nil {
			return nil, fmt.Errorf("cannot open %s: %w", l.File, errors.Unwrap(err))
		}
		args = append(args, file)
	}
	// Blender handles its options in order, and without a window the add-on's script never returns. So the script comes
	// after the caller's options, but before a "--", where Blender stops reading.
	optionsEnd := slices.Index(l.Args, "--")
	if optionsEnd < 0 {
		optionsEnd = len(l.Args)
	}
	args = slices.Concat(args, l.Args[:optionsEnd], []string{"--python", boot}, l.Args[optionsEnd:])
	cmd := exec.Command(executable, args...)
	// Left to itself, Blender may work out another state folder: Flatpak changes XDG_STATE_HOME.
	cmd.Env = slices.Concat(l.Env, []string{"BURIN_INSTANCE=" + id, "BURIN_HOME=" + StateDir()})
	return cmd, nil
}

func (p *Process) awaitListing(ctx context.Context, id string, cmd *exec.Cmd) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startupLimit,
		fmt.Errorf("Blender did not answer within %v: see %s", startupLimit, p.Log))
	defer cancel()
	exited := p.Exited
	for {
		for _, dir := range withStoreCopies(p.dir) {
			if instance, err := readInstance(filepath.Join(dir, id+".json")); err == nil {
				p.Instance = instance
				return nil
			}
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-exited:
			if isLauncher(cmd.Path) && cmd.ProcessState.Success() {
				exited = nil // it does not wait for a Blender that has a window
				continue
			}
			log, _ := os.ReadFile(p.Log)
			const remedy = "check the file and that Blender 3.4 or later runs here"
			return fmt.Errorf("Blender quit while starting (%s): %s", LastLines(string(log)), remedy)
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// LastLines returns the end of a Blender log as one line.
func LastLines(log string) string {
	text := strings.TrimSpace(strings.ReplaceAll(log[max(0, len(log)-2000):], "Blender quit", ""))
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	return strings.Join(lines[max(0, len(lines)-3):], "; ")
}
