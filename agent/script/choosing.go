package script

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"burin/agent/history"
)

// only returns a copy of the conversation in which all but the chosen turns count as undone.
// Turns are numbered from 1, as `burin history show` does.
func only(c *history.Conversation, chosen map[int]bool) *history.Conversation {
	narrowed := *c
	narrowed.Turns = nil
	for i, stored := range c.Turns {
		turn := *stored
		if !chosen[i+1] {
			turn.Status = history.Undone
		}
		narrowed.Turns = append(narrowed.Turns, &turn)
	}
	return &narrowed
}

var (
	dash      = regexp.MustCompile(`\s*[-–]\s*`)
	turnRange = regexp.MustCompile(`^(\d{1,9})(?:-(\d{1,9}))?$`)
)

// Choose narrows a conversation to turns such as "2,4-6" or "3-last". With no choice it returns all.
func Choose(c *history.Conversation, choice string) (*history.Conversation, error) {
	if strings.TrimSpace(choice) == "" {
		return c, nil
	}
	count := len(c.Turns)
	spelled := strings.NewReplacer("last", strconv.Itoa(count), ",", " ").Replace(strings.ToLower(choice))
	chosen := map[int]bool{}
	for part := range strings.FieldsSeq(dash.ReplaceAllString(spelled, "-")) {
		match := turnRange.FindStringSubmatch(part)
		if match == nil {
			return nil, fmt.Errorf("%.40q names no turns: write them like 2,4-6 or last", choice)
		}
		first, _ := strconv.Atoi(match[1])
		last, err := strconv.Atoi(match[2])
		if err != nil {
			last = first
		}
		if first < 1 || first > last || last > count {
			return nil, fmt.Errorf("there is no turn %s: they go from 1 to %d", part, count)
		}
		if first == last && c.Turns[first-1].TakenBack() {
			return nil, fmt.Errorf("turn %d is %s: bring it back, or leave it out", first, c.Turns[first-1].Status)
		}
		for number := first; number <= last; number++ {
			chosen[number] = true
		}
	}
	return only(c, chosen), nil
}
