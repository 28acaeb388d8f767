package pictures

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/kitty"
	"github.com/charmbracelet/x/ansi/sixel"

	"burin/tui/terminal"
)

func TestTheMethodFollowsWhatTheTerminalReports(t *testing.T) {
	for _, c := range []struct {
		name, has string
		want      Method
	}{
		{"kitty(0.41.1)", "kitty", Kitty},
		{"kitty(0.41.1)", "tmux kitty", Kitty},
		{"kitty(0.41.1)", "tmux", Sextants},
		{"kitty(0.26.5)", "", Sextants},
		{"xterm.js(6.1.0)", "kitty sixel cell", ITerm2},
		{"xterm.js(6.1.0)", "tmux kitty", Quadrants},
		{"xterm.js(6.1.0)", "", Quadrants},
		{"WezTerm 20240203", "kitty sixel cell", ITerm2},
		{"iTerm2 3.5.0", "tmux", Quadrants},
		{"Konsole 24.08", "kitty sixel cell", Sixel},
		{"XTerm(379)", "sixel", Quadrants},
		{"XTerm(379)", "tmux sixel cell", Quadrants},
		{"XTerm(379)", "tmux sixel cell outer", Sixel},
		{"VTE(7600)", "", Sextants},
		{"VTE(8000)", "", Octants},
	} {
		has := func(word string) bool { return strings.Contains(c.has, word) }
		v := Viewer{Tmux: has("tmux")}
		v.Update(terminal.Identified{Name: c.name, Sixel: has("outer")})
		if has("kitty") {
			v.Update(uv.KittyGraphicsEvent{Options: kitty.Options{ID: queryID}, Payload: []byte("OK")})
		}
		if has("cell") {
			v.Update(uv.CellSizeEvent{Width: 9, Height: 18})
		}
		if has("sixel") {
			v.Update(uv.PrimaryDeviceAttributesEvent{62, 4})
		}
		if got := v.Method(); got != c.want {
			t.Errorf("%s with %q gets %s, want %s", c.name, c.has, got, c.want)
		}
		v.Setting = "octants"
		if v.Method() != Octants {
			t.Errorf("%s ignores the setting", c.name)
		}
	}
}

func TestEveryShapeInTwoColoursIsDrawnExactly(t *testing.T) {
	red, blue := colour{200, 0, 0}, colour{0, 10, 90}
	for _, size := range []int{4, 6, 8} {
		for shape := range 1 << size {
			parts := make([]colour, size)
			for i := range parts {
				parts[i] = []colour{red, blue}[shape>>i&1]
			}
			mask, ink, paper := bestSplit(parts)
			for i, want := range parts {
				if got := []colour{paper, ink}[mask>>i&1]; got != want {
					t.Fatalf("part %d of %0*b is %v, want %v", i, size, shape, got, want)
				}
			}
		}
	}
	if sextantGlyphs[62] != 0x1FB3B || octantGlyphs[4] != 0x1CD00 || octantGlyphs[254] != 0x1CDE5 {
		t.Error("the glyphs do not fill Unicode's ranges")
	}
}

// redOverBlue stores a square picture.
func redOverBlue(t *testing.T) string {
	t.Helper()
	picture := image.NewRGBA(image.Rect(0, 0, 40, 40))
	for i := range 40 * 40 {
		picture.Set(i%40, i/40, []color.RGBA{{R: 255, A: 255}, {B: 255, A: 255}}[i/800])
	}
	var data bytes.Buffer
	path := filepath.Join(t.TempDir(), "picture.png")
	if png.Encode(&data, picture) != nil || os.WriteFile(path, data.Bytes(), 0o600) != nil {
		t.Fatal("cannot store the picture")
	}
	return path
}

