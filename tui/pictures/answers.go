package pictures

import (
	"context"
	"image"
	"os"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"burin/tui/terminal"
)

const (
	requestCellSize = "\x1b[16t"
	// sixelAttribute is in the device attributes of a terminal that draws sixel.
	sixelAttribute = 4
)

// ask asks the terminal what it can do. All terminals answer the last question.
func (v *Viewer) ask() tea.Cmd {
	v.asked = true
	questions := ansi.RequestPrimaryDeviceAttributes
	if os.Getenv("TERM_PROGRAM") != "Apple_Terminal" { // which would print the others
		questions = ansi.RequestNameVersion + v.wrap(kittyQuery) + requestCellSize + questions
	}
	return tea.Sequence(terminal.Identify, tea.Raw(questions))
}

// Update takes the terminal's answers and the viewer's own messages, and ignores all others.
func (v *Viewer) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case terminal.Identified:
		v.report.outer = msg
	case tea.TerminalVersionMsg:
		v.report.name = msg.Name
	case uv.KittyGraphicsEvent:
		if msg.Options.ID == queryID {
			v.report.kitty = string(msg.Payload) == "OK"
		}
	case uv.CellSizeEvent:
		v.report.cell = image.Pt(msg.Width, msg.Height)
	case uv.PrimaryDeviceAttributesEvent:
		// The first number is the terminal's class.
		v.report.sixel = len(msg) > 1 && slices.Contains(msg[1:], sixelAttribute)
		return v.overlay.paint()
	case tea.WindowSizeMsg: // which also follows a return from the editor
		v.overlay.erased = true
		// The font may have changed, or tmux may have another client.
		v.asked = v.asked && !v.Tmux && !v.Method().isOverlay()
	case settled:
		return v.overlay.encode(msg, v.wrap)
	case encoded:
		return v.overlay.awaitFrame(msg)
	default:
		if msg == tea.ClearScreen() {
			v.overlay.erased = true
		}
	}
	return nil
}

// Probe asks the terminal on standard input and output outside the chat, so that Method knows what the chat would.
func (v *Viewer) Probe(ctx context.Context) error {
	_, err := tea.NewProgram(probe{v}, tea.WithContext(ctx), tea.WithoutSignalHandler()).Run()
	return err
}

const (
	probeTimeout = 2 * time.Second
	// The terminal's answer comes later than those of tmux.
	probeGrace = 200 * time.Millisecond
)

type probe struct{ viewer *Viewer }

func (p probe) Init() tea.Cmd  { return tea.Batch(p.viewer.ask(), after(probeTimeout, tea.QuitMsg{})) }
func (p probe) View() tea.View { return tea.View{} }

func (p probe) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	p.viewer.Update(msg)
	if _, last := msg.(uv.PrimaryDeviceAttributesEvent); last {
		return p, after(probeGrace, tea.QuitMsg{})
	}
	return p, nil
}

func after(delay time.Duration, msg tea.Msg) tea.Cmd {
	return tea.Tick(delay, func(time.Time) tea.Msg { return msg })
}
