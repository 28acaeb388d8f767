package tui

import (
	"fmt"
	"regexp"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"burin/agent/session"
	"burin/tui/transcript"
)

// numberedAsset matches "3", "3 2k" and "3 @Floor", but not a search such as "3 seat sofa".
var numberedAsset = regexp.MustCompile(`^(\d{1,2})((?:\s+\d+[kK])?(?:\s+@.*)?)$`)

// assets searches or imports. A number stands for that result of the selected search, or else of the latest.
func (m *model) assets(typed string) tea.Cmd {
	search := m.target(func(row *transcript.Row) bool { return len(foundAssets(row)) > 0 })
	if match := numberedAsset.FindStringSubmatch(typed); match != nil && search != nil {
		ids := foundAssets(search)
		number, _ := strconv.Atoi(match[1])
		if number < 1 || number > len(ids) {
			m.fail(fmt.Errorf("the search has no result %d: give a number from 1 to %d", number, len(ids)))
			return nil
		}
		typed = ids[number-1] + match[2]
	}
	return shortcutCommand(session.Assets)(m, typed)
}

func foundAssets(row *transcript.Row) []string {
	if row.Result == nil || row.Result.Report == nil {
		return nil
	}
	return row.Result.Report.Assets
}
