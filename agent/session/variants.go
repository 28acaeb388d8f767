package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"burin/agent"
	"burin/agent/recipe"
	"burin/agent/tool"
	"burin/agent/toolset"
	"burin/blenderlink"
)

// Original is the number that stands for none of the variants.
const Original = 0

// putBackWait limits how long the scene is put back for, once the user has stopped a picker.
const putBackWait = 20 * time.Second

// Flipper is the user at a picker.
type Flipper interface {
	// Next waits for the number that the user wants to see. It returns false when they keep what they see,
	// and ErrDeclined when they back out.
	Next(ctx context.Context) (number int, flipped bool, err error)
	// Shown says that the latest number shows, or else why it does not.
	Shown(problem string)
}

// PickVariant lets the user flip between offered variants, starting from the original. The one that they keep is
// a turn without the model, which is told the choice with the next prompt.
func (s *Session) PickVariant(ctx context.Context, offer tool.Offer, user Flipper, emit func(agent.Event)) error {
	versions, err := s.link.Versions(ctx, offer.Name)
	if err != nil {
		return err
	}
	title := "Pick a variant of " + cmp.Or(offer.Name, "the latest script")
	return s.Live(ctx, title, emit, func(turn agent.LiveTurn) error {
		p := &picking{link: s.link, turn: turn, offer: offer, original: versions[len(versions)-1].Source}
		err := p.follow(user)
		if err != nil {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), putBackWait)
			defer cancel()
			err = cmp.Or(p.show(ctx, Original), err)
		}
		p.record()
		if errors.Is(err, ErrDeclined) {
			return nil
		}
		return err
	})
}

// picking is an open turn that holds one variant at a time.
type picking struct {
	link     *blenderlink.Link
	turn     agent.LiveTurn
	offer    tool.Offer
	original string
	// shown is what the scene holds, and result is how it got there.
	shown  tool.Variant
	result tool.Result
}

func (p *picking) follow(user Flipper) error {
	var problem error
	for {
		number, flipped, err := user.Next(p.turn.Context())
		if err != nil || !flipped {
			return cmp.Or(err, problem)
		}
		if problem = p.show(p.turn.Context(), number); problem != nil {
			user.Shown(problem.Error())
		} else {
			user.Shown("")
		}
	}
}

// show builds each variant on the original, so that one with fewer parts cannot cost the next the user's work on them.
// Only if the user has worked in Blender since the last flip does it go from one variant straight to the next.
func (p *picking) show(ctx context.Context, number int) error {
	if number == p.shown.Number {
		return nil
	}
	rewound, err := p.link.Rewind(ctx, p.turn.ID())
	if err != nil {
		return err
	}
	if rewound || p.link.Status().Undone[p.turn.ID()] != "" { // Ctrl+Z in Blender also brings the original back
		p.shown = tool.Variant{}
	}
	if number == p.shown.Number {
		return nil
	}
	wanted := tool.Variant{Revision: blenderlink.Revision{Code: p.original}}
	if at := slices.IndexFunc(p.offer.Variants, func(v tool.Variant) bool { return v.Number == number }); at >= 0 {
		wanted = p.offer.Variants[at]
	}
	versions, err := p.link.Versions(ctx, p.offer.Name)
	if err != nil {
		return err
	}
	whole := []recipe.Edit{{Old: versions[len(versions)-1].Source, New: wanted.Revision.Code}}
	result := p.turn.Try(toolset.ReviseCall(p.offer.Name, whole, wanted.Revision.Values))
	if result.Status != tool.OK {
		return cmp.Or(context.Cause(p.turn.Context()), errors.New(cmp.Or(result.Cause, result.ForPerson().Text)))
	}
	p.shown, p.result = wanted, result
	return nil
}

func (p *picking) record() {
	if p.shown.Number == Original {
		p.turn.Tell("The user kept the original, and none of the variants.")
		return
	}
	report := p.result.ForPerson()
	report.Text = strings.TrimSpace(fmt.Sprintf("Kept variant %d, %s\n%s", p.shown.Number, p.shown.Label, report.Text))
	p.result.Report = &report
	p.turn.Record(p.shown.Call, p.result)
	p.turn.Tell(fmt.Sprintf("The user kept variant %d, %q.", p.shown.Number, p.shown.Label))
}

// The numbers of a comparison's sides.
const (
	SideBefore = iota + 1
	SideAfter
	SideNow
)

// Compare shows the scene before a turn, and lets the user flip from there. It always ends in the present.
// Open is told whether there is any later work, without which SideNow is the same as SideAfter.
func (s *Session) Compare(ctx context.Context, turn string, open func(laterWork bool) Flipper) (err error) {
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), putBackWait)
		defer cancel()
		_, ending := s.link.Compare(ctx, turn, blenderlink.Now)
		err = cmp.Or(err, ending)
	}()
	// If Blender is saved and closed while it shows the past, only this holds the present.
	s.tryCheckpoint(ctx, "/compare")
	showing, end := context.WithCancelCause(ctx)
	defer end(nil)
	s.link.WhenComparisonEnds(func() { end(ErrDeclined) })
	defer s.link.WhenComparisonEnds(nil)
	isPresent, err := s.link.Compare(ctx, turn, blenderlink.Before)
	if err != nil {
		return err
	}
	sides := map[int]blenderlink.Side{
		SideBefore: blenderlink.Before, SideAfter: blenderlink.After, SideNow: blenderlink.Now,
	}
	user := open(!isPresent)
	for {
		number, flipped, err := user.Next(showing)
		if errors.Is(err, ErrDeclined) {
			return nil
		}
		if err != nil || !flipped {
			return err
		}
		if _, err := s.link.Compare(ctx, turn, sides[number]); err != nil {
			return err
		}
	}
}
