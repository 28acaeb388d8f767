package agent

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"burin/agent/chat"
	"burin/agent/toolset"
)

//go:embed system_short.md
var shortPrompt string

// Sizes of a model's context, in tokens.
const (
	// minContext leaves room for work beside the short prompt and the core tools.
	minContext = 4000
	// allToolsContext has room for every tool, and fullContext for the whole prompt too.
	allToolsContext = 8000
	fullContext     = 12_000
)

var coreTools = []string{toolset.ExecuteCode, toolset.SceneInfo, "get_object_info", "get_rna_info"}

// outfit is what goes with every request, chosen to suit the model's context.
type outfit struct {
	system string
	tools  []chat.ToolSpec
	// textBytes is the most that a scene block, a result or a summary may take. Zero means that the context is ample.
	textBytes int
}

func (a *Agent) outfitFor(info chat.Info) outfit {
	tools := a.Runner.Tools.Specs()
	if info.ContextTokens == 0 || info.ContextTokens >= fullContext {
		return outfit{system: SystemPrompt + a.instructions.text, tools: tools}
	}
	if info.ContextTokens < allToolsContext {
		tools = slices.DeleteFunc(
			tools,
			func(spec chat.ToolSpec) bool { return !slices.Contains(coreTools, spec.Name) },
		)
	}
	textBytes := info.ContextTokens * bytesPerToken / 8
	return outfit{system: shortPrompt + a.instructions.text, tools: tools, textBytes: textBytes}
}

func (o outfit) tokens() int {
	const wrapping = len(`{"type":"function","function":{"name":"","description":"","parameters":}},`)
	size := len(o.system)
	for _, spec := range o.tools {
		size += len(spec.Name) + len(spec.Description) + len(spec.Schema) + wrapping
	}
	return size / bytesPerToken
}

// outgrew reports whether a request was too long for the context that the model has since turned out to have.
func (t *turnLoop) outgrew(info chat.Info) bool {
	return t.outfitFor(info).tokens() < t.window.outfit.tokens() && t.window.tokens() > info.ContextTokens*4/5
}

// tellOfSmallContext says what is left out, once for each size of context.
func (t *turnLoop) tellOfSmallContext(info chat.Info) {
	if t.toldOfContext == info.ContextTokens {
		return
	}
	t.toldOfContext = info.ContextTokens
	if t.window.outfit.textBytes == 0 {
		return
	}
	less := "a shorter prompt and less of the scene and of results"
	if offered, all := len(t.window.outfit.tools), len(t.Runner.Tools); offered < all {
		less += fmt.Sprintf(", and only %d of the %d tools", offered, all)
	}
	const text = "The model's context has only %d tokens, so it gets %s. Burin works best with 32000: %s."
	t.emit(Notice{fmt.Sprintf(text, info.ContextTokens, less, contextRemedy(info))})
}

func contextRemedy(info chat.Info) string {
	return cmp.Or(info.ContextRemedy, "choose a larger model with /model")
}

// dress sets the window's outfit, and shortens the texts that are too long for it. The history keeps them whole.
func (w *window) dress(o outfit) {
	w.outfit = o
	if o.textBytes == 0 {
		return
	}
	for i, message := range w.messages {
		short := *message
		block, prompt, hasBlock := strings.Cut(message.Text, briefEnd)
		if message.Role == chat.Tool {
			short.Text = abridge(message.Text, o.textBytes)
		} else if message.Role == chat.User && hasBlock && strings.HasPrefix(block, briefStart) {
			short.Text = abridge(block, o.textBytes) + briefEnd + prompt
		}
		if short.Text != message.Text {
			w.messages[i] = &short
			w.estimate += estimate(&short) - estimate(message)
		}
	}
}

// abridge drops the middle of a text, at the ends of lines where it can. A scene block starts with the view and the
// selection, and a result ends with its receipt or its error.
func abridge(text string, limit int) string {
	const gap = "\n[… left out to save room: ask for less at a time]\n"
	if len(text) <= limit {
		return text
	}
	half := max(limit-len(gap), 0) / 2
	start, end := text[:half], text[len(text)-half:]
	if at := strings.LastIndexByte(start, '\n'); at > half/2 {
		start = start[:at]
	}
	if at := strings.IndexByte(end, '\n'); at < half/2 {
		end = end[at+1:]
	}
	return strings.ToValidUTF8(start+gap+end, "")
}
