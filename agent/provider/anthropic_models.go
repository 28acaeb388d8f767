package provider

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"

	"github.com/anthropics/anthropic-sdk-go/v2"
)

const (
	// Every model since Claude 4 can write the first number of tokens. The second is more than a reply needs.
	assumedClaudeOutput = 32_000
	maxClaudeOutput     = 64_000
)

// claudeModel is what a model accepts. Anything else gets a request refused.
type claudeModel struct {
	maxOutput int
	// A model thinks adaptively, or within a budget of tokens, or not at all.
	adaptive, budgeted bool
	// off is the type of thinking that stands for none. Some models always think.
	off string
}

// thinkingBudgets gives efforts a meaning on the models that take a number of tokens instead.
var thinkingBudgets = map[string]int{"": 4096, "low": 1024, "medium": 4096, "high": 16_000}

var budgetedClaude = regexp.MustCompile(`claude-(3-7|(haiku|sonnet|opus)-4(-[015])?(-\d{8})?$)`)

// guessClaudeModel serves until the service has described the model, which a gateway may never do.
func guessClaudeModel(name string) claudeModel {
	budgeted := budgetedClaude.MatchString(name)
	return claudeModel{maxOutput: assumedClaudeOutput, adaptive: !budgeted, budgeted: budgeted, off: "disabled"}
}

func describedClaudeModel(info anthropic.ModelInfo) claudeModel {
	types := info.Capabilities.Thinking.Types
	model := claudeModel{
		maxOutput: min(cmp.Or(int(info.MaxTokens), assumedClaudeOutput), maxClaudeOutput),
		adaptive:  types.Adaptive.Supported,
		budgeted:  types.Enabled.Supported && !types.Adaptive.Supported,
	}
	if types.Disabled.Supported || model.budgeted {
		model.off = "disabled"
	} else if types.BetweenTools.Supported {
		model.off = "between_tools"
	}
	return model
}

// efforts returns the model's levels, given those that the service lists for its effort field.
func (m claudeModel) efforts(listed anthropic.EffortCapability) []string {
	levels := []string{}
	if m.off != "" {
		levels = append(levels, "none")
	}
	if m.budgeted {
		return append(levels, lowToHigh...)
	}
	scale := []anthropic.CapabilitySupport{listed.Low, listed.Medium, listed.High, listed.Xhigh, listed.Max}
	for i, level := range scale {
		if level.Supported {
			levels = append(levels, lowToMax[i])
		}
	}
	return levels
}

// options returns the fields that say how long and how hard the model may think.
func (m claudeModel) options(effort string, inUnreasonedTurn bool) fields {
	options := fields{"max_tokens": m.maxOutput}
	switch {
	case effort == "none":
		options["thinking"] = fields{"type": m.off}
	case m.adaptive:
		// Without a display, newer models send only the signature.
		options["thinking"] = fields{"type": "adaptive", "display": "summarized"}
		if effort != "" {
			options["output_config"] = fields{"effort": effort}
		}
	case m.budgeted && !inUnreasonedTurn: // these models cannot start to think in the middle of a turn
		budget := min(cmp.Or(thinkingBudgets[effort], thinkingBudgets["high"]), m.maxOutput/2)
		options["thinking"] = fields{"type": "enabled", "budget_tokens": budget}
	}
	return options
}

func probeClaude(ctx context.Context, c *Client) (facts Facts, final bool) {
	var info anthropic.ModelInfo
	err := c.fetchClaude(ctx, "models/"+url.PathEscape(c.Model), &info)
	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil || !info.JSON.Capabilities.Valid() {
		if c.claudeModel.budgeted {
			facts.Efforts = c.claudeModel.efforts(anthropic.EffortCapability{})
		}
		return facts, true
	}
	c.claudeModel = describedClaudeModel(info)
	return Facts{
		ContextTokens: int(info.MaxInputTokens),
		TextOnly:      !info.Capabilities.ImageInput.Supported,
		Sees:          info.Capabilities.ImageInput.Supported,
		Efforts:       c.claudeModel.efforts(info.Capabilities.Effort),
	}, true
}

// listClaude adds the chosen model if the service knows it, since the list leaves out aliases.
func (c *Client) listClaude(ctx context.Context) ([]listedModel, error) {
	var list struct{ Data []listedModel }
	if err := c.fetchClaude(ctx, "models?limit=1000", &list); err != nil {
		return nil, err
	}
	listed := slices.ContainsFunc(list.Data, func(model listedModel) bool { return model.ID == c.Model })
	if !listed && c.Model != "" && c.fetchClaude(ctx, "models/"+url.PathEscape(c.Model), &listedModel{}) == nil {
		list.Data = append(list.Data, listedModel{ID: c.Model})
	}
	return list.Data, nil
}

func (c *Client) fetchClaude(ctx context.Context, path string, result any) error {
	response, err := c.callClaude(ctx, path, nil)
	if err != nil {
		return err
	}
	return c.readJSON(response, result)
}
