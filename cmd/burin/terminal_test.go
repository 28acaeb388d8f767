package main_test

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"burin/agent/picture"
	mock "burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

func TestBrowsingCopyingAndResizing(t *testing.T) {
	b := Headless(t)
	u := newUser(t, b)
	u.env = append(u.env, "NO_COLOR=yes", "EDITOR=sed -i s/tall/wide/")
	u.model.Add(calls(mock.Code("break", "x = 1\nx.nope()")), done)
	p := u.chat(120, 30)
	p.ready()
	p.tmux("send-keys", "-l", "make @cu")
	p.shows("@Cube", "object")
	p.press("Tab", "t", "a", "l", "l", "C-j", "x", "C-g")
	p.shows("make @Cube wide\n   x")
	p.press("Enter")
	p.shows("All done.")
	p.ready()
	p.press("Tab", "Up")
	p.shows("▶2 x.nope()", "Result: failed")
	if coloured := p.tmux("capture-pane", "-e", "-p"); regexp.MustCompile(`\[[0-9;]*[34]8;`).MatchString(coloured) {
		t.Fatalf("NO_COLOR was not heeded: %q", coloured)
	}
	p.press("y", "t")
	p.shows("text block break.py")
	b.Expect(t, "D.texts[0].as_string().endswith('x = 1\\nx.nope()')", "True")
	Eventually(t, "tmux has the copy", func() bool { return strings.Contains(p.tmux("list-buffers"), "x.nope()") })

	for _, size := range [][2]string{{"3", "2"}, {"60", "15"}} {
		p.tmux("resize-window", "-x", size[0], "-y", size[1])
	}
	p.shows("✗ break", "● Blender", "!▶2")
	p.press("z")
	p.shows("▶2 x.nope()", "!✗ break")
}

func TestDetachingMidTurnLosesNothingAndRings(t *testing.T) {
	u := newUser(t, Headless(t))
	gate := make(chan struct{})
	u.model.Add(mock.Reply{Text: "Starting", Gate: gate, Calls: []mock.Call{addHull}}, done)
	p := u.chat(100, 30)
	client := exec.Command("tmux", "-S", p.socket, "-C", "attach")
	_, err := client.StdinPipe()
	Must(t, err)
	Must(t, client.Start())
	Eventually(t, "the client is attached", func() bool { return p.tmux("list-clients") != "" })
	p.ready()
	p.send("go")
	p.shows("Starting")
	Contains(t, p.tmux("display", "-p", "#{pane_title}"), "burin: working")
	p.tmux("detach-client", "-s", "0")
	_ = client.Wait()
	close(gate)
	p.shows("All done.", "+ object Hull")
	Eventually(t, "the bell has rung", func() bool { return p.tmux("display", "-p", "#{window_bell_flag}") == "1\n" })
}

func TestASignalRestoresTheTerminal(t *testing.T) {
	p := newUser(t, Headless(t)).chat(100, 30)
	p.ready()
	Must(t, p.process().Signal(os.Interrupt))
	p.shows("exit code 130")
	Contains(t, p.tmux("display", "-p", "#{alternate_on} #{mouse_any_flag} #{cursor_flag}"), "0 0 1")
}

func TestPicturesGoBothWays(t *testing.T) {
	u := newUser(t, Headless(t))
	reference, err := picture.Store{Dir: u.path("my pictures")}.Save(image.NewGray(image.Rect(0, 0, 3000, 1500)))
	Must(t, err)
	u.model.Add(done, done)
	p := u.chat(120, 30)
	p.ready()
	p.send("/look sheet")
	p.shows("A picture of 800x800", "▀▀▀▀")
	p.tmux("set-buffer", strings.ReplaceAll(reference.Path, " ", `\ `)+" ")
	p.tmux("paste-buffer", "-p")
	p.shows("1 picture attached")
	p.send("like this")
	p.shows("All done.")
	Contains(t, u.model.Latest().Last(1), "data:image/jpeg;base64", "Selected: Cube")
	u.burin(0, "run", "--image", reference.Path, "like this")
	Contains(t, u.model.Latest().Last(1), "data:image/jpeg;base64")
	u.says(1, argv("run", "--image", u.write("notes.png", "text"), "hi"), "notes.png", "not a PNG")
}

func TestBurinTmuxOpensAPopup(t *testing.T) {
	u := newUser(t, Headless(t))
	inner := u.chat(100, 30, "version")
	inner.shows("exit code 0")
	// A popup is drawn by a client, so a second server's pane is that client's terminal.
	outer := u.chat(100, 30, "version")
	outer.tmux("respawn-pane", "-k", "env", "TMUX=", "tmux", "-u", "-S", inner.socket, "attach")
	Eventually(t, "the client is attached", func() bool { return inner.tmux("list-clients") != "" })
	u.env = append(u.env, fmt.Sprintf("TMUX=%s,0,0", inner.socket))
	popup := u.command("tmux", "--popup")
	Must(t, popup.Start())
	outer.shows("● Blender", "│ ❯ Say what")
	outer.send("/quit")
	Must(t, popup.Wait())
}

func TestBurinTmuxOpensASplitAndBindsKeys(t *testing.T) {
	b := Headless(t)
	u := newUser(t, b)
	p := u.chat(200, 40, "version")
	p.shows("exit code 0")
	u.env = append(u.env, fmt.Sprintf("TMUX=%s,0,0", p.socket), "BURIN_MODEL=only-in-this-shell")
	u.burin(0, "tmux")
	p.shows("● Blender", "only-in-this-shell")
	p.send("/py D.objects['Cube'].name = 'Box'")
	p.shows("One undo step")

	bindings, _ := u.burin(0, "tmux", "--bindings")
	undo := strings.Split(bindings, "\n")[2]
	p.tmux("source-file", u.write("keys.conf", bindings+strings.TrimPrefix(undo, "bind-key U ")))
	p.shows("Receipt: undone")
	b.Expect(t, "names()", "Camera Cube Light")
}

func TestReceiptsAndTheThemeOutlastTheChat(t *testing.T) {
	u := newUser(t, Headless(t))
	expandReceipt := func(p *pane) {
		p.shows("30 objects: Peg 0, Peg 1, Peg 2, Peg 3 …")
		p.press("C-o")
		p.shows("Peg 3, Peg 4", "Peg 9, Peg 10", "29", "!…")
	}
	live := u.chat(80, 40)
	live.ready()
	live.send("/py for i in range(30): C.collection.objects.link(D.objects.new(f'Peg {i}', None))")
	expandReceipt(live)
	live.send("/theme light")
	live.shows("Theme: light")
	live.send("/new")
	live.shows("a new conversation", "!Peg")

	later := u.chat(80, 40)
	later.ready()
	const lightAccent = "38;5;130m"
	Contains(t, later.tmux("capture-pane", "-e", "-p"), lightAccent+"●━━━╸")
	later.send("/resume")
	later.shows("Resume which conversation?")
	later.press("Enter")
	later.ready()
	expandReceipt(later)
}
