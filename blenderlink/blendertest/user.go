package blendertest

import (
	"context"
	"fmt"

	"burin/blenderlink"
)

// Script runs Python as another script would: outside any turn, pushing no step.
func (b *Blender) Script(t Failer, code string) {
	t.Helper()
	b.call(t, "user.run", code)
}

// User runs Python and pushes a step with this name, as an action in the interface does.
func (b *Blender) User(t Failer, step, code string) {
	t.Helper()
	b.Script(t, fmt.Sprintf("%s\nbpy.ops.ed.undo_push(message=%q)", code, step))
}

// Eval returns str() of a Python expression.
func (b *Blender) Eval(t Failer, expression string) string {
	t.Helper()
	return b.call(t, "user.evaluate", expression)
}

// Expect fails the test unless the Python expression prints as want.
func (b *Blender) Expect(t Failer, expression, want string) {
	t.Helper()
	got := b.Eval(t, expression)
	if got == want {
		return
	}
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	near := func(s string) string { return s[max(0, at-250):min(len(s), at+120)] }
	t.Fatalf("%s\n got: %s\nwant: %s", expression, near(got), near(want))
}

// Scene describes original and evaluated data as JSON, without the add-on's help.
func (b *Blender) Scene(t Failer) string {
	t.Helper()
	return b.Eval(t, "oracle()")
}

func (b *Blender) call(t Failer, function, source string) (result string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 3*Patience)
	defer cancel()
	call := blenderlink.Call{
		Function:  function,
		Arguments: map[string]string{"source": source},
		AtOnce:    true,
		OnlyReads: true, // or so it says: another script would not end a comparison either
		Seconds:   600,
	}
	if err := b.Link.Query(ctx, call, &result); err != nil {
		t.Fatalf("%.80q …\n%v", source, err)
	}
	return result
}
