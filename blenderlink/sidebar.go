package blenderlink

import (
	"context"
	"reflect"
	"time"
)

// Each view makes Blender redraw its sidebar, so they are sent no faster than this.
const sidebarInterval = 100 * time.Millisecond

// SidebarView is all that a chat shows in Blender's sidebar. Each replaces the one before.
type SidebarView struct {
	// Uses changes when the user turns to this chat, which makes it the one that the sidebar talks to.
	Uses int `json:"uses"`
	// Activity is what the chat is doing, or empty.
	Activity string          `json:"activity,omitempty"`
	Rows     []SidebarRow    `json:"rows,omitempty"`
	Question SidebarQuestion `json:"question,omitzero"`
}

// SidebarRow is a paragraph. docs/protocol.md lists the kinds.
type SidebarRow struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// SidebarQuestion is the chat's open dialog. No other question of any chat has its ID.
type SidebarQuestion struct {
	ID      string   `json:"id"`
	Text    string   `json:"text"`
	Buttons []string `json:"buttons,omitempty"`
}

// SidebarInput is a prompt, or else the index of the button that answers a question.
type SidebarInput struct {
	Prompt   string `json:"prompt"`
	Question string `json:"question"`
	Button   int    `json:"button"`
}

// ServeSidebar keeps the latest of views in the sidebar of whichever Blender is connected, until ctx ends.
// It calls receive, which must not block, with what the user does there.
func (l *Link) ServeSidebar(ctx context.Context, views <-chan SidebarView, receive func(SidebarInput)) {
	l.mu.Lock()
	l.onSidebar = receive
	l.mu.Unlock()
	statusChanged := make(chan struct{}, 1)
	defer l.Watch(func(Status) {
		select {
		case statusChanged <- struct{}{}:
		default:
		}
	})()
	var wanted, shown SidebarView
	var shownOn *conn
	var retry <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case wanted = <-views:
		case <-statusChanged:
		case <-retry:
		}
		c := l.connectionToWindow()
		if c == nil || (c == shownOn && reflect.DeepEqual(wanted, shown)) {
			continue
		}
		shown, shownOn, retry = wanted, c, nil
		if c.ask(ctx, request{"op": "sidebar", "view": wanted}, nil) != nil {
			shownOn, retry = nil, time.After(heartbeat) // an older runtime may be about to be replaced
		}
		select {
		case <-ctx.Done():
		case <-time.After(sidebarInterval):
		}
	}
}

// connectionToWindow returns nil unless a Blender with a window is connected. It never dials.
func (l *Link) connectionToWindow() *conn {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.status.Headless {
		return nil
	}
	return l.conn
}

func (l *Link) receiveFromSidebar(input SidebarInput) {
	l.mu.Lock()
	receive := l.onSidebar
	l.mu.Unlock()
	if receive != nil {
		receive(input)
	}
}
