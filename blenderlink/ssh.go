package blenderlink

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// listRemote prints the discovery files of living Blenders. It is read by sh, whatever the login shell is.
const listRemote = `
if [ -n "$BURIN_HOME" ]; then set -- "$BURIN_HOME"
else set -- "${XDG_STATE_HOME:-$HOME/.local/state}/burin" "$HOME/Library/Application Support/burin"; fi
for folder; do
  for file in "$folder"/blenders/*.json; do
    [ -f "$file" ] && kill -0 "$(sed 's/.*"pid": *\([0-9]*\).*/\1/' "$file")" 2>/dev/null && cat "$file"
  done
done
exit 0
`

// SSH is another machine, reached through the system's ssh. Burin need not be installed there, only the add-on.
type SSH string

// command prepares a run of ssh. It must not prompt, since the chat owns the terminal.
func (host SSH) command(ctx context.Context, options []string, remote ...string) *exec.Cmd {
	common := []string{"-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=10", "-o", "ServerAliveInterval=10"}
	cmd := exec.CommandContext(ctx, "ssh", slices.Concat(common, options, []string{"--", string(host)}, remote)...)
	cmd.WaitDelay = time.Second
	detach(cmd, false) // so that Ctrl+C can still be passed on as a stop
	return cmd
}

// Discover implements Machine.
func (host SSH) Discover(ctx context.Context) (found []Instance, err error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	var complaint bytes.Buffer
	cmd := host.command(ctx, nil, "sh")
	cmd.Stdin, cmd.Stderr = strings.NewReader(listRemote), &complaint
	output, err := cmd.Output()
	if err != nil {
		reason := cmp.Or(LastLines(complaint.String()), err.Error())
		return nil, fmt.Errorf("ssh failed (%s): "+
			"check that `ssh %s true` works without asking for a password", reason, host)
	}
	// A login script may print something first.
	if start := bytes.Index(output, []byte(`{"`)); start > 0 {
		output = output[start:]
	}
	listings := json.NewDecoder(bytes.NewReader(output))
	var instance Instance
	for listings.Decode(&instance) == nil {
		found = append(found, instance)
	}
	return found, nil
}

// Open implements Machine.
func (host SSH) Open(_ context.Context, instance Instance) (io.ReadWriteCloser, error) {
	life, end := context.WithCancel(context.Background())
	cmd := host.command(life, []string{"-W", instance.address()})
	in, errIn := cmd.StdinPipe()
	out, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut, cmd.Start()); err != nil {
		end()
		return nil, err
	}
	return tunnel{out, in, func() {
		end()
		_ = cmd.Wait()
	}}, nil
}

type tunnel struct {
	io.Reader
	io.Writer
	end func()
}

func (t tunnel) Close() error {
	t.end()
	return nil
}
