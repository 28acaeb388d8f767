package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"burin/agent/tool"
	"burin/blenderlink"
	"burin/tui/terminal"
)

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmds := []tea.Cmd{m.inspector.Pictures.Update(msg)}
	if batch, ok := msg.(delivery); ok {
		cmds = append(cmds, m.mailbox.receive)
		for _, posted := range batch {
			cmds = append(cmds, m.handle(posted))
		}
	} else {
		cmds = append(cmds, m.handle(msg))
	}
	m.updateSidebar(msg)
	return m, tea.Batch(append(cmds, m.animate())...)
}

// handle lists everything that can happen to the chat.
func (m *model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	// From the user and the terminal.
	case tea.KeyPressMsg:
		m.drag = drag{} // in case the terminal never reported the release
		return m.key(msg)
	case tea.PasteMsg:
		return m.paste(msg.Content)
	case tea.MouseMsg:
		return m.mouse(msg)
	case tea.WindowSizeMsg:
		m.layout.width, m.layout.height = msg.Width, msg.Height
		m.composer.Resize(msg.Width, msg.Height/3)
		return m.refreshOutline()
	case tea.BackgroundColorMsg:
		m.followBackground(msg)
	case tea.FocusMsg:
		m.blurred = false
	case tea.BlurMsg:
		m.blurred = true
	case terminal.Edited:
		if msg.Err != nil {
			m.fail(fmt.Errorf("the editor failed (%w): check $EDITOR", msg.Err))
		} else {
			m.composer.Set(msg.Text)
		}
	case codeEdited:
		return m.applyCode(msg)

	// Held back by whenIdle until no task runs.
	case job:
		return m.beginTask(msg)
	case promptDue:
		return m.send(string(msg))
	case startOverDue:
		m.startOver()

	// From the running task.
	case agentEvent:
		return m.apply(msg.event)
	case notice:
		m.say(string(msg))
	case questionAsked:
		m.browsing = false
		m.dialogs.ask(msg)
		return terminal.Notify("Burin has a question", m.blurred)
	case questionWithdrawn:
		m.dialogs.withdraw(msg.dialog)
	case liveOpened:
		m.browsing = false
		m.dialogs.openLive(msg.live)
		return m.awaitDemoKey()
	case tweakTried:
		msg.list.Show(msg.result.Values, msg.result.Tried, msg.result.Problem)
	case flipTried:
		msg.flip.Problem = msg.problem
	case codeFetched:
		return m.openCode(blenderlink.Script(msg))
	case fixChosen:
		return m.applyFix(tool.Finding(msg))
	case codeApplied:
		m.unapplied = codeEdit{}
	case promptEnded:
		m.finishPrompt(msg)
	case promptReturned:
		m.composer.Restore(string(msg))
	case modelChanged:
		m.ModelName, m.meter.Limit, m.Greeting = msg.info.Name, msg.info.ContextTokens, nil
	case demoReady:
		m.beginDemo(msg)
	case demoKeyDue:
		return m.pressDemoKey()
	case readyToLeave:
		return tea.Quit
	case taskEnded:
		return m.finishTask(msg.err)

	// From Blender, timers and other background work.
	case blenderChanged:
		return m.followBlender()
	case blenderlink.SidebarInput:
		return m.fromSidebar(msg)
	case outlineRead:
		return m.showOutline(msg)
	case objectChosen:
		return m.showChoice(msg)
	case outlinePauseEnded:
		m.outliner.busy = false
		return m.refreshOutline()
	case usageFound:
		m.showUsage(msg)
	case namesFound:
		if m.composer.Word() == msg.word {
			m.composer.Menu = msg.menu
		}
	case clipboardText:
		m.attachments.reading--
		return m.paste(string(msg))
	case pictureRead:
		m.finishAttaching(msg)
	case graphicsDue:
		return tea.Cmd(msg)
	case tick:
		m.ticking = false
	}
	return nil
}
