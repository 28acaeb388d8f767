package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/tool"
	"burin/agent/words"
	"burin/blenderlink"
	"burin/tui/plain"
)

// printer shows a turn's events without the chat, as text or as JSON lines.
type printer struct {
	*app
	json   bool
	byHand bool
}

func (a *app) printer(asJSON bool) *printer { return &printer{app: a, json: asJSON} }

type object = map[string]any

// printJSON writes one line. JSON leaves DEL and the C1 controls as they are, and terminals act on those.
func (a *app) printJSON(value any) {
	var line, safe strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	for _, r := range line.String() {
		if r >= 0x7F && plain.Text(string(r)) == "" {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	fmt.Fprint(a.stdout, safe.String())
}

func (p *printer) event(event agent.Event) {
	if !p.json {
		p.text(event)
	} else if line := eventObject(event); line != nil {
		p.printJSON(line)
	}
}

// finish adds the last event of a failed run.
func (p *printer) finish(err error) error {
	if p.json && err != nil {
		p.printJSON(
			object{"type": "error", "message": p.redact(err.Error()), "stopped": errors.Is(err, context.Canceled)},
		)
	}
	return err
}

func (p *printer) text(event agent.Event) {
	switch e := event.(type) {
	case agent.Started:
		if p.byHand = e.Model == ""; p.byHand {
			p.tell("❯ %s", plain.Line(e.Prompt))
		}
	case agent.Replied:
		// Only a reply without calls is the answer; what the model says on the way is progress.
		if text := strings.TrimSpace(e.Message.Text); text != "" && len(e.Message.Calls) == 0 {
			p.print(text)
		} else if text != "" {
			p.tell("%s", text)
		}
	case agent.Retrying:
		p.tell("%s. Trying again in %s", e.Reason, e.Wait)
	case agent.Notice:
		p.tell("%s", e.Text)
	case tool.Update:
		p.progress(e)
	case agent.Ended:
		for _, line := range e.Receipt {
			p.tell("%s", plain.Line(line))
		}
		p.tell("%s", cmp.Or(e.Coverage, "Nothing changed")+".")
		if errors.Is(e.Err, context.Canceled) {
			p.tell("The turn was %s.", e.Error)
		}
	}
}

func (p *printer) progress(update tool.Update) {
	purpose := plain.Line(tool.Purpose(update.Call))
	if result := update.Result; result != nil {
		p.tell("%-8s %s (%s)", result.Status, purpose, words.Duration(result.Duration))
		if result.Status != tool.OK && result.Status != tool.Skipped {
			p.tell("         %s", strings.ReplaceAll(result.Text, "\n", "\n         "))
		}
	} else if update.Progress != "" {
		p.tell("%-8s %s: %s", "running", purpose, update.Progress)
	}
}

// eventObject is the form that docs/scripting.md documents.
func eventObject(event agent.Event) object {
	switch e := event.(type) {
	case agent.Started:
		return object{"type": "start", "format": 1, "turn": e.ID, "prompt": e.Prompt, "model": e.Model}
	case chat.Delta:
		if e.Reasoning != "" {
			return object{"type": "reasoning", "text": e.Reasoning}
		} else if e.Text != "" {
			return object{"type": "text", "text": e.Text}
		}
	case agent.Replied:
		return object{"type": "reply", "text": e.Message.Text, "calls": len(e.Message.Calls), "usage": e.Usage}
	case agent.Retrying:
		return object{"type": "retry", "reason": e.Reason, "seconds": e.Wait.Seconds()}
	case agent.Notice:
		return object{"type": "notice", "text": e.Text}
	case tool.Update:
		line := object{"type": "call", "arguments": e.Call.Arguments}
		if e.Result != nil {
			line = resultObject(*e.Result)
			line["type"] = "result"
		} else if e.Progress != "" {
			line = object{"type": "progress", "text": e.Progress}
		}
		line["id"], line["tool"] = e.Call.ID, e.Call.Name
		return line
	case agent.Ended:
		return object{"type": "end", "ok": e.Err == nil, "receipt": cmp.Or(e.Changes, blenderlink.NewReceipt())}
	}
	return nil
}

func resultObject(result tool.Result) object {
	images := []string{}
	for _, image := range result.Images {
		images = append(images, image.Path)
	}
	return object{
		"ok": result.Status == tool.OK, "status": result.Status, "text": result.Text, "images": images,
		"receipt": cmp.Or(result.Receipt, blenderlink.NewReceipt()), "seconds": result.Duration.Seconds(),
	}
}
