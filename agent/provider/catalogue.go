package provider

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"charm.land/catwalk/pkg/catwalk"
	"charm.land/catwalk/pkg/embedded"
)

// catalogue is Charm's list of models. It is part of the binary, and is parsed when first needed.
var catalogue = sync.OnceValue(embedded.GetAll)

var deepseekFlash = Facts{
	ContextTokens: 1_000_000, Input: 0.30, Cached: 0.006, Output: 1.20, Efforts: []string{"low", "high", "max"},
}

// newerFacts holds the models that the catalogue lacks or has old prices for. A row can go once it catches up.
var newerFacts = map[string]Facts{
	"deepseek/deepseek-flash":    deepseekFlash,
	"deepseek/deepseek-v4-flash": deepseekFlash,
	"deepseek/deepseek-v4-pro": {
		ContextTokens: 1_000_000, TextOnly: true, Input: 1.32, Output: 3.96, Efforts: deepseekFlash.Efforts,
	},
	"openai/gpt-6.1-sol": {ContextTokens: 1_050_000, Input: 2, Cached: 0.10, Output: 10, Efforts: lowToMax},
	"gemini/gemini-3.8-flash": {
		ContextTokens: 1_048_576, Input: 0.75, Cached: 0.075, Output: 3.75, Efforts: lowToHigh,
	},
	"anthropic/claude-sonnet-5-5": {
		ContextTokens: 1_000_000, Input: 2, Cached: 0.10, Output: 10, Efforts: lowToMax,
	},
	"openrouter/anthropic/claude-sonnet-5.5": {
		ContextTokens: 1_000_000, Input: 2, Cached: 0.10, Output: 10, Efforts: lowToMax,
	},
}

var dateSuffix = regexp.MustCompile(`-\d{4}-?\d\d-?\d\d$`)

// lookUp returns what is on record about a model. A custom endpoint is recognised by its address.
func lookUp(endpoint Endpoint) Facts {
	if endpoint.Provider.Local {
		return Facts{Free: strings.HasPrefix(host(endpoint.BaseURL), "localhost")}
	}
	if facts, found := newerFacts[endpoint.Provider.Name+"/"+endpoint.Model]; found {
		return facts
	}
	for _, service := range catalogue() {
		sameAddress := service.APIEndpoint != "" && service.APIEndpoint == endpoint.BaseURL
		if string(service.ID) != endpoint.Provider.Name && !sameAddress {
			continue
		}
		if model, found := findModel(service.Models, endpoint.Model); found {
			return factsOf(model)
		}
	}
	return Facts{}
}

// findModel also takes a name without its date. Another date will not do, since the price may differ.
func findModel(models []catwalk.Model, name string) (catwalk.Model, bool) {
	at := slices.IndexFunc(models, func(m catwalk.Model) bool { return m.ID == name })
	if at < 0 {
		at = slices.IndexFunc(
			models,
			func(m catwalk.Model) bool { return dateSuffix.ReplaceAllString(m.ID, "") == name },
		)
	}
	if at < 0 {
		return catwalk.Model{}, false
	}
	return models[at], true
}

func factsOf(model catwalk.Model) Facts {
	facts := Facts{
		ContextTokens: int(model.ContextWindow),
		TextOnly:      !model.SupportsImages,
		NoReasoning:   !model.CanReason,
		Efforts:       append([]string{}, model.ReasoningLevels...),
		Input:         model.CostPer1MIn,
		Output:        model.CostPer1MOut,
	}
	// The rows disagree on which of the two fields is the price of reading the cache. It is the one below the input's.
	for _, price := range []float64{model.CostPer1MInCached, model.CostPer1MOutCached} {
		if price > 0 && price < facts.Input {
			facts.Cached = price
		}
	}
	return facts
}

// consultCatalogue must come before any other news of the model, so that what the service says wins.
func (c *Client) consultCatalogue() {
	c.catalogued.Do(func() { c.learn(lookUp(c.Endpoint)) })
}
