package provider

import (
	"cmp"
	"fmt"
	"slices"
)

var (
	// effortScale is every level that a service has, from least to most.
	effortScale = []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}
	lowToHigh   = []string{"low", "medium", "high"}
	lowToMax    = []string{"low", "medium", "high", "xhigh", "max"}
)

// Efforts returns the model's effort levels. If they are not known, it returns those that are worth a try.
func (c *Client) Efforts() (levels []string, known bool) {
	c.consultCatalogue()
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.efforts()
}

func (c *Client) efforts() (levels []string, known bool) {
	levels = c.facts.Efforts
	if levels == nil {
		levels = c.Provider.efforts
	}
	if levels == nil {
		return []string{"none", "low", "medium", "high", "max"}, false
	}
	if c.Provider.canStopReasoning && !c.facts.NoReasoning && !slices.Contains(levels, "none") {
		levels = append([]string{"none"}, levels...)
	}
	return levels, true
}

// effortToSend returns the chosen level, or the nearest that the model has. The caller holds c.mu.
func (c *Client) effortToSend() string {
	levels, known := c.efforts()
	if c.quirks.noEffort {
		return ""
	}
	if !known || slices.Contains(levels, c.Effort) {
		return c.Effort
	}
	wanted := slices.Index(effortScale, c.Effort)
	if wanted < 0 || len(levels) == 0 {
		return ""
	}
	distance := func(level string) int {
		at := slices.Index(effortScale, level)
		return max(at-wanted, wanted-at)
	}
	// Of two that are as near, take the higher, so that a low effort does not become none.
	downwards := slices.Clone(levels)
	slices.Reverse(downwards)
	return slices.MinFunc(downwards, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
}

// effortNotice is empty if the model has the chosen level. The caller holds c.mu.
func (c *Client) effortNotice() string {
	sent := c.effortToSend()
	if sent == c.Effort || c.quirks.noEffort {
		return ""
	}
	return fmt.Sprintf("%s has no effort level %q, so Burin uses %s.", c.Model, c.Effort, cmp.Or(sent, "its default"))
}
