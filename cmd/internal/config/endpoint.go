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
	endpoint, err := c.Service()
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

// Service works out which server to use, and with which key. Unlike Endpoint, it may leave the model unnamed.
func (c *Config) Service() (endpoint provider.Endpoint, err error) {
	base, named, model := c.Values["base_url"], c.Values["provider"], c.Values["model"]
	// A base URL and a provider both name a server, so only the one from the stronger source counts.
	if base.rank > named.rank {
		named = Value{}
	} else if named.rank > base.rank {
		base = Value{}
	}
	// The model in the file belongs to the provider in the file.
	if model.rank == fromFile && c.fileProvider != "" && !strings.EqualFold(named.Text, c.fileProvider) {
		model = Value{}
	}
	p, err := c.findProvider(named.Text, base.Text)
	if err != nil {
		return endpoint, err
	}
	endpoint = provider.Endpoint{
		Provider: p,
		BaseURL:  base.Text,
		Model:    model.Text,
		Effort:   strings.ToLower(c.Get("effort")),
	}
	keyName := KeyNameForURL(base.Text)
	if base.Text == "" {
		endpoint.BaseURL, keyName = ProviderURL(p), p.KeyVariable
		if model.rank <= fromFile {
			endpoint.Model = cmp.Or(os.Getenv(strings.ToUpper(p.Name)+"_MODEL"), model.Text)
		}
	} else if fromVariable("BURIN_API_KEY") != "" || !c.Keys.Has(keyName) {
		keyName = "BURIN_API_KEY"
	}
	if err := CheckURL(endpoint.BaseURL); err != nil {
		return endpoint, fmt.Errorf("the base URL for %s is wrong: %w", p.Name, err)
	}
	endpoint.BaseURL = strings.TrimSuffix(strings.TrimRight(endpoint.BaseURL, "/"), "/chat/completions")
	endpoint.Model = cmp.Or(endpoint.Model, p.DefaultModel)
	endpoint.Facts = provider.Facts{
		ContextTokens: int(c.number("context_tokens")),
		Input:         c.number("price_input"),
		Cached:        c.number("price_cached"),
		CacheWrite:    c.number("price_cache_write"),
		Output:        c.number("price_output"),
	}
	hasPrices := c.Get("price_input") != "" && c.Get("price_output") != ""
	endpoint.Facts.Free = hasPrices && endpoint.Facts.Input == 0 && endpoint.Facts.Output == 0
	endpoint.Key, endpoint.KeySource, err = c.Keys.Get(keyName)
	if err == nil && endpoint.Key == "" && base.Text == "" && !p.Local {
		err = fmt.Errorf("%s needs a key: set %s, or run `burin login`", p.Name, p.KeyVariable)
	}
	return endpoint, err
}

// ProviderURL returns a provider's base URL, which a variable such as DEEPSEEK_API_URL may replace.
func ProviderURL(p provider.Provider) string {
	return cmp.Or(os.Getenv(strings.ToUpper(p.Name)+"_API_URL"), p.BaseURL)
}

// findProvider goes by the name, then by the base URL, then by the keys in the environment, then by stored keys.
func (c *Config) findProvider(name, baseURL string) (provider.Provider, error) {
	if p, found := provider.Named(name); found {
		return p, nil
	}
	if baseURL != "" {
		return provider.ForURL(baseURL), nil
	}
	for _, p := range provider.Providers {
		if !p.Local && fromVariable(p.KeyVariable) != "" {
			return p, nil
		}
	}
	for _, p := range provider.Providers {
		if !p.Local && c.Keys.Has(p.KeyVariable) {
			return p, nil
		}
	}
	return provider.Provider{}, agent.ErrNoModel
}

// Choose overrides settings until Burin quits, and returns the endpoint that results. An empty value unsets one.
func (c *Config) Choose(values map[string]string) (provider.Endpoint, error) {
	for name, text := range values {
		delete(c.Values, name)
		if text != "" {
			c.Values[name] = Value{text, "your choice", fromFlag}
		}
	}
	return c.Endpoint()
}

// ChooseAndSave is Choose that also writes the values to the settings file.
func (c *Config) ChooseAndSave(values map[string]string) (provider.Endpoint, error) {
	endpoint, err := c.Choose(values)
	if err != nil {
		return endpoint, err
	}
	c.fileProvider = endpoint.Provider.Name
	return endpoint, c.save(values)
}

// IsSavedProvider reports whether the settings file names this provider.
func (c *Config) IsSavedProvider(name string) bool { return strings.EqualFold(name, c.fileProvider) }

// KeyNameForURL ties a stored key to the one server that it was given for.
func KeyNameForURL(base string) string {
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
