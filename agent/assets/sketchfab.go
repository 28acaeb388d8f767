package assets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
)

type sketchfabModel struct {
	UID, Name, ViewerURL string
	FaceCount            int
	License              struct{ Label, FullName string }
	User                 struct{ Username, DisplayName string }
	Thumbnails           struct {
		Images []struct {
			URL   string
			Width int
		}
	}
}

func (c *Client) sketchfab() service {
	return c.service("Sketchfab", "SKETCHFAB_API_URL", "https://api.sketchfab.com/v3", "SKETCHFAB_API_KEY", "Token")
}

func (m sketchfabModel) asset() Asset {
	asset := Asset{
		ID:      "sketchfab:" + m.UID,
		Title:   m.Name,
		Kind:    "model",
		Size:    fmt.Sprint(m.FaceCount, " faces"),
		Source:  "Sketchfab",
		URL:     m.ViewerURL,
		Author:  cmp.Or(m.User.DisplayName, m.User.Username),
		Licence: cmp.Or(m.License.FullName, m.License.Label, "licence not stated"),
	}
	// Take the smallest thumbnail that is at least this wide, or else the widest.
	const wanted = 200
	best := 0
	for _, image := range m.Thumbnails.Images {
		if (best < wanted && image.Width > best) || (image.Width >= wanted && image.Width < best) {
			asset.Thumbnail, best = image.URL, image.Width
		}
	}
	return asset
}

func (c *Client) searchSketchfab(ctx context.Context, query Query) (found []Asset, err error) {
	filter := url.Values{
		"type":         {"models"},
		"q":            {query.Query},
		"downloadable": {"true"},
		"count":        {fmt.Sprint(query.Limit)},
	}
	if query.Category != "" {
		filter.Set("categories", query.Category)
	}
	var answer struct{ Results []sketchfabModel }
	err = c.sketchfab().get(ctx, "/search?"+filter.Encode(), &answer)
	for _, model := range answer.Results[:min(len(answer.Results), query.Limit)] {
		found = append(found, model.asset())
	}
	return found, err
}

func (c *Client) fetchSketchfab(ctx context.Context, uid string, progress Progress) (download Download, err error) {
	api := c.sketchfab()
	if api.authorization == "" {
		return download, errors.New(
			"downloads from Sketchfab need an account's token: set SKETCHFAB_API_KEY, " +
				"or run `burin login sketchfab` (/login sketchfab in the chat)",
		)
	}
	var model sketchfabModel
	if err := api.get(ctx, "/models/"+uid, &model); err != nil {
		return download, err
	}
	download.Asset = model.asset()
	download.Dir, err = c.cached(api.base+uid, func(root *os.Root) error {
		var links struct{ GLB, GLTF remoteFile }
		if err := api.get(ctx, "/models/"+uid+"/download", &links); err != nil {
			return err
		}
		file := cmp.Or(links.GLB, links.GLTF)
		if file.URL == "" {
			return errors.New("Sketchfab has no glTF of this model: choose another")
		}
		return fetchModel(ctx, root, file, progress)
	})
	if err == nil {
		download.Main, err = findModel(download.Dir)
	}
	return download, err
}
