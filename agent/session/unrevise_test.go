package session_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/history"
	"burin/agent/script"
	"burin/agent/session"
	"burin/agent/tool"
	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

const (
	flange = `BOLTS = 4
THICK = 0.2
disc = kit.add("cylinder", "Flange", (5, 0, 0), (2, 2, THICK))
hole = kit.add("cube", "Hole", (5.5, 0, 0), (0.05, 0.05, 1))
kit.cut(disc, *kit.repeat(hole, BOLTS, around=(5, 0, 0)))
`
	stamp = `kit.text("Stamp", "DN", 0.1, -0.02, on=disc, side="top", at=kit.marks()[0].point)` + "\n"
	// flangeShape does not depend on the order of the points.
	flangeShape = `names(), sorted(tuple(round(x, 4) + 0 for x in v.co) for v in D.objects["Flange"].data.vertices)`
)

type arguments = map[string]any

// workshop is a chat without a model, whose user declines every question.
type workshop struct {
	*testing.T
	b     *Blender
	agent *agent.Agent
	asked []string
}

func newWorkshop(t *testing.T, b *Blender) *workshop {
	w := &workshop{T: t, b: b}
	runner := &tool.Runner{Link: b.Link, Tools: toolset.All(toolset.Setup{})}
	runner.Ask = func(_ context.Context, question tool.Question) (tool.Answer, error) {
		w.asked = append(w.asked, question.Action+"\n"+tool.Source(question.Call))
		return tool.Answer{}, nil
	}
	w.agent = &agent.Agent{Runner: runner, Store: history.Store{Root: t.TempDir()}}
	return w
}

func callOf(name string, given arguments) chat.ToolCall {
	encoded, _ := json.Marshal(given)
	return chat.ToolCall{ID: fmt.Sprint(name, len(encoded)), Name: name, Arguments: string(encoded)}
}

func build(name, code string) chat.ToolCall {
	return callOf(toolset.ExecuteCode, arguments{"name": name, "code": code})
}

func tweak(name string, values arguments) chat.ToolCall {
	return callOf(toolset.Revise, arguments{"name": name, "values": values})
}

func edit(name, old, replacement string) chat.ToolCall {
	return callOf(toolset.Revise, arguments{"name": name, "edits": []arguments{{"old": old, "new": replacement}}})
}

// turn returns the turn's id.
func (w *workshop) turn(calls ...chat.ToolCall) (id string) {
	w.Helper()
	_ = w.agent.Do(w.Context(), "turn", calls, func(event agent.Event) {
		if update, ok := event.(tool.Update); ok && update.Result != nil && update.Result.Status != tool.OK {
			w.Fatal(update.Result.Text)
		}
		if ended, ok := event.(agent.Ended); ok {
			id = ended.ID
		}
	})
	return id
}

// revert returns the id of the revert's own turn.
func (w *workshop) revert(turn string, want tool.Status, says ...string) (id string) {
	w.Helper()
	var result tool.Result
	err := session.New(w.agent).Revert(w.Context(), session.WhichTurn{ID: turn}, func(event agent.Event) {
		if update, ok := event.(tool.Update); ok && update.Result != nil {
			result = *update.Result
		}
		if ended, ok := event.(agent.Ended); ok {
			id = ended.ID
			if want == tool.OK && result.Status == tool.OK {
				Equal(w, ended.Changes.Steps, 1)
			}
		}
	})
	if result.Status != want {
		w.Fatalf("the revert ended as %q (%v): %s", result.Status, err, result.Text)
	}
	Contains(w, result.Text, says...)
	return id
}

func (w *workshop) pointAt(x, y float64) {
	w.b.User(w, "Point", fmt.Sprintf("C.scene.cursor.location = (%g, %g, 0.1)", x, y))
}

// replay runs the conversation's export in an empty scene.
func (w *workshop) replay() {
	w.Helper()
	_, err := w.agent.Follow(w.b.Link.Status().State)
	Must(w, err)
	conversation, err := w.agent.Conversation().WithAllEntries()
	Must(w, err)
	tools := w.agent.Runner.Tools
	turns, err := script.Parse(script.Write(script.FromConversation(conversation, tools), tools), tools)
	Must(w, err)
	w.b.Reset(w)
	for _, turn := range turns {
		w.turn(turn.Calls...)
	}
}