// play runs a command as Bubble Tea and a terminal would, and returns what reaches the terminal.
func play(v *Viewer, cmd tea.Cmd) (written string) {
	if cmd == nil {
		return ""
	}
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		for _, next := range msg {
			written += play(v, next)
		}
		return written
	case tea.RawMsg:
		if msg.Msg == ansi.RequestPrimaryDeviceAttributes {
			return play(v, v.Update(uv.PrimaryDeviceAttributesEvent{62, 4}))
		}
		return fmt.Sprint(msg.Msg)
	default:
		if msg == tea.ClearScreen() {
			written = "<clear>"
		}
		return written + play(v, v.Update(msg))
	}
}

func TestPixelsFollowThePictureAroundTheScreen(t *testing.T) {
	path := redOverBlue(t)
	v := &Viewer{Setting: "sixel", asked: true}
	frame := func(left string, first, last int) tea.Cmd {
		lines := []string{"heading"}
		for _, line := range v.Lines(path, 8, 4)[first:last] {
			lines = append(lines, left+line)
		}
		screen, cmd := v.Frame(strings.Join(append(lines, "status"), "\n"))
		if strings.Contains(screen, markStart) {
			t.Fatalf("a mark is left in %q", screen)
		}
		return cmd
	}
	expect := func(step string, cmd tea.Cmd, start string) string {
		t.Helper()
		written := play(v, cmd)
		if !strings.HasPrefix(written, start) || start == "" && written != "" {
			t.Fatalf("%s: wrote %.60q, want %q", step, written, start)
		}
		return written
	}
	const whole = "\x1b7\x1b[2;4H\x1bP0;1q\"1;1;80;78"
	overtaken := frame("", 0, 4)
	shown := frame("猫 ", 0, 4)
	expect("moved before the rest ended", overtaken, "")
	expect("shown", shown, whole)
	expect("unchanged", frame("猫 ", 0, 4), "")
	expect("other text beside it", frame("abc", 0, 4), whole)
	v.Update(tea.WindowSizeMsg{})
	v.asked = true
	expect("resized", frame("abc", 0, 4), whole)

	written := expect("scrolled", frame("abc", 3, 4), "<clear>\x1b7\x1b[2;4H\x1bP0;1q\"1;1;80;18")
	_, data, _ := strings.Cut(strings.TrimSuffix(written, "\x1b\\\x1b8"), "q")
	visible, err := new(sixel.Decoder).Decode(strings.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	if red, _, blue, _ := visible.At(5, 5).RGBA(); red > blue {
		t.Errorf("the picture's last line is %v, want blue", visible.At(5, 5))
	}
	if written := play(v, frame("abc", 0, 0)); written != "<clear>" {
		t.Errorf("covered: wrote %.60q", written)
	}
	v.Setting = "iterm2"
	written = expect("iTerm2", frame("abc", 1, 4), "\x1b7\x1b[2;4H\x1b]1337;File=size=")
	if !strings.Contains(written, "width=8;height=3;") {
		t.Errorf("wrong size in %.100q", written)
	}
}

func FuzzMarksNeverReachTheScreen(f *testing.F) {
	f.Add("a" + markStart + "0 -1" + markEnd + "b\n" + markStart)
	f.Fuzz(func(t *testing.T, screen string) {
		clean, placements, _ := new(Viewer).locate(screen)
		sameHeight := strings.Count(clean, "\n") == strings.Count(screen, "\n")
		if strings.Contains(clean, markStart) || placements != nil || !sameHeight {
			t.Errorf("%q became %q", screen, clean)
		}
	})
}

func TestXTermGetsSixelWithinItsLimitFromTheDriversCellSize(t *testing.T) {
	var v Viewer
	v.Update(terminal.Identified{Name: "xterm", Cell: image.Pt(10, 20)})
	v.Update(tea.TerminalVersionMsg{Name: "XTerm(379)"})
	v.Update(uv.PrimaryDeviceAttributesEvent{63, 4})
	if lines := v.Lines(redOverBlue(t), 200, 100); v.Method() != Sixel || len(lines) != 50 {
		t.Errorf("got %d lines of %s, want 50 of sixel", len(lines), v.Method())
	}
}
