// Package tui is the chat's screen. A key runs a command, and a command that takes time starts a task.
// The task works through the Session and reports back in messages, all of which Update handles.
package tui

import (
	"context"
	"errors"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"burin/agent/chat"
	"burin/agent/picture"
	"burin/agent/session"
	"burin/blenderlink"
	"burin/tui/composer"
	"burin/tui/inspector"
	"burin/tui/pictures"
	"burin/tui/status"
	"burin/tui/style"
	"burin/tui/terminal"
	"burin/tui/transcript"
)

// Options is what the chat needs from the command line.
type Options struct {
	Session Session
	// Connect finds or starts a Blender and points the session's link at it. With again, the user chooses anew.
	Connect func(ctx context.Context, ask session.Dialogs, again bool) error
	// Models changes the model as "login", "model" or "effort" asks, and returns the one to use from now on.
	// That is nil after logging in to an asset service.
	Models    func(ctx context.Context, ask session.Dialogs, command, argument string) (chat.Model, error)
	ModelName string
	// Keys rebinds commands.
	Keys map[string][]string
	// Theme is "dark" or "light"; anything else asks the terminal.
	Theme string
	// SaveTheme keeps what /theme chose for the next start.
	SaveTheme func(name string) error
	// PictureMethod is one of pictures.Settings.
	PictureMethod string
	// Greeting follows the welcome.
	Greeting []string
	// Demo starts a fresh Blender, and returns the steps to play and the stand-in that answers them.
	Demo         func(context.Context) (chat.Model, []DemoStep, error)
	OpenWithDemo bool
	HistoryFile  string
	Pictures     picture.Store
}

type model struct {
	Options
	ctx      context.Context
	mailbox  *mailbox
	commands commandList

	theme      style.Theme
	transcript *transcript.Transcript
	composer   *composer.Composer
	inspector  inspector.Inspector
	dialogs    dialogs
	layout     layout
	drag       drag
	// reportedBackground is what the terminal has said about itself.
	reportedBackground style.Background

	sidebar sidebar

	task   *task
	replay *replay
	// afterTask holds the messages that wait for the task to end.
	afterTask   []tea.Msg
	blender     blenderlink.Status
	meter       status.Meter
	outliner    outliner
	attachments attachments
	// unapplied is what the user wrote in their editor, for as long as it has not run.
	unapplied codeEdit

	browsing, blurred, ticking bool
	// flash replaces the key hints until the next key.
	flash     string
	lastCtrlC time.Time
}

// Run shows the chat until the user leaves.
func Run(ctx context.Context, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	m, err := newModel(ctx, options)
	if err != nil {
		return err
	}
	defer m.Session.Watch(func(blenderlink.Status) { m.mailbox.post(blenderChanged{}) })()
	programOptions := []tea.ProgramOption{tea.WithContext(ctx), tea.WithoutSignalHandler()}
	if os.Getenv("NO_COLOR") != "" { // the library only heeds values that parse as true
		programOptions = append(programOptions, tea.WithColorProfile(colorprofile.ASCII))
	} else if terminal.InTmux() { // tmux takes full colour, and knows best what the outer terminal can show
		programOptions = append(programOptions, tea.WithColorProfile(colorprofile.TrueColor))
	}
	_, err = tea.NewProgram(m, programOptions...).Run()
	cancel()
	if m.task != nil { // let the turn write its end to the history
		select {
		case <-m.task.done:
		case <-time.After(time.Second):
		}
	}
	if errors.Is(err, tea.ErrProgramKilled) && !errors.Is(err, tea.ErrProgramPanic) {
		return context.Canceled
	}
	return err
}

func newModel(ctx context.Context, options Options) (*model, error) {
	m := &model{Options: options, ctx: ctx, mailbox: newMailbox(ctx)}
	var err error
	if m.commands, err = bind(options.Keys); err != nil {
		return nil, err
	}
	m.composer = composer.New(options.HistoryFile)
	m.composer.History.Clean = m.Session.WithoutSecrets
	m.clearTranscript()
	m.inspector.Pictures = pictures.NewViewer(options.PictureMethod)
	m.layout.share = defaultShare
	m.applyTheme()
	m.sidebar.views = make(chan blenderlink.SidebarView, 1)
	m.greet()
	m.Session.SetApprovers(m.askApproval, m.askTrust)
	return m, nil
}

func (m *model) greet() {
	for _, line := range m.Greeting {
		m.say(line)
	}
}

func (m *model) say(text string) { m.transcript.Say(transcript.Notice, text) }
func (m *model) fail(err error) {
	m.transcript.Say(transcript.Failure, m.Session.WithoutSecrets(err.Error()))
}

func (m *model) Init() tea.Cmd {
	background := tea.Batch(tea.RequestBackgroundColor, m.mailbox.receive, m.sidebar.serve(m.ctx, m.Session, m.mailbox))
	if m.OpenWithDemo {
		return tea.Batch(background, demoCommand()(m, ""))
	}
	return tea.Batch(background, m.connect(false))
}

// animate keeps spinners turning while a task runs, and lets the program sleep otherwise.
func (m *model) animate() tea.Cmd {
	if m.task == nil || m.ticking {
		return nil
	}
	m.ticking = true
	return tea.Tick(100*time.Millisecond, func(time.Time) tea.Msg { return tick{} })
}
