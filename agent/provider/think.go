package provider

import (
	"strings"

	"burin/agent/chat"
)

// markerPairs are what models put around reasoning that arrives in the same field as the answer.
var markerPairs = []struct{ opening, closing string }{
	{"<think>", "</think>"},
	{"<thinking>", "</thinking>"},
	{"<thought>", "</thought>"},
	{"<reasoning>", "</reasoning>"},
	{"<seed:think>", "</seed:think>"},
	{"[THINK]", "[/THINK]"},
	{"◁think▷", "◁/think▷"},
	{"<|channel>thought", "<channel|>"},
	{"<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"},
}

// thinkTags is the state of the search for reasoning markers, which may straddle chunks.
type thinkTags struct {
	// held is content that cannot be passed on yet, because it may be the start of a marker.
	held string
	// closing is the marker that ends the span of reasoning, or "" outside a span.
	closing string
	// backticks counts those in the answer. While it is odd, a marker is quoted as code.
	backticks int
	// mentioned says that the answer speaks of an opening marker, so a closing one is part of the answer too.
	mentioned bool
	// answering says that the answer has more than white space.
	answering bool
}

// addContent sorts content into reasoning and answer.
func (a *assembly) addContent(content string) {
	rest := a.tags.held + content
	for {
		before, marker, after := cutAtMarker(rest)
		a.addUnmarked(before)
		if marker == "" {
			a.tags.held = after
			return
		}
		a.addMarker(marker)
		rest = after
	}
}

// flushContent passes on what turned out to be no marker.
func (a *assembly) flushContent() {
	a.addUnmarked(a.tags.held)
	a.tags.held = ""
}

// cutAtMarker cuts text around its first marker. Without one, after is the end of the text if that may begin one.
func cutAtMarker(text string) (before, marker, after string) {
	for at, character := range text {
		if !strings.ContainsRune("<[◁", character) {
			continue
		}
		for _, pair := range markerPairs {
			for _, marker := range []string{pair.opening, pair.closing} {
				if after, found := strings.CutPrefix(text[at:], marker); found {
					return text[:at], marker, after
				}
				if strings.HasPrefix(marker, text[at:]) {
					return text[:at], "", text[at:]
				}
			}
		}
	}
	return text, "", ""
}

func (a *assembly) addUnmarked(text string) {
	if a.tags.closing != "" {
		a.addReasoning(text)
		return
	}
	a.tags.backticks += strings.Count(text, "`")
	a.tags.answering = a.tags.answering || strings.TrimSpace(text) != ""
	a.addText(text)
}

func (a *assembly) addMarker(marker string) {
	tags, answer, closing := &a.tags, a.text.String(), closingOf(marker)
	quoted := tags.backticks%2 == 1 || strings.HasSuffix(answer, ` "`) || strings.HasSuffix(answer, ` '`)
	switch {
	case marker == tags.closing:
		tags.closing = ""
	case tags.closing != "" || quoted:
		a.addUnmarked(marker)
	case closing != "" && !tags.answering:
		a.text.Reset()
		tags.closing = closing
	case closing != "" && !strings.HasSuffix(answer, " "):
		tags.closing = closing
	case closing != "" || tags.mentioned: // in the middle of a sentence
		tags.mentioned = true
		a.addUnmarked(marker)
	case a.reasoning.Len() == 0 && answer != "":
		// Some chat templates put the opening marker in the prompt, so all that came so far was reasoning.
		a.text.Reset()
		a.size -= len(answer)
		*tags = thinkTags{}
		a.onDelta(chat.Delta{Retract: true})
		a.addReasoning(answer)
	}
}

// closingOf returns "" unless the marker is an opening one.
func closingOf(marker string) string {
	for _, pair := range markerPairs {
		if pair.opening == marker {
			return pair.closing
		}
	}
	return ""
}
