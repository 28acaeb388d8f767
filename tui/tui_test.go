package tui

import (
	"fmt"
	"image"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/kitty"
	"pgregory.net/rapid"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/history"
	"burin/agent/picture"
	"burin/agent/session"
	"burin/agent/tool"
	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
	"burin/tui/dialog"
	"burin/tui/markdown"
	"burin/tui/style"
	"burin/tui/terminal"
	"burin/tui/transcript"
)

func offline(t testing.TB, width, height int) *model {
	m, err := newModel(t.Context(), Options{Session: session.OnLink(blenderlink.New(nil))})
	Must(t, err)
	m.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return m
}

// playTurn adds five rows in which every text is this one.
func playTurn(m *model, text string) {
	call := chat.ToolCall{Name: text, Arguments: fmt.Sprintf(`{"code": %q}`, text)}
	for _, event := range []agent.Event{
		agent.Started{ID: text, Prompt: text, Model: "m"}, chat.Delta{Reasoning: text}, chat.Delta{Text: text},
		agent.Replied{Message: &chat.Message{Calls: []chat.ToolCall{call}}},
		tool.Update{Call: call, Result: &tool.Result{Status: tool.Failed, Text: text, Line: 1}},
		agent.Ended{ID: text, Status: history.Applied, End: history.End{Receipt: []string{"+ " + text}}},
	} {
		m.apply(event)
	}
}

func screen(m *model) string { return ansi.Strip(m.View().Content) }

func TestAnySizeAndAnyTextFitAndStayText(t *testing.T) {
	pieces := []string{
		"椅子",
		"🪑",
		"👩‍👩‍👧",
		"word ",
		"\n",
		"\t",
		"\r",
		"\x1b[2J",
		"\x1b]52;c;AA\a",
		"\u009b",
		"&#27;[8m",
		"&#x1b;]0;x&#7;",
		"&amp;#27;[8m",
		"```",
		"[a](http://b)",
		"| a | b |\n|-|-|\n",
		strings.Repeat("x", 90),
	}
	rapid.Check(t, func(r *rapid.T) {
		width, height := rapid.IntRange(1, 140).Draw(r, "width"), rapid.IntRange(1, 40).Draw(r, "height")
		m := offline(t, width, height)
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(r, "text"), "")
		playTurn(m, text)
		m.blender = blenderlink.Status{Connected: true, State: blenderlink.State{File: text, Mode: text}}
		m.paste(text)
		dialogs := []dialog.Dialog{
			nil,
			dialog.NewPicker(text, []string{text}),
			dialog.NewInput(text, false),
			dialog.NewConfirm(m.composer, text, text),
		}
		m.dialogs.open = rapid.SampledFrom(dialogs).Draw(r, "dialog")
		m.paste(text)
		if rapid.Bool().Draw(r, "help") {
			m.dialogs.openHelp(m.commands)
		}
		m.View()
		for _, name := range rapid.SliceOfN(rapid.SampledFrom([]string{"previous", "next", "expand", "up", "down", "zoom", "wider", "inspector-down"}), 0, 6).Draw(r, "commands") {
			c, _ := m.commands.find(name)
			c.run(m, "")
		}
		view := m.View()
		lines := strings.Split(view.Content, "\n")
		for _, line := range lines {
			if ansi.StringWidth(line) > width || len(lines) > height {
				r.Fatalf("%d lines, and one of width %d: %q", len(lines), ansi.StringWidth(line), line)
			}
		}
		if rest := sgr.ReplaceAllString(
			view.Content+view.WindowTitle,
			"",
		); strings.ContainsAny(rest, "\x1b\a\r\t\u009b") ||
			strings.Contains(view.Content, "\x1b[8m") {
			r.Fatalf("a control character got through: %q", rest)
		}
	})
}

var sgr = regexp.MustCompile("\x1b\\[[0-9;]*m")

func TestScrollingHoldsItsPlaceAndSearchFinds(t *testing.T) {
	m := offline(t, 60, 15)
	for i := range 30 {
		playTurn(m, fmt.Sprint("turn ", i, " has an <Object>"))
	}
	Contains(t, screen(m), "turn 29 has an <Object>")
	m.scroll(-1, false)
	held := screen(m)
	m.apply(chat.Delta{Text: strings.Repeat("more\n\n", 50)})
	if screen(m) != held {
		t.Fatal("the view moved while text streamed")
	}
	m.search("TURN 3 ")
	Contains(t, screen(m), "▌│ + turn 3 has")
}

func TestShedTurnsComeBackWhenTheUserLooksForThem(t *testing.T) {
	m := offline(t, 60, 15)
	assistant := &agent.Agent{Runner: &tool.Runner{}, Store: history.Store{Root: t.TempDir()}}
	m.Session = session.New(assistant)
	conversation := assistant.Conversation()
	play := func(first, last int) {
		for i := first; i <= last; i++ {
			id := fmt.Sprint("turn ", i, ".")
			Must(t, conversation.Append(history.Record{Turn: id, Begin: &history.Begin{Prompt: id}}))
			playTurn(m, id)
			m.shedOldTurns()
		}
		if m.transcript.Last(func(row *transcript.Row) bool { return row.Text == "turn 0." }) != nil {
			t.Fatal("the first turn is still in memory")
		}
	}
	play(0, 199)
	Contains(t, screen(m), "turn 199.")
	for range 200 {
		m.scroll(-1, false)
	}
	Contains(t, screen(m), "❯ turn 0.")
	m.transcript.Follow()
	play(200, 299)
	m.search("turn 7.")
	Contains(t, screen(m), "▌❯ turn 7.")
}

