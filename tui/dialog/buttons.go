package dialog

import (
	"cmp"
	"fmt"
	"strings"

	"burin/agent/tool"
)

const (
	maxButtons = 12
	// A file to trust is shown whole or not at all, since a yes to part of it would mean little.
	maxShownBytes = 1200
)

// Button is an answer that a click can give. Press returns what the same answer by keys would.
type Button struct {
	Label string
	Press func() Result
}

func gives(label string, result Result) Button {
	return Button{label, func() Result { return result }}
}

// AsButtons returns a dialog as text and buttons, for a place without its keys. The help has no text.
func AsButtons(d Dialog) (text string, buttons []Button) {
	switch d := d.(type) {
	case nil, *Help:
		return "", nil
	case *Confirm:
		return d.asButtons()
	case *Flip:
		return d.asButtons()
	case *Picker:
		if len(d.choices) > maxButtons {
			return d.title + "\nChoose in the chat.", nil
		}
		for i, choice := range d.choices {
			buttons = append(buttons, gives(choice, Picked(i)))
		}
		return d.title, buttons
	}
	return "The chat is waiting for you in the terminal.", nil
}

func (d *Confirm) asButtons() (string, []Button) {
	lines := []string{fmt.Sprintf("%.2000s", d.question)}
	yes, no := Answered{Choice: tool.Once}, Answered{Choice: tool.No}
	if d.call == nil {
		if len(d.code) > maxShownBytes {
			return lines[0] + "\nIt is too long to show here. Read it in the chat.", []Button{gives("No", no)}
		}
		return strings.TrimSpace(lines[0] + "\n" + d.code), []Button{gives("Yes", yes), gives("No", no)}
	}
	lines = append(lines, fmt.Sprintf("%.300s", cmp.Or(d.call.Cause(), tool.Title(d.call.Call))))
	buttons := []Button{gives("Allow", yes)}
	if d.call.InFolder != "" {
		lines = append(lines, "For a turn or a conversation, you can let it "+d.call.InFolder)
		buttons = append(buttons,
			gives("Folder, this turn", Answered{Choice: tool.ForTurn}),
			gives("Folder, this conversation", Answered{Choice: tool.ForConversation}),
		)
	}
	return strings.Join(lines, "\n"), append(buttons, gives("Decline", no))
}

func (f *Flip) asButtons() (string, []Button) {
	var buttons []Button
	for i, choice := range f.choices {
		buttons = append(buttons, Button{"Show " + choice.Label, func() Result {
			f.at = i
			return Changed{Number: choice.Number}
		}})
	}
	text := f.title + "\nShowing " + f.choices[f.at].Label + "\n" + f.Problem
	return strings.TrimSpace(text), append(buttons, gives("Done", Closed{}), gives("Cancel", Cancelled{}))
}
