package provider

import (
	"cmp"
	"context"
	"slices"
	"strconv"
)

// probe asks a service about the model. final is false if asking again later may tell more.
type probe func(ctx context.Context, c *Client) (facts Facts, final bool)

func probeModelList(ctx context.Context, c *Client) (facts Facts, final bool) {
	listed, _ := c.list(ctx)
	for _, model := range listed {
		if model.ID == c.Model {
			perMillion := func(name string) float64 {
				text, _ := model.Pricing[name].(string)
				price, _ := strconv.ParseFloat(text, 64)
				return max(price, 0) * 1e6
			}
			input := model.Architecture.Input
			facts = Facts{
				ContextTokens: cmp.Or(model.ContextLength, model.MaxModelLen),
				TextOnly:      input != nil && !slices.Contains(input, "image"),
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
	return Facts{TextOnly: shown.Capabilities != nil && !slices.Contains(shown.Capabilities, "vision")}, false
}

func probeLlamaCpp(ctx context.Context, c *Client) (Facts, bool) {
	var props struct {
		Settings struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Modalities struct{ Vision bool }
	}
	err := c.fetch(ctx, "../props", nil, &props)
	return Facts{ContextTokens: props.Settings.Context, TextOnly: err == nil && !props.Modalities.Vision}, false
}

func probeLMStudio(ctx context.Context, c *Client) (facts Facts, final bool) {
	var list struct {
		Models []struct {
			Key          string
			Capabilities struct{ Vision bool }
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
			facts.TextOnly = !model.Capabilities.Vision
			for _, instance := range model.Loaded {
				facts.ContextTokens = instance.Config.ContextLength
			}
		}
	}
	return facts, false
}
