// Package login is the wizard that sets up models and asset services, in the chat and on the command line.
package login

import (
	"context"
	"fmt"
	"slices"

	"burin/agent/provider"
	"burin/agent/session"
	"burin/cmd/internal/config"
)

// Wizard asks the user, and keeps the answers in the settings.
type Wizard struct {
	Settings *config.Config
	Ask      session.Dialogs
}

// SetUpProvider asks for a provider's key, checks it by listing the models, and saves the choice.
// Without a name, it first asks which provider.
func (w Wizard) SetUpProvider(ctx context.Context, name string) (*provider.Client, error) {
	chosen, err := w.pickProvider(ctx, name)
	if err != nil {
		return nil, err
	}
	values := map[string]string{"provider": chosen.Name, "base_url": "", "model": ""}
	endpoint := provider.Endpoint{Provider: chosen, BaseURL: config.ProviderURL(chosen), KeySource: "the key"}
	keyName, shownName := chosen.KeyVariable, chosen.Name
	if chosen.Name == provider.Custom.Name {
		if endpoint.BaseURL, err = w.askForBaseURL(); err != nil {
			return nil, err
		}
		values["base_url"] = endpoint.BaseURL
		keyName, shownName = config.KeyNameForURL(endpoint.BaseURL), config.Display(endpoint.BaseURL)
	}
	newKey := ""
	if !chosen.Local {
		if newKey, err = w.askForKey("Key for " + shownName + " (Enter keeps the present one)"); err != nil {
			return nil, err
		}
	}
	endpoint.Key = newKey
	if newKey == "" {
		if endpoint.Key, _, err = w.Settings.Keys.Get(keyName); err != nil {
			return nil, err
		}
	}
	models, err := provider.New(endpoint).Models(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(models, chosen.DefaultModel) {
		if values["model"], err = w.pickModel("Which model?", models); err != nil {
			return nil, err
		}
	}
	if err := w.storeKey(keyName, newKey); err != nil {
		return nil, err
	}
	return w.announce(w.Settings.ChooseAndSave(values))
}

// pickProvider lists the servers that run on this machine first.
func (w Wizard) pickProvider(ctx context.Context, name string) (provider.Provider, error) {
	if name != "" {
		named, _ := provider.Named(name)
		return named, config.CheckProvider(name)
	}
	var candidates []provider.Provider
	for _, p := range provider.Providers {
		p.BaseURL = config.ProviderURL(p)
		candidates = append(candidates, p)
	}
	offered := provider.FindLocal(ctx, candidates)
	var labels []string
	for _, p := range offered {
		labels = append(labels, p.Name+" (running on this machine)")
	}
	for _, p := range candidates {
		if !p.Local {
			offered = append(offered, p)
			labels = append(labels, p.Name)
		}
	}
	offered = append(offered, provider.Custom)
	labels = append(labels, "another base URL")
	picked, err := w.Ask.Pick("Which provider?", labels)
	return offered[picked], err
}

func (w Wizard) askForBaseURL() (string, error) {
	baseURL, err := w.Ask.Input("Base URL, such as https://example.com/v1", false)
	if err != nil {
		return "", err
	}
	if err := config.CheckURL(baseURL); err != nil {
		return "", fmt.Errorf("the base URL is wrong: %w", err)
	}
	return baseURL, nil
}