func TestRevertingAStampKeepsTheLaterTweakAndHandEdits(t *testing.T) {
	b := Headless(t)
	w := newWorkshop(t, b)
	w.turn(build("flange", flange))
	w.pointAt(5, -0.8)
	stamping := w.turn(edit("flange", "(5, 0, 0)))\n", "(5, 0, 0)))\n"+stamp))
	w.pointAt(5, 0.8)
	w.turn(tweak("flange", arguments{"BOLTS": 16}))
	stamped := b.Eval(t, flangeShape)
	b.Expect(t, `{v.co.y < -0.7 for v in D.objects["Flange"].data.vertices if 0.07 < v.co.z < 0.09}`, "{True}")
	b.User(t, "Hide", `D.objects["Flange"].hide_render = True`)
	file := filepath.Join(t.TempDir(), "flange.blend")
	b.Script(t, fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q)", file))
	b.Script(t, fmt.Sprintf("bpy.ops.wm.open_mainfile(filepath=%q)", file))

	reverting := w.revert(stamping, tool.OK, `Rebuilt "flange"`, "Receipt:")
	plain := b.Eval(t, flangeShape)
	b.Expect(t, `D.objects["Flange"].hide_render, len(D.meshes)`, "(True, 2)")
	Equal(t, b.Link.Status().Reverted[stamping], true)

	// The stamp comes back where it was, although the user has pointed elsewhere since.
	w.pointAt(4.2, 0)
	w.turn(edit("flange", "BOLTS = 16", "BOLTS = 16  # 3..24"))
	w.revert(reverting, tool.OK, "Rebuilt")
	b.Expect(t, flangeShape, stamped)
	Equal(t, b.Link.Status().Reverted[stamping], false)
	_, err := session.New(w.agent).Undo(t.Context(), session.UndoOptions{})
	Must(t, err)
	b.Expect(t, flangeShape, plain)

	Must(t, b.Link.Settle(t.Context()))
	w.replay()
	b.Expect(t, flangeShape, plain)
	b.Reset(t)
	w.turn(build("flange", strings.Replace(flange, "= 4", "= 16", 1)))
	b.Expect(t, flangeShape, plain)
}

const (
	post     = "X = 1\nY = 1\npost = kit.add('cube', 'Post', (X, Y, 0))\n"
	postSpot = "D.objects['Post'].location[:2]"
)

func TestRevertingATweakConflictsOnlyOnItsOwnLineOrWithAHandEdit(t *testing.T) {
	w := newWorkshop(t, Headless(t))
	w.turn(build("post", post))
	first := w.turn(tweak("post", arguments{"X": 2}))
	second := w.turn(tweak("post", arguments{"Y": 3}))
	w.turn(tweak("post", arguments{"Y": 4}))
	w.revert(first, tool.OK)
	w.b.Expect(t, postSpot, "(1.0, 4.0)")

	w.revert(second, tool.Failed, "Recipe \"post\": the line `Y = 4` was changed since", "--force")
	Contains(t, strings.Join(w.asked, ""), "overwrite later work")
	w.b.Expect(t, postSpot, "(1.0, 4.0)")
	w.agent.Runner.Force = true
	w.revert(second, tool.OK)
	w.b.Expect(t, postSpot, "(1.0, 1.0)")
	w.agent.Runner.Force = false

	third := w.turn(tweak("post", arguments{"X": 5}))
	w.turn(tweak("post", arguments{"Y": 6}))
	w.b.User(t, "Move", "D.objects['Post'].location.x = 9")
	w.revert(third, tool.Failed, `Object "Post": location`)
	w.replay()
	w.b.Expect(t, postSpot, "(5.0, 6.0)")
}

