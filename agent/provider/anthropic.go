package provider

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
)

// claudeVersion is older than the SDK's own. It is the one that the recordings use, and that gateways know.
const claudeVersion = "2023-06-01"

// cacheWriteFactor is the price of writing to the five-minute cache, as a multiple of the price of input.
const cacheWriteFactor = 1.25

// claudeAPI returns the SDK's client for Anthropic's Messages API. It is put together by hand, because
// anthropic.NewClient would read ANTHROPIC_* variables and profiles.
func claudeAPI(endpoint Endpoint, web *http.Client) *anthropic.Client {
	options := []option.RequestOption{
		option.WithBaseURL(strings.TrimSuffix(strings.TrimRight(endpoint.BaseURL, "/"), "/v1") + "/v1/"),
		option.WithHTTPClient(web),
		option.WithMaxRetries(0),
		option.WithHeader("anthropic-version", claudeVersion),
		// Tracing has variables of its own.
		option.WithoutOpenTelemetry(),
		option.WithOpenTelemetryPropagation(false),
		option.WithOpenTelemetryTracesContentMode(option.OpenTelemetryContentModeMetadataOnly),
		option.WithOpenTelemetryTracesMaxContentBytes(1),
	}
	if endpoint.Key != "" {
		options = append(options, option.WithHeader("x-api-key", endpoint.Key))
		if host(endpoint.BaseURL) != host(endpoint.Provider.BaseURL) { // some gateways read only this header
			options = append(options, option.WithHeader("Authorization", "Bearer "+endpoint.Key))
		}
	}
	return &anthropic.Client{Options: options}
}

// lacksMessagesAPI reports whether a refusal comes from a gateway that knows only Chat Completions.
func lacksMessagesAPI(refusal *serviceError) bool {
	return refusal.status == http.StatusNotFound && !slices.Contains(refusal.codes, "not_found_error")
}

// callClaude makes a GET, or with a payload a POST. The caller closes the response, unless there is an error.
func (c *Client) callClaude(ctx context.Context, path string, payload []byte) (*http.Response, error) {
	var response *http.Response
	method, options := http.MethodGet, []option.RequestOption{option.WithResponseInto(&response)}
	if payload != nil {
		method, options = http.MethodPost, append(options, option.WithRequestBody("application/json", payload))
	}
	err := c.claude.Execute(ctx, method, path, nil, &response, options...)
	return response, c.check(ctx, response, err)
}
