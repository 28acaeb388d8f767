package tui

import (
	"fmt"
	"slices"
	"strings"
)

// commandList is the commands with the keys that are in force.
type commandList []command

// bind returns the table with the user's keys in place of the defaults.
func bind(rebound map[string][]string) (commandList, error) {
	table := commandTable()
	for name, keys := range rebound {
		at := slices.IndexFunc(table, func(c command) bool { return strings.EqualFold(c.name, name) })
		if at < 0 {
			return nil, fmt.Errorf("the settings bind keys to %q, which is no command: /help lists the names", name)
		}
		keys = strings.Fields(strings.ToLower(strings.Join(keys, " ")))
		for i := range table {
			table[i].keys = slices.DeleteFunc(
				table[i].keys,
				func(key string) bool { return slices.Contains(keys, key) },
			)
		}
		table[at].keys = keys
	}
	return table, nil
}

func (c command) keyNames() string {
	names := strings.Join(c.keys, " ")
	if c.browseKeys != nil {
		names += " [" + strings.Join(c.browseKeys, " ") + "]"
	}
	return strings.TrimSpace(names)
}

func (l commandList) find(name string) (command, bool) {
	at := slices.IndexFunc(l, func(c command) bool { return strings.EqualFold(c.name, name) })
	if at < 0 {
		return command{}, false
	}
	return l[at], true
}

// keyFor returns the key to suggest for a command, or its slash command if it has none.
func (l commandList) keyFor(name string, browsing bool) string {
	c, _ := l.find(name)
	switch {
	case browsing && len(c.browseKeys) > 0:
		return c.browseKeys[0]
	case len(c.keys) > 0:
		return c.keys[len(c.keys)-1]
	}
	return "/" + name
}
