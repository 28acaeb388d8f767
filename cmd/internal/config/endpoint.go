package config

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"strings"

	"burin/agent"
	"burin/agent/provider"
)

// Endpoint works out which model to use. Without one it returns agent.ErrNoModel.
func (c *Config) Endpoint() (provider.Endpoint, error) {
	endpoint, err := c.service()
	if err != nil {
		return endpoint, err
	}
	if endpoint.Model == "" {
		return endpoint, fmt.Errorf(
			"no model is named for %s: set BURIN_MODEL, or choose one with /model",
			Display(endpoint.BaseURL),
		)
	}
	return endpoint, nil
}

func (c *Config) service() (endpoint provider.Endpoint, err error) {
	base, named, model := c.Values["base_url"], c.Values["provider"], c.Values["model"]
	// A stronger source's choice of service sets aside what weaker ones say of theirs.
	if base.rank > named.rank {
		named = Value{}
	} else if named.rank > base.rank {
		base = Value{}
	}
	if model.rank == fromFile && c.fileProvider != "" && !strings.EqualFold(named.Text, c.fileProvider) {
		model = Value{}
	}
	p, found := provider.Named(named.Text)
	switch {
	case found:
	case base.Text != "":
		p = provider.ForURL(base.Text)
	default:
		if p, found = c.providerWithKey(); !found {
			return endpoint, agent.ErrNoModel
		}
	}
	endpoint = provider.Endpoint{
		Provider: p,
		BaseURL:  base.Text,
		Model:    model.Text,
		Effort:   strings.ToLower(c.Get("effort")),
	}
	keyName := keyNameForURL(base.Text)
	if base.Text == "" {
		endpoint.BaseURL, keyName = address(p), p.KeyVariable
		if model.rank <= fromFile {
			endpoint.Model = cmp.Or(os.Getenv(strings.ToUpper(p.Name)+"_MODEL"), model.Text)
		}
	} else if fromVariable("BURIN_API_KEY") != "" || !c.Keys.Has(keyName) {
		keyName = "BURIN_API_KEY"
	}
	if err := checkURL(endpoint.BaseURL); err != nil {
		return endpoint, fmt.Errorf("the base URL for %s is wrong: %w", p.Name, err)
	}
	endpoint.BaseURL = strings.TrimSuffix(strings.TrimRight(endpoint.BaseURL, "/"), "/chat/completions")
	endpoint.Model = cmp.Or(endpoint.Model, p.DefaultModel)
	endpoint.Facts = provider.Facts{
		ContextTokens: int(
			c.number("context_tokens"),
		),
		Input:  c.number("price_input"),
		Cached: c.number("price_cached"),
		Output: c.number("price_output"),
	}
	endpoint.Key, endpoint.KeySource, err = c.Keys.Get(keyName)
	if err == nil && endpoint.Key == "" && base.Text == "" && !p.Local {
		err = fmt.Errorf("%s needs a key: set %s, or run `burin login`", p.Name, p.KeyVariable)
	}
	return endpoint, err
}

// address lets a variable such as DEEPSEEK_API_URL move a provider, key and all.
func address(p provider.Provider) string {
	return cmp.Or(os.Getenv(strings.ToUpper(p.Name)+"_API_URL"), p.BaseURL)
}

func (c *Config) providerWithKey() (provider.Provider, bool) {
	for _, has := range []func(string) bool{func(name string) bool { return fromVariable(name) != "" }, c.Keys.Has} {
		for _, p := range provider.Providers {
			if !p.Local && has(p.KeyVariable) {
				return p, true
			}
		}
	}
	return provider.Provider{}, false
}

// keyNameForURL ties a stored key to the one server that it was given for.
func keyNameForURL(base string) string {
	parsed, _ := url.Parse(base) // checked when loaded
	return parsed.Scheme + "://" + parsed.Host
}

// Display returns a URL without the password or query that it may hold.
func Display(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return "(not a URL)"
	}
	parsed.User, parsed.RawQuery = nil, ""
	return parsed.String()
}
