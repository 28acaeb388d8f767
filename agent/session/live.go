package session

import (
	"context"

	"burin/agent"
	"burin/blenderlink"
)

// Live runs work inside a turn that stays open while the user tries things out.
func (s *Session) Live(
	ctx context.Context,
	title string,
	emit func(agent.Event),
	work func(agent.LiveTurn) error,
) error {
	return s.agent.Live(ctx, title, emit, work)
}

// undoLive ends a live turn by undoing it, and reports whether it did. If other work would go too, it does nothing
// and the turn stays open.
func (s *Session) undoLive(ctx context.Context, turn agent.LiveTurn) (undone bool, err error) {
	if err := s.link.Settle(ctx); err != nil {
		return false, err
	}
	status := s.link.Status()
	if status.Undone[turn.ID()] != "" || status.Latest != turn.ID() {
		return false, nil
	}
	_, err = s.link.Undo(ctx, 1, false)
	if _, refused := blenderlink.Refused(err, blenderlink.OthersEdits); refused {
		return false, nil
	}
	return err == nil, err
}
