package addon_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

func TestMain(m *testing.M) { os.Exit(Main(m)) }

const (
	addCube  = "bpy.ops.mesh.primitive_cube_add(location=(3, 0, 0)); C.object.name = 'Hull'"
	moveCube = "D.objects['Cube'].location.x += 2"
	factory  = "Camera Cube Light"
)

// turn is a running turn whose methods fail the test on a broken link.
type turn struct {
	*blenderlink.Turn
	t Failer
}

type contextTest interface {
	Failer
	Context() context.Context
}

func begin(t contextTest, link *blenderlink.Link, prompt string) turn {
	t.Helper()
	begun, err := link.Begin(t.Context(), prompt)
	Must(t, err)
	return turn{begun, t}
}

func (u turn) try(call blenderlink.Call) blenderlink.Outcome {
	u.t.Helper()
	outcome, err := u.Send(call)[0].Wait()
	Must(u.t, err)
	return outcome
}

func (u turn) expect(code string, status blenderlink.CallStatus) blenderlink.Outcome {
	u.t.Helper()
	outcome := u.try(blenderlink.Call{Code: code})
	if outcome.Status != status {
		u.t.Fatalf("%s\nended as %s, not %s: %+v %+v", code, outcome.Status, status, outcome.Error, outcome.Effect)
	}
	return outcome
}

func (u turn) run(code string) blenderlink.Outcome {
	u.t.Helper()
	return u.expect(code, blenderlink.OK)
}

func (u turn) end() *blenderlink.Receipt {
	u.t.Helper()
	receipt, err := u.End(func(*blenderlink.Receipt) []string { return []string{"a summary"} })
	Must(u.t, err)
	return receipt
}

func play(t contextTest, b *Blender, scripts ...string) *blenderlink.Receipt {
	t.Helper()
	u := begin(t, b.Link, "test")
	for _, code := range scripts {
		u.run(code)
	}
	return u.end()
}

// brief writes a receipt as "+Object Hull; ~Object Cube: location".
func brief(r *blenderlink.Receipt) string {
	if r == nil {
		return ""
	}
	var parts []string
	for i, entries := range [][]blenderlink.Entry{r.Added, r.Removed, r.Changed} {
		for _, entry := range entries {
			text := fmt.Sprintf("%c%s %s: %s", "+-~"[i], entry.Type, entry.Name, strings.Join(entry.What, ", "))
			parts = append(parts, strings.TrimSuffix(text, ": "))
		}
	}
	return strings.Join(parts, "; ")
}
