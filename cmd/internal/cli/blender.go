package cli

import (
	"context"
	"errors"
	"os"
	"strconv"
	"strings"

	"burin/agent/session"
	"burin/blenderlink"
	"burin/cmd/internal/config"
)

// blenderChoice says which Blender to use. docs/install.md gives the rules under "Which Blender".
type blenderChoice struct {
	// selector is a process id or a file.
	selector string
	address  string
	sshHost  string
}

func (b *blenderChoice) isRemote() bool { return b.address != "" || b.sshHost != "" }

func (b *blenderChoice) selectsByPID() bool {
	_, err := strconv.Atoi(b.selector)
	return err == nil
}

func (b *blenderChoice) target() blenderlink.Target {
	if b.address != "" {
		return blenderlink.Address{HostPort: b.address, Token: strings.TrimSpace(os.Getenv("BURIN_TOKEN"))}
	}
	return &blenderlink.Found{Machine: b.machine(), Selector: b.selector}
}

func (b *blenderChoice) machine() blenderlink.Machine {
	if b.sshHost != "" {
		return blenderlink.SSH(b.sshHost)
	}
	return blenderlink.ThisMachine{}
}

// attach connects the chat to a Blender. It asks if there are several, and starts one if there is none.
// With chooseAgain, the user wants another Blender than the flags name.
func (b *blenderChoice) attach(
	ctx context.Context,
	link *blenderlink.Link,
	ask session.Dialogs,
	chooseAgain bool,
) error {
	if b.address != "" {
		return link.Connect(ctx)
	}
	running, err := b.machine().Discover(ctx)
	if err != nil {
		return err
	}
	fileToOpen := b.selector
	instance, err := blenderlink.Choose(running, b.selector)
	several, ambiguous := errors.AsType[*blenderlink.SeveralError](err)
	switch {
	case chooseAgain:
		fileToOpen = ""
		if status := link.Status(); !status.Connected {
			fileToOpen = status.File // of the Blender that went away
		}
		instance, err = pickBlender(ask, running)
	case ambiguous:
		instance, err = pickBlender(ask, several.Instances)
	case err != nil && b.selectsByPID():
		return err
	}
	if errors.Is(err, blenderlink.ErrNotRunning) && !b.isRemote() {
		var process *blenderlink.Process
		process, err = startBlender(ctx, blenderlink.Launch{File: fileToOpen})
		if err == nil {
			instance = process.Instance
			ask.Say("Started " + instance.String() + ". It stays open when you leave.")
		}
	}
	if err != nil {
		return err
	}
	link.Switch(&blenderlink.Found{Machine: b.machine(), Chosen: instance})
	return link.Connect(ctx)
}

// pickBlender returns blenderlink.ErrNotRunning if there is none to pick, or if the user wants a new one.
func pickBlender(ask session.Dialogs, running []blenderlink.Instance) (blenderlink.Instance, error) {
	if len(running) == 0 {
		return blenderlink.Instance{}, blenderlink.ErrNotRunning
	}
	var choices []string
	for _, instance := range running {
		choices = append(choices, instance.String())
	}
	picked, err := ask.Pick("Which Blender?", append(choices, "Start a new one"))
	if err != nil {
		return blenderlink.Instance{}, err
	}
	if picked == len(running) {
		return blenderlink.Instance{}, blenderlink.ErrNotRunning
	}
	return running[picked], nil
}

// startBlender starts a Blender whose scripts cannot read the user's keys from the environment.
func startBlender(ctx context.Context, launch blenderlink.Launch) (*blenderlink.Process, error) {
	launch.Env = config.EnvironmentWithoutKeys()
	return launch.Start(ctx)
}
