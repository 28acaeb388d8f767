package assets

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
)

const catalogueLife = 12 * time.Hour

// Query is a search.
type Query struct {
	Query, Source, Type, Category string
	Limit                         int
}

type polyHavenAsset struct {
	Name             string
	Type             int
	Category         string
	Tags, Categories []string
	Authors          map[string]string
	Downloads        int       `json:"download_count"`
	Resolution       []int     `json:"max_resolution"`
	Thumbnail        string    `json:"thumbnail_url"`
	Millimetres      []float64 `json:"dimensions"`
}

var polyHavenKinds = map[int]string{0: "hdri", 1: "texture", 2: "model"}

func (c *Client) polyHaven() service {
	return c.service("Poly Haven", "POLYHAVEN_API_URL", "https://api.polyhaven.com", "", "")
}

func (a polyHavenAsset) asset(id string) Asset {
	var metres []string
	for _, length := range a.Millimetres {
		metres = append(metres, fmt.Sprintf("%.3g", length/1000))
	}
	size := strings.Join(metres, "x") + " m"
	if metres == nil {
		size = fmt.Sprintf("up to %dk", slices.Max(append(a.Resolution, 1024))/1024)
	}
	return Asset{
		ID:        "polyhaven:" + id,
		Title:     a.Name,
		Kind:      polyHavenKinds[a.Type],
		Size:      size,
		Thumbnail: a.Thumbnail,
		Source:    "Poly Haven",
		Author:    strings.Join(slices.Sorted(maps.Keys(a.Authors)), ", "),
		Licence:   "CC0",
		URL:       "https://polyhaven.com/a/" + id,
	}
}

// Search finds assets in one library.
func (c *Client) Search(ctx context.Context, query Query) ([]Asset, error) {
	if query.Source == "sketchfab" {
		return c.searchSketchfab(ctx, query)
	}
	catalogue, err := c.catalogue(ctx, query)
	if err != nil {
		return nil, err
	}
	if members := inCategory(catalogue, query.Category); len(members) > 0 {
		catalogue = members
	} else {
		// Words that name no category still say what is wanted.
		query.Query = strings.TrimSpace(query.Query + " " + query.Category)
	}
	var found []Asset
	for _, id := range c.rank(ctx, query, catalogue) {
		if entry, listed := catalogue[id]; listed && len(found) < query.Limit {
			found = append(found, entry.asset(id))
		}
	}
	return found, nil
}

// inCategory keeps the assets whose categories hold every word of the text. The service's own filter refuses all
// but the exact paths of its taxonomy.
func inCategory(catalogue map[string]polyHavenAsset, text string) map[string]polyHavenAsset {
	wanted := singularWords(text)
	members := maps.Clone(catalogue)
	maps.DeleteFunc(members, func(_ string, entry polyHavenAsset) bool {
		own := singularWords(entry.Category + " " + strings.Join(entry.Categories, " "))
		return slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(own, word) })
	})
	return members
}

var categoryWord = regexp.MustCompile(`[\pL\pN]+`)

func singularWords(text string) (found []string) {
	for _, word := range categoryWord.FindAllString(strings.ToLower(text), -1) {
		if word != "and" { // a name has "&" where its slug has nothing
			found = append(found, strings.TrimSuffix(word, "s"))
		}
	}
	return found
}

func typeFilter(query Query) url.Values {
	if query.Type == "" {
		return url.Values{}
	}
	return url.Values{"t": {query.Type + "s"}}
}

// catalogue is a few megabytes and has no paging, so it is cached.
func (c *Client) catalogue(ctx context.Context, query Query) (catalogue map[string]polyHavenAsset, err error) {
	request := "/assets?" + typeFilter(query).Encode()
	// The key changes with the time, which makes an old catalogue expire.
	key := fmt.Sprint(c.polyHaven().base, request, time.Now().Truncate(catalogueLife).Unix())
	dir, err := c.cached(key, func(root *os.Root) error {
		if err := c.polyHaven().get(ctx, request, &catalogue); err != nil {
			return err
		}
		data, _ := json.Marshal(catalogue)
		return root.WriteFile("assets.json", data, 0o600)
	})
	if err != nil || catalogue != nil {
		return catalogue, err
	}
	data, err := os.ReadFile(path.Join(dir, "assets.json"))
	return catalogue, cmp.Or(err, json.Unmarshal(data, &catalogue))
}

// rank asks the service's search, and where that is unavailable matches names and tags.
func (c *Client) rank(ctx context.Context, query Query, catalogue map[string]polyHavenAsset) (ids []string) {
	filter := typeFilter(query)
	filter.Set("q", fmt.Sprintf("%.100s", query.Query))
	var answer struct{ Results []struct{ Slug string } }
	if query.Query != "" && c.polyHaven().get(ctx, "/search?"+filter.Encode(), &answer) == nil {
		for _, result := range answer.Results {
			ids = append(ids, result.Slug)
		}
		return ids
	}
	scores := map[string]int{}
	words := singularWords(query.Query)
	for id, entry := range catalogue {
		text := strings.ToLower(fmt.Sprint(entry.Name, entry.Tags, entry.Category, entry.Categories))
		for _, word := range words {
			if strings.Contains(text, word) {
				scores[id]++
			}
		}
		if scores[id] > 0 || len(words) == 0 {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b string) int {
		return cmp.Or(scores[b]-scores[a], catalogue[b].Downloads-catalogue[a].Downloads, strings.Compare(a, b))
	})
	return ids
}

// Fetch downloads an asset by the id that Search gave. Resolution is such as "2k".
func (c *Client) Fetch(ctx context.Context, id, resolution string, progress Progress) (Download, error) {
	source, name, qualified := strings.Cut(id, ":")
	if !qualified {
		source, name = "polyhaven", id
	}
	if !plainID.MatchString(name) || (source != "polyhaven" && source != "sketchfab") {
		return Download{}, fmt.Errorf("%q is no asset id: take one from a search, or give the path of a file", id)
	}
	if source == "sketchfab" {
		return c.fetchSketchfab(ctx, name, progress)
	}
	var info polyHavenAsset
	var tree fileTree
	if err := c.polyHaven().get(ctx, "/info/"+name, &info); err != nil {
		return Download{}, err
	}
	if err := c.polyHaven().get(ctx, "/files/"+name, &tree); err != nil {
		return Download{}, err
	}
	download := Download{Asset: info.asset(name)}
	files, main, err := chooseFiles(tree, download.Kind, resolution)
	if err != nil {
		return download, err
	}
	download.Main = main
	download.Dir, err = c.cached(fmt.Sprint(files), func(root *os.Root) error {
		return fetchAll(ctx, root, files, progress)
	})
	return download, err
}

var plainID = regexp.MustCompile(`^[\w-]{1,64}$`)
