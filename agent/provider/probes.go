package provider

import (
	"cmp"
	"context"
	"net/url"
	"slices"
)

// probe asks a service about the model. final is false if asking again later may tell more.
type probe func(ctx context.Context, c *Client) (facts Facts, final bool)

func probeModelList(ctx context.Context, c *Client) (facts Facts, final bool) {
	listed, _ := c.list(ctx)
	for _, model := range listed {
		if model.ID == c.Model {
			perMillion := func(name string) float64 {
				if price, known := number(model.Pricing[name]); known {
					return price * 1e6
				}
				return 0
			}
			isFree := func(name string) bool {
				price, known := number(model.Pricing[name])
				return known && price == 0
			}
			input := model.Architecture.Input
			facts = Facts{
				ContextTokens: cmp.Or(model.ContextLength, model.MaxModelLen),
				TextOnly:      input != nil && !slices.Contains(input, "image"),
				Sees:          slices.Contains(input, "image"),
				Free:          isFree("prompt") && isFree("completion"),
				Input:         perMillion("prompt"),
				Cached:        perMillion("input_cache_read"),
				Output:        perMillion("completion"),
			}
		}
	}
	return facts, true
}

// probeOllama is never final: the context is only known while the model is loaded, and changes with a restart.
func probeOllama(ctx context.Context, c *Client) (facts Facts, final bool) {
	var running struct {
		Models []struct {
			Name          string
			ContextLength int `json:"context_length"`
		}
	}
	_ = c.fetch(ctx, "../api/ps", nil, &running)
	for _, model := range running.Models {
		if model.Name == c.Model || model.Name == c.Model+":latest" {
			facts.ContextTokens = model.ContextLength
			return facts, false
		}
	}
	var shown struct{ Capabilities []string }
	_ = c.fetch(ctx, "../api/show", fields{"model": c.Model}, &shown)
	sees := slices.Contains(shown.Capabilities, "vision")
	return Facts{TextOnly: shown.Capabilities != nil && !sees, Sees: sees}, false
}

func probeLlamaCpp(ctx context.Context, c *Client) (Facts, bool) {
	var props struct {
		Settings struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Modalities vision
	}
	if c.fetch(ctx, "../props", nil, &props) == nil && props.Settings.Context == 0 {
		// In router mode the server itself has no model, and answers for the one that is named.
		props.Modalities = vision{}
		_ = c.fetch(ctx, "../props?autoload=false&model="+url.QueryEscape(c.Model), nil, &props)
	}
	facts := props.Modalities.facts()
	facts.ContextTokens = props.Settings.Context
	return facts, false
}

// vision is a server's word on whether a model sees. Saying nothing is not a no.
type vision struct{ Vision any }

func (v vision) facts() Facts {
	sees, said := v.Vision.(bool)
	return Facts{TextOnly: said && !sees, Sees: sees}
}

func probeLMStudio(ctx context.Context, c *Client) (facts Facts, final bool) {
	var list struct {
		Models []struct {
			Key          string
			Capabilities vision
			Loaded       []struct {
				Config struct {
					ContextLength int `json:"context_length"`
				}
			} `json:"loaded_instances"`
		}
	}
	_ = c.fetch(ctx, "../api/v1/models", nil, &list)
	for _, model := range list.Models {
		if model.Key == c.Model {
			facts = model.Capabilities.facts()
			for _, instance := range model.Loaded {
				facts.ContextTokens = instance.Config.ContextLength
			}
		}
	}
	return facts, false
}
