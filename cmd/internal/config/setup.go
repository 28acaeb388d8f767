package config

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"burin/agent/provider"
)

// Dialogs asks the user, in the chat or on the command line.
type Dialogs interface {
	Pick(title string, choices []string) (int, error)
	Input(title string, secret bool) (string, error)
	Say(text string)
}

// Login sets up a provider, checks it by listing its models, and saves the choice. Without a name, it asks.
func (c *Config) Login(ctx context.Context, ask Dialogs, name string) (*provider.Client, error) {
	p, err := pickProvider(ctx, ask, name)
	if err != nil {
		return nil, err
	}
	values := map[string]string{"provider": p.Name, "base_url": "", "model": ""}
	endpoint, keyName := provider.Endpoint{Provider: p, BaseURL: address(p)}, p.KeyVariable
	if p.Name == provider.Custom.Name {
		if endpoint.BaseURL, err = ask.Input("Base URL, such as https://example.com/v1", false); err != nil {
			return nil, err
		}
		if err := checkURL(endpoint.BaseURL); err != nil {
			return nil, fmt.Errorf("the base URL is wrong: %w", err)
		}
		values["base_url"], keyName = endpoint.BaseURL, keyNameForURL(endpoint.BaseURL)
	}
	typed := ""
	if !p.Local {
		if typed, err = ask.Input("Key for "+p.Name+" (Enter keeps the present one)", true); err != nil {
			return nil, err
		}
	}
	if endpoint.Key, endpoint.KeySource = strings.Trim(typed, "\"' "), "the key"; endpoint.Key == "" {
		if endpoint.Key, _, err = c.Keys.Get(keyName); err != nil {
			return nil, err
		}
	}
	models, err := provider.New(endpoint).Models(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(models, p.DefaultModel) {
		if values["model"], err = pickModel(ask, models); err != nil {
			return nil, err
		}
	}
	if err := c.storeKey(ask, keyName, typed); err != nil {
		return nil, err
	}
	return c.choose(ask, values, true)
}

func pickProvider(ctx context.Context, ask Dialogs, name string) (provider.Provider, error) {
	if name != "" {
		p, _ := provider.Named(name)
		return p, checkProvider(name)
	}
	var candidates []provider.Provider
	for _, p := range provider.Providers {
		p.BaseURL = address(p)
		candidates = append(candidates, p)
	}
	offered := provider.FindLocal(ctx, candidates)
	var labels []string
	for _, p := range offered {
		labels = append(labels, p.Name+" (running on this machine)")
	}
	for _, p := range candidates {
		if !p.Local {
			offered, labels = append(offered, p), append(labels, p.Name)
		}
	}
	at, err := ask.Pick("Which provider?", append(labels, "another base URL"))
	return append(offered, provider.Custom)[at], err
}

func pickModel(ask Dialogs, models []string) (string, error) {
	if len(models) == 0 {
		return ask.Input("The model's name", false)
	}
	at, err := ask.Pick("Which model?", models)
	return models[at], err
}

// serviceKeys names the keys that `burin login SERVICE` stores.
var serviceKeys = map[string][]string{
	"sketchfab": {"SKETCHFAB_API_KEY"}, "rodin": {"HYPER3D_API_KEY"}, "fal": {"FAL_KEY"},
	"tencent": {"TENCENTCLOUD_SECRET_ID", "TENCENTCLOUD_SECRET_KEY"},
}

// LoginService stores an asset service's keys. It reports false for a name that is not one.
func (c *Config) LoginService(ask Dialogs, name string) (bool, error) {
	variables := serviceKeys[strings.ToLower(name)]
	for _, variable := range variables {
		key, err := ask.Input(variable, true)
		if err == nil {
			err = c.storeKey(ask, variable, key)
		}
		if err != nil {
			return true, err
		}
	}
	return variables != nil, nil
}

func (c *Config) storeKey(ask Dialogs, name, key string) error {
	if key == "" {
		return nil
	}
	where, err := c.Keys.Store(name, strings.Trim(key, "\"' "))
	if err == nil {
		ask.Say("The key is in " + where + ".")
	}
	return err
}

// SwitchModel takes the named model, or asks for one from the provider's live list.
func (c *Config) SwitchModel(ctx context.Context, ask Dialogs, name string) (*provider.Client, error) {
	endpoint, err := c.service()
	if err == nil && name == "" {
		var models []string
		if models, err = provider.New(endpoint).Models(ctx); err == nil {
			name, err = pickModel(ask, models)
		}
	}
	if err != nil {
		return nil, err
	}
	return c.choose(ask, map[string]string{"model": name}, endpoint.Provider.Name == strings.ToLower(c.fileProvider))
}

// SetEffort takes the named level, or asks for one. It lasts until Burin quits.
func (c *Config) SetEffort(ask Dialogs, level string) (*provider.Client, error) {
	if levels := []string{"default", "none", "low", "medium", "high", "max"}; level == "" {
		at, err := ask.Pick("How hard should the model reason?", levels)
		if err != nil {
			return nil, err
		}
		level = levels[at]
	}
	return c.choose(ask, map[string]string{"effort": strings.TrimPrefix(level, "default")}, false)
}

func (c *Config) choose(ask Dialogs, values map[string]string, lasting bool) (*provider.Client, error) {
	for name, text := range values {
		delete(c.Values, name)
		if text != "" {
			c.Values[name] = Value{text, "your choice", fromFlag}
		}
	}
	endpoint, err := c.Endpoint()
	if err == nil && lasting {
		c.fileProvider, err = endpoint.Provider.Name, c.save(values)
	}
	if err != nil {
		return nil, err
	}
	ask.Say(
		strings.TrimSuffix(
			fmt.Sprintf("Using %s at %s, effort %s", endpoint.Model, Display(endpoint.BaseURL), endpoint.Effort),
			", effort ",
		) + ".",
	)
	return provider.New(endpoint), nil
}
