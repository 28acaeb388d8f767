package cli

import (
	"context"
	"errors"
	"strconv"

	"burin/agent/session"
	"burin/blenderlink"
)

// attach follows "Which Blender" in docs/commands.md.
func (a *app) attach(ctx context.Context, link *blenderlink.Link, ask session.Dialogs, again bool) error {
	if a.address != "" {
		return link.Connect(ctx)
	}
	running, err := a.machine().Discover(ctx)
	if err != nil {
		return err
	}
	file := a.selector
	instance, err := blenderlink.Choose(running, a.selector)
	several, ambiguous := errors.AsType[*blenderlink.SeveralError](err)
	_, notANumber := strconv.Atoi(a.selector)
	switch {
	case again:
		err, file = blenderlink.ErrNotRunning, ""
		if status := link.Status(); !status.Connected {
			file = status.File
		}
		if len(running) > 0 {
			instance, err = pickBlender(ask, running)
		}
	case ambiguous:
		instance, err = pickBlender(ask, several.Instances)
	case err != nil && notANumber == nil:
		return err
	}
	if errors.Is(err, blenderlink.ErrNotRunning) && !a.remote() {
		var process *blenderlink.Process
		if process, err = a.launch(ctx, blenderlink.Launch{File: file}); err == nil {
			instance = process.Instance
			ask.Say("Started " + instance.String() + ". It stays open when you leave.")
		}
	}
	if err != nil {
		return err
	}
	link.Switch(&blenderlink.Found{Machine: a.machine(), Chosen: instance})
	return link.Connect(ctx)
}

func pickBlender(ask session.Dialogs, running []blenderlink.Instance) (blenderlink.Instance, error) {
	var choices []string
	for _, instance := range running {
		choices = append(choices, instance.String())
	}
	at, err := ask.Pick("Which Blender?", append(choices, "Start a new one"))
	if err == nil && at == len(running) {
		err = blenderlink.ErrNotRunning
	}
	return append(running, blenderlink.Instance{})[at], err
}
