package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"burin/agent/recipe"
	"burin/agent/session"
	"burin/tui/dialog"
)

func (m *model) tweak(name string) tea.Cmd {
	return m.startTurn(func(t *task) error {
		chosen, err := t.chooseRecipe(name)
		if err != nil {
			return err
		}
		if len(chosen.Values) == 0 {
			return fmt.Errorf(
				"%s has no values: give it top-level constants such as `COUNT = 12  # 3..24`",
				chosen.Name,
			)
		}
		list := dialog.NewTweak(chosen)
		return t.session.Tweak(t.ctx, chosen, tweaker{t.openLive(list), list}, t.emit)
	})
}

func (t *task) chooseRecipe(name string) (recipe.Recipe, error) {
	if name != "" {
		return t.session.Recipe(t.ctx, name)
	}
	all, err := t.session.Recipes(t.ctx)
	if err != nil {
		return recipe.Recipe{}, err
	}
	all = slices.DeleteFunc(all, func(r recipe.Recipe) bool { return len(r.Values) == 0 })
	switch len(all) {
	case 0:
		return recipe.Recipe{}, errors.New(
			"this file has no recipe with values yet: ask for something to be built as one",
		)
	case 1:
		return all[0], nil
	}
	names := make([]string, len(all))
	for i, r := range all {
		names[i] = r.Name
	}
	at, err := t.Pick("Tweak which recipe?", names)
	return all[at], err
}

// tweaker implements session.Tweaker with a live dialog.
type tweaker struct {
	live *liveDialog
	list *dialog.Tweak
}

func (t tweaker) Next(ctx context.Context) (request session.TweakRequest, err error) {
	result, err := t.live.next(ctx)
	if change, changed := result.(dialog.Changed); changed {
		request.Values = change.Values
	}
	_, request.PutBack = result.(dialog.Cancelled)
	return request, err
}

func (t tweaker) Show(result session.TweakResult) {
	t.live.mailbox.post(tweakTried{t.list, result})
}
