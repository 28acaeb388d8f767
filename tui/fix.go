package tui

import (
	"fmt"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"burin/agent/tool"
	"burin/tui/transcript"
)

// fixChosen is the finding that the user picked.
type fixChosen tool.Finding

// fix mends a finding of the selected row, or else of the latest check.
func (m *model) fix(number string) tea.Cmd {
	row := m.target(func(row *transcript.Row) bool {
		return row.Result != nil && row.Result.Report != nil && row.Result.Report.Reviews != nil
	})
	var faults []tool.Finding
	if row != nil {
		faults = row.Result.Report.Faults()
	}
	at, _ := strconv.Atoi(number)
	switch {
	case len(faults) == 0:
		m.flash = "There is no finding to fix: /analyze looks for some"
	case at >= 1 && at <= len(faults):
		return m.applyFix(faults[at-1])
	case number != "":
		m.fail(fmt.Errorf("there is no finding %q: give a number from 1 to %d, or none to choose", number, len(faults)))
	case len(faults) == 1:
		return m.applyFix(faults[0])
	default:
		return m.pickFix(faults)
	}
	return nil
}

func (m *model) pickFix(faults []tool.Finding) tea.Cmd {
	labels := make([]string, len(faults))
	for i, fault := range faults {
		labels[i] = fmt.Sprintf("%d. %s (%s)", i+1, fault.Heading, transcript.FixEffect(fault))
	}
	return m.start("Choosing a fix", func(t *task) error {
		at, err := t.Pick("Fix which finding?", labels)
		if err == nil {
			t.mailbox.post(fixChosen(faults[at]))
		}
		return err
	})
}

// applyFix runs a mechanical fix as a turn. For any other it drafts the prompt, which the user may change and send.
func (m *model) applyFix(finding tool.Finding) tea.Cmd {
	if finding.Fix == nil {
		m.browsing = false
		m.composer.Restore(finding.Prompt())
		return nil
	}
	return m.startTurn(func(t *task) error {
		return t.session.Fix(t.ctx, finding, t.emit)
	})
}
