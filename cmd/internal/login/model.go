package login

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"burin/agent/provider"
	"burin/cmd/internal/config"
)

// SwitchModel takes the named model, or asks for one from the provider's live list.
// The choice is saved only if the provider is the saved one too.
func (w Wizard) SwitchModel(ctx context.Context, name string) (*provider.Client, error) {
	endpoint, err := w.Settings.Service()
	if err != nil {
		return nil, err
	}
	if name == "" {
		models, err := provider.New(endpoint).Models(ctx)
		if err != nil {
			return nil, err
		}
		title := "Which model?"
		if endpoint.Model != "" {
			title = "Which model, in place of " + endpoint.Model + "?"
		}
		if name, err = w.pickModel(title, models); err != nil {
			return nil, err
		}
	}
	values := map[string]string{"model": name}
	if w.Settings.IsSavedProvider(endpoint.Provider.Name) {
		return w.announce(w.Settings.ChooseAndSave(values))
	}
	return w.announce(w.Settings.Choose(values))
}

// SetEffort takes the named level, or asks for one. It lasts until Burin quits.
func (w Wizard) SetEffort(level string) (*provider.Client, error) {
	endpoint, err := w.Settings.Endpoint()
	if err != nil {
		return nil, err
	}
	levels, known := provider.New(endpoint).Efforts()
	levels = append([]string{"default"}, levels...)
	level = strings.ToLower(level)
	switch {
	case len(levels) == 1 && level != "default":
		return nil, fmt.Errorf("%s has no effort levels: choose another model with /model", endpoint.Model)
	case level == "":
		picked, err := w.Ask.Pick("How hard should the model reason?", levels)
		if err != nil {
			return nil, err
		}
		level = levels[picked]
	case known && !slices.Contains(levels, level):
		const format = "%s has no effort level %q: choose one of %s"
		return nil, fmt.Errorf(format, endpoint.Model, level, strings.Join(levels, ", "))
	}
	if level == "default" {
		level = ""
	}
	return w.announce(w.Settings.Choose(map[string]string{"effort": level}))
}

func (w Wizard) pickModel(title string, models []string) (string, error) {
	if len(models) == 0 {
		return w.Ask.Input("The model's name", false)
	}
	picked, err := w.Ask.Pick(title, models)
	return models[picked], err
}

// announce takes the result of a choice, says which model is now in use, and returns a client for it.
func (w Wizard) announce(endpoint provider.Endpoint, err error) (*provider.Client, error) {
	if err != nil {
		return nil, err
	}
	text := fmt.Sprintf("Using %s at %s", endpoint.Model, config.Display(endpoint.BaseURL))
	if endpoint.Effort != "" {
		text += ", effort " + endpoint.Effort
	}
	w.Ask.Say(text + ".")
	return provider.New(endpoint), nil
}
