package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/openai/openai-go/v3/option"

	"burin/agent/chat"
)

const (
	listWait  = 10 * time.Second
	probeWait = 3 * time.Second
)

// Info implements chat.Model.
func (c *Client) Info(ctx context.Context) chat.Info {
	c.consultCatalogue()
	c.mu.Lock()
	ask := !c.probed && c.Provider.probe != nil
	c.mu.Unlock()
	if ask {
		ctx, cancel := context.WithTimeout(ctx, probeWait)
		defer cancel()
		facts, final := c.Provider.probe(ctx, c)
		c.learn(facts)
		c.mu.Lock()
		c.probed = final
		c.mu.Unlock()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return chat.Info{
		Name:          c.Model,
		ContextTokens: c.facts.ContextTokens,
		ContextRemedy: c.Provider.contextRemedy,
		Unpriced:      !c.facts.Free && (c.facts.Input == 0 || c.facts.Output == 0),
	}
}

// learn takes in new facts about the model. The user's settings win over them, and they win over older facts.
func (c *Client) learn(facts Facts) {
	c.mu.Lock()
	defer c.mu.Unlock()
	set, old := c.Facts, c.facts
	c.facts = Facts{
		ContextTokens: cmp.Or(set.ContextTokens, facts.ContextTokens, old.ContextTokens),
		Input:         cmp.Or(set.Input, facts.Input, old.Input),
		Cached:        cmp.Or(set.Cached, facts.Cached, old.Cached),
		CacheWrite:    cmp.Or(set.CacheWrite, facts.CacheWrite, old.CacheWrite),
		Output:        cmp.Or(set.Output, facts.Output, old.Output),
		TextOnly:      facts.TextOnly || (old.TextOnly && !facts.Sees),
		NoReasoning:   facts.NoReasoning || old.NoReasoning,
		Free:          set.Free || facts.Free || old.Free,
		Efforts:       old.Efforts,
	}
	if facts.Efforts != nil {
		c.facts.Efforts = facts.Efforts
	}
	if c.facts.TextOnly != old.TextOnly {
		c.quirks.textOnly = c.facts.TextOnly
		c.encoded = nil
	}
}

type listedModel struct {
	ID            string `json:"id"`
	ContextLength int    `json:"context_length"`
	MaxModelLen   int    `json:"max_model_len"`
	Architecture  struct {
		Input []string `json:"input_modalities"`
	} `json:"architecture"`
	Pricing map[string]json.RawMessage `json:"pricing"`
}

// Models returns the service's live list.
func (c *Client) Models(ctx context.Context) ([]string, error) {
	listed, err := c.list(ctx)
	if refusal, ok := errors.AsType[*serviceError](err); ok {
		return nil, c.explain(refusal)
	}
	names := make([]string, len(listed))
	for i, model := range listed {
		names[i] = strings.TrimPrefix(model.ID, "models/")
	}
	return names, err
}

func (c *Client) list(ctx context.Context) ([]listedModel, error) {
	tooSlow := errors.New(host(c.BaseURL) + " did not list its models in time: try again")
	ctx, cancel := context.WithTimeoutCause(ctx, listWait, tooSlow)
	defer cancel()
	if c.Provider.messages {
		return c.listClaude(ctx)
	}
	var list struct{ Data []listedModel }
	err := c.fetch(ctx, "models", nil, &list)
	return list.Data, err
}

// fetch makes a GET, or with a body a POST. A path may start with ../ to leave /v1.
func (c *Client) fetch(ctx context.Context, path string, body fields, result any) error {
	var response *http.Response
	options := []option.RequestOption{option.WithResponseInto(&response)}
	if rest, outside := strings.CutPrefix(path, "../"); outside {
		path = rest
		root := strings.TrimSuffix(strings.TrimRight(c.BaseURL, "/"), "/v1")
		options = append(options, option.WithBaseURL(root))
	}
	method := http.MethodGet
	if body != nil {
		payload, _ := json.Marshal(body)
		method = http.MethodPost
		options = append(options, option.WithRequestBody("application/json", payload))
	}
	err := c.api.Execute(ctx, method, path, nil, &response, options...)
	if err := c.check(ctx, response, err); err != nil {
		return err
	}
	return c.readJSON(response, result)
}

func (c *Client) readJSON(response *http.Response, result any) error {
	defer response.Body.Close()
	data, _ := io.ReadAll(io.LimitReader(response.Body, 32<<20)) // what was cut off is not JSON
	if !decodeLeniently(data, result) {
		return errors.New(host(c.BaseURL) + " did not answer as a model server: check the base URL")
	}
	return nil
}

// FindLocal returns the local servers among the candidates that list at least one model.
func FindLocal(ctx context.Context, candidates []Provider) []Provider {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	found := slices.Clone(candidates)
	var wg sync.WaitGroup
	for i, p := range found {
		if p.Local {
			wg.Go(func() {
				models, _ := New(Endpoint{Provider: p, BaseURL: p.BaseURL}).Models(ctx)
				found[i].Local = len(models) > 0
			})
		}
	}
	wg.Wait()
	return slices.DeleteFunc(found, func(p Provider) bool { return !p.Local })
}
