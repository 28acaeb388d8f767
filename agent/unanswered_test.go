package agent

import (
	"strings"
	"testing"

	"burin/agent/toolset"
)

const writtenJSON = `{"name": "execute_blender_code", "arguments": {"code": "x = 1"}}`

var writtenCalls = map[string]bool{
	writtenJSON:                                          true,
	"[" + writtenJSON + "]":                              true,
	writtenJSON[:50]:                                     true,
	writtenJSON + "\nThe cube is red.":                   true,
	"Gern:\n```json\n" + writtenJSON + "\n```":           true,
	"I'll do it.\n" + writtenJSON + "\nDone.":            true,
	"Sure. <tool_call>\n" + writtenJSON + "</tool_call>": true,
	"<function=get_scene_info></function>":               true,
	"```xml\n<function=render></function>\n```":          true,
	"<tool_call>render\n<arg_key>size</arg_key>":         true,
	"[TOOL_CALLS]get_scene_info[ARGS]{}":                 true,
	`[get_object_info(object_name="Cube")]`:              true,
	`{"name": "get_scene_info"}`:                         true,

	"```tool_code\nprint(default_api.get_scene_info())\n```": true,
	"Let me look.\nget_scene_info()":                         true,
	"<execute_blender_code>\n<code>x = 1</code>":             true,
	"Action: render\nAction Input: {}":                       true,
	`{"render": {"samples": 4}}`:                             true,
	"<tools>\n" + writtenJSON + "\n</tools>":                 true,

	"You could call:\nget_scene_info()":                 false,
	"I used get_scene_info() to look.":                  false,
	"```python\nkit.add('cube')\nmake_leg(1)\n```":      false,
	`{"name": "Cube", "parameters": {"size": 2}}`:       false,
	`{"name": "render", "samples": 16}`:                 false,
	"For example:\n```json\n" + writtenJSON + "\n```":   false,
	"A client sends " + writtenJSON + " to the server.": false,
	"Qwen writes `<tool_call>{…}` around calls.":        false,
	"The <tool_call> tag marks a call.":                 false,
	"Use render (F12).":                                 false,
	"```python\nprint({'a': 1})\n```":                   false,
}

func TestAWrittenCallIsToldFromAnAnswer(t *testing.T) {
	tools := toolset.All(toolset.Setup{})
	for text, want := range writtenCalls {
		if got := hasWrittenCall(text, tools); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func FuzzWrittenCall(f *testing.F) {
	for text := range writtenCalls {
		f.Add(text)
	}
	tools := toolset.All(toolset.Setup{})
	f.Fuzz(func(t *testing.T, text string) {
		if hasWrittenCall(text, tools) && !strings.ContainsAny(text, "{[<(=:") {
			t.Fatalf("plain words were taken for a call: %q", text)
		}
	})
}
