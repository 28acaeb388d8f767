package tool

import (
	"cmp"
	"encoding/json"
	"strings"

	"burin/agent/chat"
)

// subjectArguments are the arguments that can say what a call is about, the most telling first.
var subjectArguments = []string{
	"object_name", "mesh_name", "name", "description", "style", "query", "id", "path", "prompt", "focus", "view",
}

// Purpose says in a few words what a call is for. It works on arguments that are still streaming.
func Purpose(call chat.ToolCall) string {
	return cmp.Or(statedPurpose(call), strings.TrimSuffix(call.Name+" "+subject(call), " "))
}

// statedPurpose is what the call itself says that it is for, in an argument or in the first line of its code.
func statedPurpose(call chat.ToolCall) string {
	if purpose := Argument(call, "purpose"); purpose != "" {
		return purpose
	}
	return strings.Trim(firstLine(Argument(call, "code")), "# \t")
}

// firstLine passes over imports and empty lines.
func firstLine(code string) string {
	for line := range strings.Lines(code) {
		line = strings.TrimSpace(line)
		isImport := strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "from ")
		if strings.Trim(line, "# \t") != "" && !isImport {
			return line
		}
	}
	return ""
}

func subject(call chat.ToolCall) string {
	for _, name := range subjectArguments {
		if value := Argument(call, name); value != "" {
			return value
		}
	}
	return ""
}

// Source returns what to show of a call: its code, or else its arguments.
func Source(call chat.ToolCall) string { return cmp.Or(Argument(call, "code"), call.Arguments) }

// Argument returns a string argument, or as much of it as has arrived.
func Argument(call chat.ToolCall, name string) string {
	decoder := json.NewDecoder(strings.NewReader(call.Arguments))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return ""
	}
	for {
		key, err := decoder.Token()
		if err != nil {
			return ""
		}
		rest := strings.TrimLeft(call.Arguments[decoder.InputOffset():], ": \t\r\n")
		var value any
		err = decoder.Decode(&value)
		switch {
		case key == name && err != nil:
			return unfinishedString(rest)
		case key == name || err != nil:
			text, _ := value.(string)
			return text
		}
	}
}

// unfinishedString decodes a JSON string whose end has not arrived. If it breaks off inside an escape such as \u00e9,
// the last few bytes are dropped until it parses.
func unfinishedString(start string) (text string) {
	for cut := 0; cut <= min(len(start), len(`\u000`)); cut++ {
		if json.Unmarshal([]byte(start[:len(start)-cut]+`"`), &text) == nil {
			break
		}
	}
	return text
}
