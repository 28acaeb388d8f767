package script

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"burin/agent/chat"
	"burin/agent/tool"
	"burin/agent/toolset"
)

func FuzzScriptsReadBack(f *testing.F) {
	f.Add("a\nprompt", "x = '''\n# burin: turn \"fake\"\n'''")
	f.Add("# burin: code", "print(1)\r\nimport sys; sys.exit()")
	tools := toolset.All(toolset.Setup{})
	f.Fuzz(func(t *testing.T, prompt, code string) {
		_, _ = Parse(code, tools)
		code = strings.TrimRight(code, "\n")
		if both := prompt + " " + code; !utf8.ValidString(both) || usesKit.MatchString(both) {
			t.Skip()
		}
		arguments, _ := json.Marshal(map[string]string{"code": code})
		call := chat.ToolCall{Name: toolset.ExecuteCode, Arguments: string(arguments)}
		turns, err := Parse(Write([]ExportedTurn{{Prompt: prompt, Calls: []chat.ToolCall{call, call}}}, tools), tools)
		if err != nil || len(turns) != 1 || turns[0].Prompt != prompt || len(turns[0].Calls) != 2 ||
			tool.Argument(turns[0].Calls[1], "code") != code {
			t.Fatalf("got %+v, %v", turns, err)
		}
	})
}