func TestAnAnswerReadsTheSameHoweverItStreams(t *testing.T) {
	source := "# Title\n\nSome *words*.\n\n- one\n\n  nested\n- two\n\n```python\n" + strings.Repeat(
		"x = 1\n\n",
		400,
	) + "```\n\n" + strings.Repeat(
		"long ",
		900,
	)
	whole := strings.Fields(ansi.Strip(strings.Join(markdown.Lines(style.On(style.Dark), source, 70), " ")))
	rapid.Check(t, func(t *rapid.T) {
		var splitter markdown.Splitter
		var joined string
		for rest := source; rest != ""; {
			size := min(len(rest), rapid.IntRange(1, 3000).Draw(t, "size"))
			for _, block := range splitter.Write(rest[:size]) {
				joined += block.Source
			}
			rest = rest[size:]
		}
		if joined += splitter.Tail().Source; strings.ReplaceAll(
			joined,
			"```python\n",
			"",
		) != strings.ReplaceAll(
			source,
			"```python\n",
			"",
		) {
			t.Fatal("text was lost or repeated")
		}
	})
	m := offline(t, 71, 2000)
	m.apply(chat.Delta{Text: source})
	Contains(t, strings.Join(strings.Fields(screen(m)), " "), strings.Join(whole, " "))
}

func TestPicturesUseKittyGraphicsOnlyOnceConfirmed(t *testing.T) {
	for _, name := range []string{"NO_COLOR", "TMUX", "TERM_PROGRAM", "KONSOLE_VERSION"} {
		t.Setenv(name, "")
	}
	m := offline(t, 120, 30)
	m.inspector.Pictures.Tmux = true
	stored, err := picture.Store{Dir: t.TempDir()}.Save(image.NewGray(image.Rect(0, 0, 80, 60)))
	Must(t, err)
	m.inspector.Picture = []chat.Image{stored}
	Contains(t, screen(m), "▀▀▀")
	m.mailbox.receive() // the questions
	agree := func(name string) {
		m.Update(terminal.Identified{Name: name})
		m.Update(uv.KittyGraphicsEvent{Options: kitty.Options{ID: 31337}, Payload: []byte("OK")})
	}
	agree("xterm.js(6.1.0)")
	Contains(t, screen(m), "▀▀▀")
	agree("kitty(0.41.1)")
	Contains(t, m.View().Content, "m\U0010EEEE")
	Contains(t, fmt.Sprint(m.handle(m.mailbox.receive().(delivery)[0])()), "\x1bPtmux;\x1b\x1b_G", "U=1")
}

func TestKeysCanBeRebound(t *testing.T) {
	table, err := bind(map[string][]string{"Redo": {"Ctrl+Z"}})
	Must(t, err)
	Contains(t, fmt.Sprint(table[1].keys, table[2].keys), "[] [ctrl+z]")
	_, err = bind(map[string][]string{"undoo": nil})
	Contains(t, fmt.Sprint(err), `"undoo"`, "/help")
	for _, c := range commandTable() {
		for _, key := range c.keys {
			if strings.Contains("ctrl+b ctrl+a ctrl+s ctrl+q ", key+" ") {
				t.Errorf("%s belongs to tmux, screen or flow control", key)
			}
		}
	}
}

func BenchmarkFrame(b *testing.B) {
	for _, rows := range []int{50, 5000} {
		b.Run(fmt.Sprint(rows, "-rows"), func(b *testing.B) {
			m := offline(b, 160, 50)
			for i := range rows / 5 {
				playTurn(m, fmt.Sprint("turn ", i, strings.Repeat(" and some words", 10)))
			}
			for b.Loop() {
				m.View()
			}
		})
	}
}

// The answer arrives in 100 batches of 1 KB. The ratio leaves out the frame, which costs the same either way.
func BenchmarkStreaming100KB(b *testing.B) {
	batch := strings.Repeat(
		"A sentence with **bold** text and `code` in it. ",
		10,
	) + "\n\n" + strings.Repeat(
		"- an item of a list, with a few more words in it\n",
		11,
	) + "\n"
	timed := func(work func()) time.Duration {
		started := time.Now()
		work()
		return time.Since(started)
	}
	var afresh, streamed, slowest time.Duration
	for b.Loop() {
		m := offline(b, 160, 50)
		for i := range 100 {
			withFrame := timed(func() {
				m.apply(chat.Delta{Text: batch})
				m.View()
			})
			streamed, slowest = streamed+withFrame-timed(func() { m.View() }), max(slowest, withFrame)
			afresh += timed(func() { markdown.Lines(m.theme, strings.Repeat(batch, i+1), 90) })
		}
	}
	b.ReportMetric(float64(afresh)/float64(streamed), "x-cheaper")
	b.ReportMetric(slowest.Seconds()*1000, "ms-slowest-batch")
}

func TestTheManualListsTheCommands(t *testing.T) {
	rows := [][]string{{"Command", "Keys", "Does"}}
	for _, c := range commandTable() {
		keys := ""
		if c.keyNames() != "" {
			keys = "`" + c.keyNames() + "`"
		}
		rows = append(rows, []string{"`" + strings.TrimSpace("/"+c.name+" "+c.argument) + "`", keys, c.help})
	}
	DocTable(t, "../docs/commands.md", "commands", rows)
}
