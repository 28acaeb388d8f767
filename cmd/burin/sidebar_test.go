package main_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	mock "burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

const chats = "runtime('panel.sidebar')._service.chats"

func TestAPromptAndAnAnswerComeFromTheSidebar(t *testing.T) {
	b := Window(t)
	u := newUser(t, b)
	shown := func(text string) bool { return strings.Contains(b.Eval(t, chats+".view"), text) }
	enter := func(text string) {
		b.Press(t, "ctrl+alt+j")
		b.Settle(t)
		b.Xdotool(t, "type", text)
		b.Xdotool(t, "key", "Return")
	}
	enter("/quit smoking")
	awaitValue(t, b, "C.window_manager.burin_prompt, steps(), D.is_dirty", "('/quit smoking', '', False)")
	b.Reset(t)

	u.model.Add(calls(mock.Code("take notes", "open('"+u.path("n.txt")+"', 'w').write('noted')")), done)
	u.chat(120, 36)
	Eventually(t, "the chat is attached and idle", func() bool { return shown("uses") && !shown("activity") })
	b.Script(t, "try: bpy.ops.burin.send()\nexcept RuntimeError: pass\nC.window_manager.burin_prompt = 'mine'")
	b.Expect(t, "C.window_manager.burin_prompt", "/quit smoking")
	enter("")
	Eventually(t, "the question shows", func() bool { return shown("Decline") })
	b.Settle(t)
	// Allow is the first button below the question, whose height depends on the path.
	for y := 290; y < 520 && shown("Decline"); y += 18 {
		b.Xdotool(t, "mousemove", "500", strconv.Itoa(y))
		b.Settle(t)
		b.Xdotool(t, "click", "1")
		b.Settle(t)
	}
	Eventually(t, "the answer shows", func() bool { return shown("All done.") && !shown("Decline") })
	Equal(t, u.read("n.txt"), "noted")
}

// sidebarShows waits until the chat's view holds every part. A part that starts with ! must be absent.
func sidebarShows(t *testing.T, b *Blender, parts ...string) {
	t.Helper()
	Eventually(t, fmt.Sprintf("the sidebar shows %q", parts), func() bool {
		view := b.Eval(t, chats+".view")
		return !slices.ContainsFunc(parts, func(part string) bool {
			text, absent := strings.CutPrefix(part, "!")
			return strings.Contains(view, text) == absent
		})
	})
}

func TestTheSidebarFollowsItsChats(t *testing.T) {
	b := Window(t)
	ask := func(text string) { b.Expect(t, fmt.Sprintf("%s.send_prompt(%q)", chats, text), "True") }
	first, second := newUser(t, b), newUser(t, b)
	gate, never := make(chan struct{}), make(chan struct{})
	defer close(never)
	write := mock.Code("take notes", "open('"+first.path("n.txt")+"', 'w')")
	first.model.Add(mock.Reply{Text: "Starting", Gate: gate, Calls: []mock.Call{write}}, done)
	first.model.Add(mock.Reply{Text: "Still here", Gate: never})
	second.model.Add(mock.Reply{Text: "The other one", Gate: never})
	p := first.chat(120, 36)
	p.ready()
	sidebarShows(t, b, "uses", "!activity")

	ask("take notes")
	sidebarShows(t, b, "Starting")
	ask("in ink")
	sidebarShows(t, b, "'queued', 'text': 'in ink'")
	close(gate)
	sidebarShows(t, b, "Decline")
	p.answer("y")
	sidebarShows(t, b, "All done.", "in ink", "!Decline", "!queued", "!activity")
	Contains(t, first.model.Latest().Last(1), "in ink")

	// Another runtime of the same version takes over, until the next chat brings this one back.
	other := b.NewLink(t)
	other.Build.Files = maps.Clone(other.Build.Files)
	other.Build.Files["runtime/other.py"] = ""
	before := b.Eval(t, chats)
	Must(t, other.Connect(t.Context()))
	Eventually(t, "the handover", func() bool { return b.Eval(t, chats) != before })
	sidebarShows(t, b, "All done.")

	q := second.chat(120, 36)
	q.ready()
	sidebarShows(t, b, "uses", "!All done.", "!activity")
	ask("who is there?")
	sidebarShows(t, b, "The other one")
	Must(t, q.process().Kill())
	sidebarShows(t, b, "All done.")
	b.Expect(t, "bpy.ops.burin.stop.poll()", "False")

	ask("and you?")
	sidebarShows(t, b, "Still here", "activity")
	b.Reset(t)
	sidebarShows(t, b, "uses", "!Still here", "!activity")
	p.send("/quit")
	sidebarShows(t, b, "None")
}
