// Package provider streams replies from model services. It is the only importer of their SDKs.
package provider

import (
	"encoding/json"
	"net/url"
	"strings"
)

// Provider is one row of the table of differences between services.
type Provider struct {
	Name         string
	BaseURL      string
	KeyVariable  string
	DefaultModel string
	// Local servers need no key, may be slow to start, and have no default model.
	Local bool

	// responses selects OpenAI's Responses format in place of Chat Completions.
	responses bool
	// messages selects Anthropic's Messages format.
	messages bool
	// echo lists the reasoning fields of a reply that the service wants back in later requests.
	echo []string
	// requiredReasoning is a field that every assistant message must have.
	requiredReasoning string
	// foreignSignature is sent in place of a signature, with the calls that another model made.
	foreignSignature json.RawMessage
	// options returns the request fields that only this service knows.
	options func(model, effort string) fields
	// efforts holds the levels that all the service's models have, for one that the catalogue lacks.
	efforts []string
	// canStopReasoning says that the service takes the effort "none", which the catalogue does not list.
	canStopReasoning bool
	probe            probe
	// contextRemedy tells the user how to get a larger context.
	contextRemedy string
}

type fields = map[string]any

// Custom is the row for any other Chat Completions endpoint.
var Custom = Provider{Name: "custom", echo: []string{"reasoning_content", "reasoning_details"}, options: plainEffort}

// Providers is in the order in which key variables are tried.
var Providers = []Provider{
	{
		Name:              "deepseek",
		BaseURL:           "https://api.deepseek.com",
		KeyVariable:       "DEEPSEEK_API_KEY",
		DefaultModel:      "deepseek-flash",
		requiredReasoning: "reasoning_content",
		canStopReasoning:  true,
		options: func(model, effort string) fields {
			if effort == "none" {
				return fields{"thinking": fields{"type": "disabled"}}
			}
			return plainEffort(model, effort)
		},
	},
	{
		Name:         "openai",
		BaseURL:      "https://api.openai.com/v1",
		KeyVariable:  "OPENAI_API_KEY",
		DefaultModel: "gpt-6.1-sol",
		responses:    true,
		options: func(_, effort string) fields {
			return fields{"reasoning": withEffort(fields{"summary": "auto"}, "effort", effort)}
		},
	},
	{
		Name:             "openrouter",
		BaseURL:          "https://openrouter.ai/api/v1",
		KeyVariable:      "OPENROUTER_API_KEY",
		DefaultModel:     "anthropic/claude-sonnet-5.5",
		echo:             []string{"reasoning_details"},
		probe:            probeModelList,
		canStopReasoning: true,
		options: func(model, effort string) fields {
			options := fields{}
			if effort != "" {
				options["reasoning"] = fields{"effort": effort}
			}
			if strings.HasPrefix(model, "anthropic/") {
				options["cache_control"] = fields{"type": "ephemeral"}
			}
			return options
		},
	},
	{
		Name:             "gemini",
		BaseURL:          "https://generativelanguage.googleapis.com/v1beta/openai",
		KeyVariable:      "GEMINI_API_KEY",
		DefaultModel:     "gemini-3.8-flash",
		efforts:          lowToHigh,
		foreignSignature: json.RawMessage(`{"google":{"thought_signature":"skip_thought_signature_validator"}}`),
		options: func(_, effort string) fields {
			thinking := withEffort(fields{"include_thoughts": true}, "thinking_level", effort)
			return fields{"extra_body": fields{"google": fields{"thinking_config": thinking}}}
		},
	},
	{
		Name:         "anthropic",
		BaseURL:      "https://api.anthropic.com/v1",
		KeyVariable:  "ANTHROPIC_API_KEY",
		DefaultModel: "claude-sonnet-5-5",
		options:      plainEffort,
		messages:     true,
		efforts:      lowToMax,
		probe:        probeClaude,
	},
	{
		Name:          "ollama",
		BaseURL:       "http://localhost:11434/v1",
		KeyVariable:   "OLLAMA_API_KEY",
		Local:         true,
		echo:          []string{"reasoning"},
		options:       plainEffort,
		probe:         probeOllama,
		contextRemedy: "restart Ollama with OLLAMA_CONTEXT_LENGTH=64000, or raise the context length in its settings",
	},
	{
		Name:          "lmstudio",
		BaseURL:       "http://localhost:1234/v1",
		KeyVariable:   "LM_API_TOKEN",
		Local:         true,
		options:       plainEffort,
		probe:         probeLMStudio,
		contextRemedy: "load the model in LM Studio with a larger context length",
	},
	{
		Name:          "llamacpp",
		BaseURL:       "http://127.0.0.1:8080/v1",
		KeyVariable:   "LLAMA_API_KEY",
		Local:         true,
		echo:          []string{"reasoning_content"},
		options:       plainEffort,
		probe:         probeLlamaCpp,
		contextRemedy: "restart llama-server with -c 32768",
	},
	{
		Name:          "vllm",
		BaseURL:       "http://localhost:8000/v1",
		KeyVariable:   "VLLM_API_KEY",
		Local:         true,
		echo:          []string{"reasoning"},
		options:       plainEffort,
		probe:         probeModelList,
		contextRemedy: "restart vLLM with a larger --max-model-len",
	},
}

// Facts are what is known about a model. Zero means unknown.
type Facts struct {
	ContextTokens int
	// TextOnly and Sees are both false if it is not known whether the model takes pictures.
	TextOnly, Sees bool
	NoReasoning    bool
	// Efforts holds the model's effort levels, from least to most. It is empty but not nil if there are none.
	Efforts []string
	// Free tells prices of zero from unknown ones.
	Free bool
	// Prices are US dollars per million tokens.
	Input, Cached, CacheWrite, Output float64
}

func plainEffort(_, effort string) fields { return withEffort(fields{}, "reasoning_effort", effort) }

func withEffort(options fields, name, effort string) fields {
	if effort != "" {
		options[name] = effort
	}
	return options
}

// Named returns the row with this name.
func Named(name string) (Provider, bool) {
	for _, p := range Providers {
		if strings.EqualFold(p.Name, name) {
			return p, true
		}
	}
	return Custom, strings.EqualFold(name, Custom.Name)
}

// ForURL returns the row whose usual address this is, or Custom.
func ForURL(base string) Provider {
	for _, p := range Providers {
		if host(p.BaseURL) == host(base) {
			return p
		}
	}
	return Custom
}

func host(base string) string {
	parsed, err := url.Parse(base)
	if err != nil {
		return ""
	}
	return strings.Replace(parsed.Host, "127.0.0.1", "localhost", 1)
}
