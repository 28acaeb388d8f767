package tui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"burin/agent/session"
	"burin/agent/tool"
	"burin/tui/dialog"
	"burin/tui/transcript"
)

// flipper is an open dialog.Flip. It implements session.Flipper.
type flipper struct {
	live *liveDialog
	flip *dialog.Flip
}

func (t *task) openFlip(title string, choices []dialog.FlipChoice, hints ...string) flipper {
	flip := dialog.NewFlip(title, choices, hints...)
	return flipper{t.openLive(flip), flip}
}

func (f flipper) Next(ctx context.Context) (number int, flipped bool, err error) {
	result, err := f.live.next(ctx)
	switch result := result.(type) {
	case dialog.Changed:
		number, flipped = result.Number, true
	case dialog.Cancelled:
		err = session.ErrDeclined
	}
	return number, flipped, err
}

func (f flipper) Shown(problem string) { f.live.mailbox.post(flipTried{f.flip, problem}) }

// pickVariant opens the picker for what the model has offered.
func (m *model) pickVariant(offer tool.Offer) tea.Cmd {
	choices := []dialog.FlipChoice{{Number: session.Original, Label: "the original"}}
	for _, variant := range offer.Variants {
		choices = append(choices, dialog.FlipChoice{Number: variant.Number, Label: variant.Label})
	}
	return m.startTurn(func(t *task) error {
		for _, failure := range offer.Failures {
			t.Say(t.session.WithoutSecrets(failure))
		}
		user := t.openFlip("Which variant?", choices, "Enter keeps it", "Esc keeps the original")
		return t.session.PickVariant(t.ctx, offer, user, t.emit)
	})
}

// compare flips between before and after the selected turn, or else the latest that changed the scene.
func (m *model) compare(string) tea.Cmd {
	row := m.transcript.Selected()
	if row == nil || row.Turn == nil {
		row = m.transcript.Last((*transcript.Row).IsChangeInForce)
	}
	if row == nil || row.Turn == nil {
		m.flash = "No turn has changed the scene yet"
		return nil
	}
	turn, title := row.Turn.ID, "Before and after "+tool.TurnName(row.Turn.Prompt())
	return m.start("Comparing", func(t *task) error {
		return t.session.Compare(t.ctx, turn, func(laterWork bool) session.Flipper {
			choices := []dialog.FlipChoice{
				{Number: session.SideBefore, Label: "before the turn"},
				{Number: session.SideAfter, Label: "after the turn"},
			}
			if laterWork {
				choices = append(choices, dialog.FlipChoice{Number: session.SideNow, Label: "now"})
			}
			return t.openFlip(title, choices, "Enter or Esc returns to now")
		})
	})
}
