package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"burin/agent"
	"burin/agent/recipe"
	"burin/agent/tool"
)

// TweakRequest is what the user does next while tweaking. Without Values it ends the tweak.
type TweakRequest struct {
	// Values may be text as it was typed.
	Values map[string]any
	// PutBack ends it with the values that it began with.
	PutBack bool
}

// TweakResult is what became of a request.
type TweakResult struct {
	Tried map[string]any
	// Values are those that the scene now has.
	Values []recipe.Value
	// Problem says why the tried values were not built.
	Problem string
}

// Tweaker is the user's side of a tweak.
type Tweaker interface {
	// Next waits for the user, and skips requests that a later one has replaced.
	Next(ctx context.Context) (TweakRequest, error)
	Show(result TweakResult)
}

// Tweak rebuilds a recipe with each set of values that the user asks for, all as one turn without the model.
// If they ask for none, there is no turn.
func (s *Session) Tweak(ctx context.Context, original recipe.Recipe, user Tweaker, emit func(agent.Event)) error {
	first, err := user.Next(ctx)
	if err != nil || first.Values == nil {
		return err
	}
	return s.Live(ctx, "/tweak "+original.Name, emit, func(turn agent.LiveTurn) error {
		turn.MarkDirect()
		t := &tweak{session: s, turn: turn, name: original.Name, began: original.Values, now: original.Values}
		last, err := t.follow(user, first)
		if err == nil && last.PutBack {
			return t.putBack(ctx)
		}
		t.record()
		if err == nil && t.problem != "" { // Enter may have closed the list before it showed this
			emit(agent.Notice{Text: "The last change was not made. " + t.problem})
		}
		return err
	})
}

type tweak struct {
	session    *Session
	turn       agent.LiveTurn
	name       string
	began, now []recipe.Value
	// built is the latest rebuild that succeeded, and problem is set if a later one failed.
	built   *tool.Result
	problem string
}

// follow serves requests, and returns the one that ends the tweak.
func (t *tweak) follow(user Tweaker, request TweakRequest) (_ TweakRequest, err error) {
	for err == nil && request.Values != nil {
		if err := t.rebuild(request.Values); err != nil {
			return request, err
		}
		user.Show(TweakResult{Tried: request.Values, Values: t.now, Problem: t.problem})
		request, err = user.Next(t.turn.Context())
	}
	return request, err
}

// rebuild returns an error only if the turn cannot go on.
func (t *tweak) rebuild(values map[string]any) error {
	result := t.turn.Try(reviseCall(arguments{"name": t.name, "values": values}))
	if result.Status != tool.OK {
		t.problem = cmp.Or(result.Cause, result.ForPerson().Text)
		if result.Line > 0 {
			t.problem = fmt.Sprintf("Line %d: %s", result.Line, t.problem)
		}
		return cmp.Or(context.Cause(t.turn.Context()), result.Err)
	}
	t.problem = ""
	if t.built == nil || !result.Receipt.Empty() {
		t.built = &result
	}
	// Also after a stop, since the history must hold the values that the scene has.
	current, err := t.session.Recipe(context.WithoutCancel(t.turn.Context()), t.name)
	if err == nil {
		t.now = current.Values
	}
	return err
}

// record puts in the history the one call that would have done the same.
func (t *tweak) record() {
	changed := differing(t.now, t.began)
	if t.built == nil || len(changed) == 0 {
		return
	}
	var settings []string
	for _, value := range t.now {
		if _, differs := changed[value.Name]; differs {
			settings = append(settings, value.Name+" = "+recipe.Text(value.Value))
		}
	}
	result := *t.built
	result.Text, result.ReceiptLines, result.Report = strings.Join(settings, "\n"), 0, nil
	t.turn.Record(reviseCall(arguments{"name": t.name, "values": changed}), result)
}

// putBack undoes the turn. If the user has worked in Blender meanwhile, it rebuilds instead, which keeps that work.
func (t *tweak) putBack(ctx context.Context) error {
	if t.built == nil {
		return nil
	}
	undone, err := t.session.undoLive(ctx, t.turn)
	if earlier := differing(t.began, t.now); err == nil && !undone && len(earlier) > 0 {
		err = t.rebuild(earlier)
		if err == nil && t.problem != "" {
			err = errors.New("the values could not be put back. " + t.problem)
		}
	}
	t.record() // a redo brings an undone turn back
	return err
}

// differing returns those of values that are different in others.
func differing(values, others []recipe.Value) map[string]any {
	otherByName := map[string]any{}
	for _, other := range others {
		otherByName[other.Name] = other.Value
	}
	different := map[string]any{}
	for _, value := range values {
		if other, known := otherByName[value.Name]; known && !reflect.DeepEqual(other, value.Value) {
			different[value.Name] = value.Value
		}
	}
	return different
}
