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
	runner.Ask = func(ctx context.Context, question tool.Question) (bool, error) {
		a.tell("\n%s\n", tool.Source(question.Call))
		// A whole word, so that no stray key that was typed ahead can approve.
		answer, err := a.prompter(ctx).Input("This call wants to "+question.Action+". Type allow to let it", false)
		return strings.EqualFold(answer, "allow"), err
	}
}
