package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/term"

	"burin/agent/tool"
	"burin/tui/plain"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(file.Fd())
}

// prompter asks on the command line. It implements config.Dialogs.
type prompter struct {
	*app
	ctx   context.Context
	lines *bufio.Reader
}

func (a *app) prompter(ctx context.Context) prompter {
	return prompter{a, ctx, bufio.NewReader(a.stdin)}
}

func (p prompter) Say(text string) { p.tell("%s", text) }

func (p prompter) Input(title string, secret bool) (string, error) {
	fmt.Fprint(p.stderr, plain.Line(title)+": ")
	read := func() (string, error) { return p.lines.ReadString('\n') }
	if file, ok := p.stdin.(*os.File); ok && secret && isTerminal(file) {
		if state, err := term.GetState(file.Fd()); err == nil {
			defer term.Restore(file.Fd(), state) //nolint:errcheck // after Ctrl+C the read never restores it
		}
		defer fmt.Fprintln(p.stderr)
		read = func() (string, error) {
			typed, err := term.ReadPassword(file.Fd())
			return string(typed), err
		}
	}
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case <-p.ctx.Done():
		return "", context.Canceled
	case err := <-done:
		if text == "" && err != nil {
			return "", fmt.Errorf("no answer came to %q: run this in a terminal", title)
		}
		return strings.TrimSpace(text), nil
	}
}

func (p prompter) Pick(title string, choices []string) (int, error) {
	for i, choice := range choices {
		p.tell("%3d  %s", i+1, plain.Line(choice))
	}
	for {
		answer, err := p.Input(title+" (number or name)", false)
		if err != nil {
			return 0, err
		}
		for i, choice := range choices {
			if answer == strconv.Itoa(i+1) || strings.EqualFold(answer, choice) {
				return i, nil
			}
		}
	}
}

// askInTerminal lets the runner ask for approval, if someone is there to answer.
func (a *app) askInTerminal(runner *tool.Runner) {
	if !isTerminal(a.stdin) || !isTerminal(a.stderr) {
		return
	}
	runner.Ask = func(ctx context.Context, question tool.Question) (tool.Answer, error) {
		a.tell("\n%s\n", tool.Source(question.Call))
		a.tell("This call wants to %s.", plain.Line(question.Action))
		if cause := question.Cause(); cause != "" {
			a.tell("%s", plain.Line(cause))
		}
		if question.InFolder != "" {
			a.tell("Type turn or conversation to let it %s for that long.", plain.Line(question.InFolder))
		}
		if question.Paused {
			a.tell("Blender stands still until you answer.")
		}
		typed, err := a.prompter(ctx).Input("Type allow to let it once, or else no and why", false)
		return readAnswer(typed), err
	}
}

// readAnswer takes only a whole word as a yes, so that no stray key that was typed ahead can approve.
func readAnswer(typed string) tool.Answer {
	switch strings.ToLower(typed) {
	case "allow":
		return tool.Answer{Choice: tool.Once}
	case "turn":
		return tool.Answer{Choice: tool.ForTurn}
	case "conversation":
		return tool.Answer{Choice: tool.ForConversation}
	case "n", "no", "y", "yes":
		return tool.Answer{}
	}
	return tool.Answer{Reason: typed}
}
