package provider

import "strings"

// thinkTags separates a leading <think> or <thought> span from the answer. A tag may straddle chunks.
type thinkTags struct {
	// held is content that cannot be passed on yet, because it may be the start of a tag.
	held string
	// closing is the tag that ends the span, or "" outside a span.
	closing string
	// decided says that it is known whether the content opens with a tag.
	decided bool
}

func (t *thinkTags) split(chunk string) (reasoning, text string) {
	if t.decided && t.closing == "" {
		return "", chunk
	}
	t.held += chunk
	if !t.decided && !t.decide() {
		return "", ""
	}
	if t.closing == "" {
		return t.flush()
	}
	if before, after, closed := strings.Cut(t.held, t.closing); closed {
		t.held, t.closing = "", ""
		return before, after
	}
	end := len(t.held)
	if at := strings.LastIndexByte(t.held, '<'); at >= 0 && strings.HasPrefix(t.closing, t.held[at:]) {
		end = at
	}
	reasoning, t.held = t.held[:end], t.held[end:]
	return reasoning, ""
}

// decide reports whether enough has arrived to tell if the content opens with a tag.
func (t *thinkTags) decide() bool {
	const longestLead = 64
	start := strings.TrimLeft(t.held[:min(len(t.held), longestLead)], " \r\n")
	for _, opening := range []string{"<think>", "<thought>"} {
		if strings.HasPrefix(start, opening) {
			_, t.held, _ = strings.Cut(t.held, opening)
			t.closing = "</" + opening[1:]
			break
		}
		if strings.HasPrefix(opening, start) && len(t.held) < longestLead {
			return false
		}
	}
	t.decided = true
	return true
}

func (t *thinkTags) flush() (reasoning, text string) {
	held := t.held
	t.held = ""
	if t.closing != "" {
		return held, ""
	}
	return "", held
}
