package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"burin/agent"
	"burin/agent/tool"
	"burin/agent/words"
	"burin/tui/plain"
)

// eventPrinter shows a turn's events without the chat, as text or as JSON lines.
type eventPrinter struct {
	console *console
	asJSON  bool
}

type object = map[string]any

func (p eventPrinter) event(event agent.Event) {
	if !p.asJSON {
		p.text(event)
	} else if line := eventJSON(event); line != nil {
		p.console.printJSON(line)
	}
}

// finish adds the last event of a failed run.
func (p eventPrinter) finish(err error) error {
	if p.asJSON && err != nil {
		message, stopped := p.console.redact(err.Error()), errors.Is(err, context.Canceled)
		p.console.printJSON(object{"type": "error", "message": message, "stopped": stopped})
	}
	return err
}

func (p eventPrinter) text(event agent.Event) {
	switch e := event.(type) {
	case agent.Started:
		if e.Model == "" { // a replay, whose prompts the user has not just typed
			p.console.tell("❯ %s", plain.Line(e.Prompt))
		}
	case agent.Replied:
		// Only a reply without calls is the answer; what the model says on the way is progress.
		if text := strings.TrimSpace(e.Message.Text); text != "" && len(e.Message.Calls) == 0 {
			p.console.print(text)
		} else if text != "" {
			p.console.tell("%s", text)
		}
	case agent.Retrying:
		if e.Wait > 0 {
			p.console.tell("%s. Trying again in %s", e.Reason, e.Wait)
		} else {
			p.console.tell("%s. Trying again", e.Reason)
		}
	case agent.Notice:
		p.console.tell("%s", e.Text)
	case tool.Update:
		p.progress(e)
	case agent.Ended:
		for _, line := range e.Receipt {
			p.console.tell("%s", plain.Line(line))
		}
		p.console.tell("%s", cmp.Or(e.Coverage, "Nothing changed")+".")
		if errors.Is(e.Err, context.Canceled) {
			p.console.tell("The turn was %s.", e.Error)
		}
	}
}

func (p eventPrinter) progress(update tool.Update) {
	purpose := plain.Line(tool.Purpose(update.Call))
	if result := update.Result; result != nil {
		p.console.tell("%-8s %s (%s)", result.Status, purpose, words.Duration(result.Duration))
		if result.Status != tool.OK && result.Status != tool.Skipped {
			p.console.tell("         %s", strings.ReplaceAll(describeFailure(*result), "\n", "\n         "))
		}
	} else if update.Progress != "" {
		p.console.tell("%-8s %s: %s", "running", purpose, update.Progress)
	}
}

// describeFailure words a call that did not succeed for the person at the command line.
func describeFailure(result tool.Result) string {
	report := result.ForPerson()
	lines := append([]string{report.String()}, report.Changes...)
	if len(result.Conflicts) > 0 {
		lines = append(lines, "To overwrite that, run the command again with --force.")
	}
	return strings.Join(lines, "\n")
}