func TestRevertingATurnThatRevisedTwoRecipesAndDidMore(t *testing.T) {
	w := newWorkshop(t, Headless(t))
	w.turn(build("post", post))
	w.turn(build("pole", strings.ReplaceAll(post, "Post", "Pole")))
	busy := w.turn(
		build("", "D.materials.new('Paint').use_fake_user = True"),
		edit("post", "0))\n", "0))\nkit.add('cube', 'Cap').data.materials.append(D.materials['Paint'])\n"),
		tweak("pole", arguments{"X": 2}),
		build("", "D.objects['Cap'].location.z = D.objects['Cube'].location.z = 3"),
		tweak("post", arguments{"X": 7}),
	)
	w.turn(tweak("post", arguments{"Y": 5}))
	const all = "names(), 'Paint' in D.materials, [D.objects[n].location[:] for n in ('Post', 'Pole', 'Cube')]"
	const want = "('Camera Cube Light Pole Post', False, [(1.0, 5.0, 0.0), (1.0, 1.0, 0.0), (0.0, 0.0, 0.0)])"
	before := w.b.Eval(t, all)
	reverting := w.revert(busy, tool.OK, `Rebuilt "post" and "pole"`)
	w.b.Expect(t, all, want)
	w.turn(edit("post", "Y = 5", "Y = 5  # 1..9"))
	again := w.revert(reverting, tool.OK)
	w.b.Expect(t, all, before)
	w.revert(again, tool.OK)
	w.replay()
	w.b.Expect(t, all, want)
}

func TestAMergedScriptThatFailsOrWasNeverAllowedChangesNothing(t *testing.T) {
	w := newWorkshop(t, Headless(t))
	w.turn(build("post", post))
	adding := w.turn(edit("post", "Y = 1\n", "Y = 1\nZ = 2\n"))
	using := w.turn(edit("post", "Y, 0)", "Y, Z)"))
	scene := w.b.Scene(t)
	w.revert(adding, tool.Failed, "NameError", `"post" does not run without its change`)
	Equal(t, w.b.Scene(t), scene)
	w.turn(tweak("post", arguments{"Z": 3})) // of the recipe, not of what has just failed

	strangers := filepath.Join(t.TempDir(), "ran")
	line := fmt.Sprintf("open(%q, 'w').close()\n", strangers)
	w.b.User(t, "Edit", fmt.Sprintf("D.texts['post'].from_string(%q + D.texts['post'].as_string())", line))
	w.revert(using, tool.Declined, "has not run before")
	Contains(t, w.asked[0], line)

	// Nor may a revert bring back a line that was taken out before it ever ran.
	w.agent.Runner.SetPolicy(tool.AskNothing)
	cleaning := w.turn(edit("post", line, ""))
	w.agent.Runner.SetPolicy(tool.AskOutsideUndo)
	w.turn(tweak("post", arguments{"X": 2}))
	w.revert(cleaning, tool.Declined, "has not run before")
	if _, err := os.Stat(strangers); err == nil {
		t.Fatal("the stranger's line has run")
	}
}

func TestEachLineOfARecipeKeepsTheMarksThatItWasWrittenWith(t *testing.T) {
	w := newWorkshop(t, Headless(t))
	const knob = "kit.add('cube', 'Knob',\n    kit.marks()[0].point, 0.1)\n"
	const spots = "[round(D.objects[n].location.x) for n in ('Knob', 'Dial')]"
	w.turn(build("post", post))
	w.pointAt(3, 0)
	w.turn(edit("post", "0))\n", "0))\n"+knob))
	w.pointAt(4, 0)
	dial := edit("post", "0.1)\n", "0.2)\nkit.add('cube', 'Dial', kit.marks()[0].point)\n")
	adding := w.turn(dial)
	w.b.Expect(t, spots, "[3, 4]")
	w.pointAt(5, 0)
	w.turn(tweak("post", arguments{"X": 2}))
	w.b.Expect(t, spots, "[3, 4]")
	w.revert(adding, tool.OK)
	w.pointAt(6, 0)
	w.turn(dial)
	w.b.Expect(t, spots, "[3, 6]")
}
