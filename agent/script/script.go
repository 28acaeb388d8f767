// Package script writes turns as one Python file, which Blender can run and `burin replay` can read back.
package script

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"burin/addon"
	"burin/agent/chat"
	"burin/agent/history"
	"burin/agent/tool"
	"burin/agent/toolset"
	"burin/agent/words"
)

// ExportedTurn is a prompt with the calls that carried it out.
type ExportedTurn struct {
	// ID is that of the stored turn. A script does not hold it.
	ID     string
	Prompt string
	Calls  []chat.ToolCall
	// StartsWithRevision says that the first call changed a script of an earlier turn. It holds that script whole.
	StartsWithRevision bool
}

const (
	marker   = "# burin: "
	preamble = marker + `format 1
# Run this in Blender, or with "burin replay FILE" for one undo step per turn.
import math

import bmesh
import bpy
import mathutils
from mathutils import Color, Euler, Matrix, Quaternion, Vector

C, D = bpy.context, bpy.data
`
	// seeding goes before code that uses random, which Burin preloads and seeds for each call.
	seeding     = "import random; random.seed(0)  # as in Burin\n"
	kitPreamble = `
# The helpers that some calls use, as a zip file.
import base64, sys, tempfile
with tempfile.NamedTemporaryFile(suffix=".zip", dir=bpy.app.tempdir, delete=False) as archive:
    archive.write(base64.b64decode("%s"))
sys.path.insert(0, archive.name)
for module in [name for name in sys.modules if name.partition(".")[0] == "burin_export"]:
    del sys.modules[module]  # another export may have brought other helpers
from burin_export import kit
sys.modules.setdefault("kit", kit)
`
)

var (
	// Code that matches cannot be pasted into the script as it is: it would end the script early, be invalid in the
	// middle of a file, or be read back wrongly. It is written as a string for exec instead.
	needsQuoting = regexp.MustCompile(`(?m)^` + marker + `|\b(exit|quit|SystemExit|__future__)\b|\r`)
	usesRandom   = regexp.MustCompile(`\brandom\b`)
	usesKit      = regexp.MustCompile(`\bkit\b`)
)

// FromConversation returns the calls that changed something, of the turns that were not undone or reverted.
func FromConversation(c *history.Conversation, tools tool.Registry) []ExportedTurn {
	return collect(c, func(call history.Call) bool { return changedScene(call, tools) })
}

// WithFileCalls is FromConversation with the calls that exported or rendered to a named file, too.
func WithFileCalls(c *history.Conversation, tools tool.Registry) []ExportedTurn {
	return collect(c, func(call history.Call) bool { return changedScene(call, tools) || wroteFile(call, tools) })
}

func collect(c *history.Conversation, wanted func(history.Call) bool) (turns []ExportedTurn) {
	var scripts wholeScripts
	for _, stored := range c.Turns {
		if stored.TakenBack() {
			continue
		}
		turns = append(turns, ExportedTurn{ID: stored.ID, Prompt: stored.Prompt})
		turn := &turns[len(turns)-1]
		for position := range stored.Entries {
			for _, call := range stored.CallsOf(position) {
				if call.Result == nil || call.Result.Call == nil {
					continue
				}
				if wanted(call) {
					if turn.Calls == nil {
						turn.StartsWithRevision = call.Name == toolset.Revise
					}
					turn.Calls = append(turn.Calls, scripts.rewrite(call))
				}
				for _, rebuild := range call.Result.Call.Rebuilds {
					addRevertsRebuild(turns, rebuild)
				}
			}
		}
		if turn.Calls == nil {
			turns = turns[:len(turns)-1]
		}
	}
	if len(turns) == 0 {
		return nil
	}
	return turns
}

func changedScene(call history.Call, tools tool.Registry) bool {
	called, _ := tools.Find(call.Name)
	facts := call.Result.Call
	isRevision := facts.Script != nil && facts.Script.Replaced != "" // the next revision rests on it, whatever it did
	return called.Access == tool.Edits && facts.Status == tool.OK && (facts.Changed || isRevision)
}

func wroteFile(call history.Call, tools tool.Registry) bool {
	called, _ := tools.Find(call.Name)
	succeeded := call.Result.Call.Status == tool.OK
	return called.Access == tool.Writes && succeeded && tool.Argument(call.ToolCall, "path") != ""
}

