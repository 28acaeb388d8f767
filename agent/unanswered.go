package agent

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"burin/agent/chat"
	"burin/agent/history"
	"burin/agent/tool"
)

// lapse is a way in which a reply holds neither an answer nor a real call.
type lapse struct {
	// what completes "The reply …".
	what string
	// advice is for the model, and remedy for the user.
	advice, remedy string
}

const (
	answerOrCall = "Call a tool, or answer in plain words."
	anotherModel = "try again, or choose another model with /model"
)

var (
	emptyReply    = &lapse{"was empty", answerOrCall, anotherModel}
	onlyReasoning = &lapse{"held only reasoning", answerOrCall, anotherModel}
	outOfRoom     = &lapse{
		what:   "hit the length limit before any answer",
		advice: "Think less. " + answerOrCall,
		remedy: "lower /effort, give the model a larger context, or choose another with /model",
	}
	callAsText = &lapse{
		what: "had a tool call written as text, which cannot run",
		advice: "Make the call through the tool-calling interface. " +
			"If you only meant to show it, say that it is an example.",
		remedy: "turn on tool calling in the model's server, or choose a model that has it with /model",
	}
)

// lapseIn returns nil for a reply that can be used.
func lapseIn(reply chat.Reply, tools tool.Registry) *lapse {
	blank := strings.TrimSpace(reply.Text) == ""
	switch {
	case len(reply.Calls) > 0:
		return nil
	case blank && reply.Truncated:
		return outOfRoom
	case blank && strings.TrimSpace(reply.Reasoning) != "":
		return onlyReasoning
	case blank:
		return emptyReply
	case hasWrittenCall(reply.Text, tools):
		return callAsText
	}
	return nil
}

// keepLapse stores and counts an unusable reply, but does not pass it on as an answer.
func (t *turnLoop) keepLapse(reply chat.Reply, info chat.Info) {
	// Services refuse an empty message, and some chat templates refuse two user messages in a row.
	text := cmp.Or(strings.TrimSpace(reply.Text), "[no answer]")
	t.add(&history.Entry{Message: chat.Message{Role: chat.Assistant, Text: text}, Usage: &reply.Usage})
	t.emit(Replied{Message: &chat.Message{Role: chat.Assistant}, Usage: reply.Usage, ContextTokens: info.ContextTokens})
}

func (t *turnLoop) askAgain(fault *lapse) {
	t.emit(Retrying{Reason: "The model's reply " + fault.what})
	text := fmt.Sprintf("Your last reply %s. %s", fault.what, fault.advice)
	t.add(&history.Entry{Message: chat.Message{Role: chat.User, Text: text}})
}

func (l *lapse) failure() error {
	return fmt.Errorf("the model was asked twice, and its reply %s: %s", l.what, l.remedy)
}

var (
	// callTag matches the markup that chat templates put before a call, with the start of that call.
	callTag = regexp.MustCompile(
		`(?i)<(tool_?calls?|tool_use|function_?calls?)>\s*([{\[<` + "`" + `]|\w+\s*[\n({<]|$)` +
			`|<function(=| name=)"?\w|<(｜DSML｜)?invoke name=|\[TOOL_(CALLS|REQUEST)\]\s*(\[|\w*[{\[])` +
			`|<\|(tool_call\w*|python_tag)\|?>\S|<｜tool▁calls?▁begin｜>|\bto=functions\.\w`,
	)
	quotedCode = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	fenceLine  = regexp.MustCompile("```\\w*")

	// These capture the name of the tool.
	jsonCallName = regexp.MustCompile(
		`["'](?:name|tool|tool_name|function|action)["']\s*:\s*["'](?:functions\.)?(\w+)["']`)
	bareCall = regexp.MustCompile(`(?s)^\[?(?:\{\s*"name"\s*:\s*"(\w+)"\s*\}|(\w+)\s*(?:\(.*\)|\{.*\}))\]?$`)

	// callLine matches a line that starts a call in one of the ways that agents' prompts have taught models.
	callLine = regexp.MustCompile(
		`(?m)^[ \t]*(?:(?:print\()?(?:\w+\.)?(\w+_\w+)\(|<(\w+)>\s*<|\A\{\s*"(\w+)"\s*:\s*\{|` +
			`Action: *(\w+)\s+Action Input:|<tools>\s*\{\s*"name"\s*:\s*"(\w+)"|\[Calling tool:? (\w+))`,
	)

	jsonArguments = regexp.MustCompile(
		`["'](arguments|parameters|params|args|input|action_input|tool_input|code)["']\s*:`)
	showsExample = regexp.MustCompile(
		`(?i)\b(example|e\.g|looks? like|such as|you (can|could|would)|would (be|send)|I (sent|ran|used|made|called))\b`,
	)
	announcesCall = regexp.MustCompile(`(?i)\b(I['’]ll|I will|let me|let['’]s|going to)\b`)
)

// hasWrittenCall reports whether the text tries to make a call. An answer that shows or explains one does not.
func hasWrittenCall(text string, tools tool.Registry) bool {
	if callTag.MatchString(quotedCode.ReplaceAllString(text, "code")) {
		return true
	}
	namesTool := func(match []string) bool {
		return slices.ContainsFunc(tools, func(t tool.Tool) bool { return slices.Contains(match, t.Name) })
	}
	text = strings.TrimSpace(fenceLine.ReplaceAllString(text, ""))
	tag := callTag.FindStringIndex(text)
	startsWithTag := tag != nil && tag[0] == 0
	if startsWithTag || namesTool(bareCall.FindStringSubmatch(text)) {
		return true
	}
	for _, at := range callLine.FindAllStringIndex(text, -1) {
		if namesTool(callLine.FindStringSubmatch(text[at[0]:at[1]])) {
			return !showsExample.MatchString(text[:at[0]])
		}
	}
	start := strings.Index(text, "{")
	if start < 0 || !jsonArguments.MatchString(text) ||
		!slices.ContainsFunc(jsonCallName.FindAllStringSubmatch(text[start:], -1), namesTool) {
		return false
	}
	const wrapping = "[] \t\r\n"
	before := strings.Trim(text[:start], wrapping)
	after := strings.Trim(text[strings.LastIndex(text, "}")+1:], wrapping)
	if showsExample.MatchString(before) {
		return false
	}
	return before == "" || after == "" || announcesCall.MatchString(before)
}
