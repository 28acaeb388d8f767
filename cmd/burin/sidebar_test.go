package main_test

import (
	"strconv"
	"strings"
	"testing"

	mock "burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

func TestAPromptAndAnAnswerComeFromTheSidebar(t *testing.T) {
	b := Window(t)
	u := newUser(t, b)
	shown := func(text string) bool {
		return strings.Contains(b.Eval(t, "runtime('panel.sidebar')._service.chats.view"), text)
	}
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
	for y := 290; y < 490 && shown("Decline"); y += 18 {
		b.Xdotool(t, "mousemove", "500", strconv.Itoa(y))
		b.Settle(t)
		b.Xdotool(t, "click", "1")
		b.Settle(t)
	}
	Eventually(t, "the answer shows", func() bool { return shown("All done.") && !shown("Decline") })
	Equal(t, u.read("n.txt"), "noted")
}
