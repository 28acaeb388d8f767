package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/term"

	"burin/agent/session"
	"burin/tui/plain"
)

// lineDialogs asks on standard error and reads each answer as a line of standard input.
// It implements session.Dialogs.
type lineDialogs struct {
	console *console
	ctx     context.Context
	lines   *bufio.Reader
}

func (c *console) dialogs(ctx context.Context) lineDialogs {
	return lineDialogs{console: c, ctx: ctx, lines: bufio.NewReader(c.stdin)}
}

// Confirm takes only a typed yes. Without a person at the terminal, the answer is no.
func (d lineDialogs) Confirm(question session.Question) (bool, error) {
	if !d.console.canAsk() {
		return false, nil
	}
	typed, err := d.Input(question.String()+" Type yes or no", false)
	return strings.EqualFold(typed, "yes"), err
}

func (d lineDialogs) Say(text string) { d.console.tell("%s", text) }

func (d lineDialogs) Input(title string, secret bool) (string, error) {
	fmt.Fprint(d.console.stderr, plain.Line(title)+": ")
	read := func() (string, error) { return d.lines.ReadString('\n') }
	if file, ok := d.console.stdin.(*os.File); ok && secret && isTerminal(file) {
		if state, err := term.GetState(file.Fd()); err == nil {
			defer term.Restore(file.Fd(), state) //nolint:errcheck // after Ctrl+C the read never restores it
		}
		defer fmt.Fprintln(d.console.stderr)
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
	case <-d.ctx.Done():
		return "", context.Canceled
	case err := <-done:
		if text == "" && err != nil {
			return "", fmt.Errorf("no answer came to %q: run this in a terminal", title)
		}
		return strings.TrimSpace(text), nil
	}
}

func (d lineDialogs) Pick(title string, choices []string) (int, error) {
	for i, choice := range choices {
		d.console.tell("%3d  %s", i+1, plain.Line(choice))
	}
	for {
		answer, err := d.Input(title+" (number or name)", false)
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
