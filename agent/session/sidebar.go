package session

import (
	"context"

	"burin/blenderlink"
)

// ServeSidebar makes this session one that Blender's sidebar can talk to, until ctx ends.
// It shows the latest of views there, and calls receive, on another goroutine, with each prompt and answer.
func (s *Session) ServeSidebar(
	ctx context.Context, views <-chan blenderlink.SidebarView, receive func(blenderlink.SidebarInput),
) {
	s.link.ServeSidebar(ctx, views, receive)
}
