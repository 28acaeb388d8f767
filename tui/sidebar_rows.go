package tui

import (
	"fmt"
	"slices"
	"strings"

	"burin/agent/tool"
	"burin/blenderlink"
	"burin/tui/markdown"
	"burin/tui/plain"
	"burin/tui/transcript"
)

const (
	// sidebarReach is how far back in the transcript a turn's prompt is looked for.
	sidebarReach = 1000
	// sidebarSteps is how many calls, answers and notices show below the prompt, so that the latest is in sight.
	sidebarSteps = 6
	// sidebarLetters limits one of those.
	sidebarLetters = 1500
	sidebarCutMark = "… (the rest is in the chat)"
)

// sidebarRows returns the latest turn's prompt and its last steps. Clean makes a text fit to leave the chat.
func sidebarRows(turn []*transcript.Row, clean func(string) string) (rows []blenderlink.SidebarRow) {
	steps := sidebarStepsOf(turn)
	if len(steps) > 0 && steps[0][0].Kind == transcript.Prompt {
		rows, steps = sidebarStep(steps[0], clean), steps[1:]
	}
	if hidden := len(steps) - sidebarSteps; hidden > 1 { // the notice takes the room of one
		text := fmt.Sprintf("%d earlier rows are in the chat", hidden)
		rows, steps = append(rows, blenderlink.SidebarRow{Kind: "notice", Text: text}), steps[hidden:]
	}
	for _, step := range steps {
		rows = append(rows, sidebarStep(step, clean)...)
	}
	return rows
}

// sidebarStepsOf groups the blocks of each answer. It leaves out reasoning, and the receipt, which the runtime has.
func sidebarStepsOf(turn []*transcript.Row) (steps [][]*transcript.Row) {
	unshown := []transcript.Kind{transcript.Reasoning, transcript.Receipt, transcript.Opening}
	for i, row := range turn {
		switch {
		case slices.Contains(unshown, row.Kind):
		case i > 0 && row.Kind == transcript.Answer && turn[i-1].Kind == transcript.Answer:
			steps[len(steps)-1] = append(steps[len(steps)-1], row)
		default:
			steps = append(steps, []*transcript.Row{row})
		}
	}
	return steps
}

// sidebarStep gives a row for each block, until the letters run out.
func sidebarStep(blocks []*transcript.Row, clean func(string) string) (rows []blenderlink.SidebarRow) {
	room := sidebarLetters
	for _, block := range blocks {
		kind, text := sidebarText(block, clean)
		text = strings.TrimSpace(clean(text))
		if start := fmt.Sprintf("%.*s", room, text); start != text {
			return append(rows, blenderlink.SidebarRow{Kind: kind, Text: start + sidebarCutMark})
		}
		if text != "" {
			rows = append(rows, blenderlink.SidebarRow{Kind: kind, Text: text})
			room -= len([]rune(text))
		}
	}
	return rows
}

func sidebarText(row *transcript.Row, clean func(string) string) (kind, text string) {
	switch row.Kind {
	case transcript.Prompt:
		return "prompt", row.Text
	case transcript.Answer:
		return "answer", markdown.Plain(clean(row.Text)) // a key may hold what markdown takes for a mark
	case transcript.Call:
		return sidebarCall(row)
	case transcript.Failure:
		return "failure", row.Text
	default:
		return "notice", row.Text
	}
}

func sidebarCall(row *transcript.Row) (kind, text string) {
	purpose := plain.Line(tool.Title(row.Call))
	switch {
	case row.Result == nil:
		return "running", purpose
	case row.Result.Status == tool.OK:
		return "ok", purpose
	case row.Result.Status == tool.Failed:
		return "failed", purpose + "\n" + row.Result.Problem()
	}
	return "stopped", fmt.Sprintf("%s (%s)", purpose, row.Result.Status)
}
