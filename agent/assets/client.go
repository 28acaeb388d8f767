// Package assets talks to asset libraries and model generators, and keeps the download cache.
package assets

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"burin/addon"
)

const (
	apiWait      = time.Minute
	maxAPIAnswer = 400 << 20 // a local generator sends its model inside JSON
)

// Client reaches the services.
type Client struct {
	// Cache holds downloads, and Jobs the generation jobs that have not been collected.
	Cache, Jobs string
	// Setting returns a key or an address by the name of its variable, or "".
	Setting func(name string) string
	// Has reports whether Setting has a value, without unlocking a keyring.
	Has func(name string) bool
	// Poll is the pause between questions about a job; zero means 5 s.
	Poll time.Duration
}

// Asset is something that can be imported.
type Asset struct {
	ID, Title, Kind, Size, Thumbnail string
	Source, Author, Licence, URL     string
}

// Download is an asset in the cache.
type Download struct {
	Asset
	// Dir holds all its files. Main is the file or folder to import, within Dir.
	Dir, Main string
}

// Progress is told how far slow work is.
type Progress func(format string, args ...any)

// service is one web API.
type service struct {
	name, base, keyVariable, authorization string
}

// service sets up an API at base, or at the address in urlVariable if that is set. The key in keyVariable is sent with
// the authorization scheme, such as "Bearer".
func (c *Client) service(name, urlVariable, base, keyVariable, scheme string) service {
	base = strings.TrimRight(cmp.Or(c.Setting(urlVariable), base), "/")
	s := service{name: name, base: base, keyVariable: keyVariable}
	if key := c.Setting(keyVariable); keyVariable != "" && key != "" {
		s.authorization = scheme + " " + key
	}
	return s
}

// refusal is a definite no from a service, so a submission that gets one was not charged.
type refusal struct {
	status     int
	text       string
	retryAfter time.Duration
}

func (r *refusal) Error() string { return r.text }

// noRedirects keeps a key from following an API to another host.
var noRedirects = &http.Client{
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func newRequest(ctx context.Context, method, address string, body []byte) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("the address is not a valid URL: check the service's _API_URL variable")
	}
	request.Header.Set("User-Agent", "Burin/"+addon.Version)
	return request, nil
}

func (s service) get(ctx context.Context, path string, result any) error {
	return s.send(ctx, http.MethodGet, path, nil, nil, result)
}

func (s service) post(ctx context.Context, path string, body, result any) error {
	data, _ := json.Marshal(body)
	return s.send(ctx, http.MethodPost, path, http.Header{"Content-Type": {"application/json"}}, data, result)
}

func (s service) send(ctx context.Context, method, path string, header http.Header, body []byte, result any) error {
	tooSlow := fmt.Errorf("%s did not answer within %v: try again later", s.name, apiWait)
	ctx, cancel := context.WithTimeoutCause(ctx, apiWait, tooSlow)
	defer cancel()
	request, err := newRequest(ctx, method, s.base+path, body)
	if err != nil {
		return err
	}
	maps.Copy(request.Header, header)
	if s.authorization != "" {
		request.Header.Set("Authorization", s.authorization)
	}
	response, err := noRedirects.Do(request)
	if err != nil {
		return unreachable(ctx, s.name, err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxAPIAnswer))
	switch {
	case err != nil:
		return unreachable(ctx, s.name, err)
	case response.StatusCode >= http.StatusMultipleChoices:
		return s.refused(response, data)
	case json.Unmarshal(data, result) != nil:
		return fmt.Errorf("%s sent an answer that Burin cannot read: try again later, or update Burin", s.name)
	}
	return nil
}

func unreachable(ctx context.Context, name string, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // without the URL, which may be signed
	}
	return fmt.Errorf("cannot reach %s (%w): check the network", name, err)
}

func (s service) refused(response *http.Response, body []byte) *refusal {
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	remedy := "try again later"
	switch response.StatusCode {
	case http.StatusUnauthorized:
		remedy = "check " + s.keyVariable
	case http.StatusForbidden:
		remedy = "this account may not have it; choose another"
	case http.StatusNotFound:
		remedy = "search again to check the id"
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		remedy = "check the arguments"
	case http.StatusTooManyRequests:
		remedy = fmt.Sprintf("wait %d s and try again", cmp.Or(seconds, 60))
	}
	said := strings.Join(strings.Fields(string(body)), " ")
	text := fmt.Sprintf("%s answered %s (%.200s): %s", s.name, response.Status, said, remedy)
	return &refusal{response.StatusCode, text, time.Duration(seconds) * time.Second}
}

// State is whether a service can be used.
type State struct {
	Name, Detail string
	Ready        bool
}

// States reports how each service is set up. It contacts none of them.
func (c *Client) States() []State {
	states := []State{
		{"Poly Haven", "needs no key", true},
		{"Sketchfab", "search only; downloads need SKETCHFAB_API_KEY", false},
	}
	if c.Has("SKETCHFAB_API_KEY") {
		states[1] = State{"Sketchfab", "has a key", true}
	}
	for _, g := range generators {
		state := State{g.title, "needs " + strings.Join(g.needs, " and "), c.isSetUp(g)}
		if state.Ready {
			state.Detail = "is set up"
		}
		states = append(states, state)
	}
	return states
}

// KeyVariables lists the variables that hold the services' secrets.
var KeyVariables = []string{
	"SKETCHFAB_API_KEY",
	"HYPER3D_API_KEY",
	"FAL_KEY",
	"TENCENTCLOUD_SECRET_ID",
	"TENCENTCLOUD_SECRET_KEY",
}