// Write returns the script.
func Write(turns []ExportedTurn, tools tool.Registry) string {
	var body strings.Builder
	var later []chat.ToolCall
	for _, turn := range turns {
		later = append(later, turn.Calls...)
	}
	rebuilds := false
	for _, turn := range turns {
		fmt.Fprintf(&body, "\n%sturn %s\n", marker, quote(turn.Prompt))
		for _, call := range turn.Calls {
			code := tool.Argument(call, "code")
			hasTimeout := strings.Contains(call.Arguments, `"timeout"`) // only a tool marker can carry it
			later = later[1:]
			var seed string
			if usesRandom.MatchString(code) {
				seed = seeding
			}
			if rebuild := rebuilding(call, later); rebuild != "" {
				rebuilds = true
				fmt.Fprintf(&body, "%stool %s\n%s\n", marker, quote(call), rebuild)
			} else if call.Name == toolset.ExecuteCode && !needsQuoting.MatchString(code) && !hasTimeout {
				fmt.Fprintf(
					&body,
					"%scode %s\n%s\n",
					marker,
					quote(tool.Purpose(call)),
					seed+strings.TrimRight(code, "\n"),
				)
			} else {
				fmt.Fprintf(&body, "%stool %s\n%s\n", marker, quote(call), seed+python(call, tools))
			}
		}
	}
	if rebuilds || usesKit.MatchString(body.String()) {
		return preamble + fmt.Sprintf(kitPreamble, zippedKit(rebuilds)) + body.String()
	}
	return preamble + body.String()
}

// python returns code that does what the call does, in a Blender without Burin.
func python(call chat.ToolCall, tools tool.Registry) string {
	t, _ := tools.Find(call.Name)
	plan, err := t.Plan(json.RawMessage(call.Arguments))
	switch {
	case call.Name == toolset.ExecuteCode:
		code := quote(tool.Argument(call, "code"))
		return fmt.Sprintf("try:\n    exec(%s, dict(globals()))\nexcept SystemExit:\n    pass", code)
	case err != nil || plan.Call.Function == "":
		return fmt.Sprintf("print(%s)", quote(call.Name+" needs Burin, so only `burin replay` runs it"))
	}
	dot := strings.LastIndex(plan.Call.Function, ".")
	module, function := plan.Call.Function[:dot], plan.Call.Function[dot+1:]
	return fmt.Sprintf(
		"import importlib, json\nimportlib.import_module(kit.__name__ + \".%s\").%s(**json.loads(%s))",
		module,
		function,
		quote(quote(plan.Call.Arguments)),
	)
}

// quote writes JSON on one line. A JSON string is also a Python string.
func quote(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(out.String())
}

func zippedKit(withRecipes bool) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	files := addon.Standalone()
	if withRecipes {
		maps.Copy(files, addon.Rebuilding())
	}
	files["__init__.py"] = ""
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, _ := archive.Create("burin_export/" + name) // a buffer cannot fail
		_, _ = file.Write([]byte(files[name]))
	}
	_ = archive.Close()
	return base64.StdEncoding.EncodeToString(data.Bytes())
}

// Parse reads a script that Write made and a person may have edited, or a conversation as it is stored.
func Parse(text string, tools tool.Registry) (turns []ExportedTurn, err error) {
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		return parseStored(text, tools)
	}
	line := 0
	for i, section := range strings.Split("\n"+text, "\n"+marker) {
		header, body, _ := strings.Cut(section, "\n")
		if i > 0 {
			turns, err = addSection(turns, header, body)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", line, err)
			}
		}
		line += strings.Count(section, "\n") + 1
	}
	if len(turns) == 0 {
		return nil, errors.New("it holds no turn: " +
			"replay takes a file from /export or `burin history export --format script`")
	}
	return turns, nil
}

func addSection(turns []ExportedTurn, header, body string) ([]ExportedTurn, error) {
	kind, value, _ := strings.Cut(strings.TrimSpace(header), " ")
	var words string
	call := chat.ToolCall{Name: toolset.ExecuteCode}
	switch {
	case kind == "format" && value == "1":
		return turns, nil
	case kind == "format":
		return nil, fmt.Errorf("format %s is from a newer Burin: update this one", value)
	case kind == "turn" && json.Unmarshal([]byte(value), &words) == nil:
		return append(turns, ExportedTurn{Prompt: words}), nil
	case len(turns) == 0:
		return nil, errors.New("a turn marker must come first")
	case kind == "code" && json.Unmarshal([]byte(value), &words) == nil:
		code := strings.TrimRight(strings.TrimPrefix(body, seeding), "\n")
		call.Arguments = quote(map[string]string{"purpose": words, "code": code})
	case kind != "tool" || json.Unmarshal([]byte(value), &call) != nil:
		return nil, fmt.Errorf(`the marker is damaged: it should read like %scode "purpose"`, marker)
	}
	turn := &turns[len(turns)-1]
	call.ID = fmt.Sprint("replay-", len(turn.Calls))
	turn.Calls = append(turn.Calls, call)
	return turns, nil
}

func parseStored(text string, tools tool.Registry) ([]ExportedTurn, error) {
	c, err := history.Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	if c.Damaged > 0 {
		return nil, fmt.Errorf("%s cannot be read: export the conversation again", words.Count(c.Damaged, "line"))
	}
	if turns := FromConversation(c, tools); turns != nil {
		return turns, nil
	}
	return nil, errors.New("it holds no turn that changed the scene")
}
