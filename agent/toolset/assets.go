package toolset

import (
	"cmp"
	"fmt"
	"image"
	"strings"
	"sync"

	"burin/agent/assets"
	"burin/agent/chat"
	"burin/agent/picture"
	"burin/agent/tool"
	"burin/agent/words"
)

const (
	searchResults = 8
	thumbnailSize = 180
)

func (s Setup) searchAssets() tool.Tool {
	return tool.Tool{ToolSpec: spec("search_assets"), Plan: tool.Typed(func(query assets.Query) (tool.Plan, error) {
		query.Limit = searchResults
		return tool.Plan{Run: func(job *tool.Job) (tool.Result, error) {
			found, err := s.Assets.Search(job.Context(), query)
			if err != nil || len(found) == 0 {
				return tool.Result{Text: "Nothing was found: try other words, or the other source."}, err
			}
			lines := []string{"From " + found[0].Source + ":"}
			shown := []string{"From " + found[0].Source + ". /assets 1 imports the first."}
			report := &tool.Report{}
			for i, a := range found {
				line := fmt.Sprintf("%d. %s %.60q, %s, %s, %s", i+1, a.ID, a.Title, a.Kind, a.Size, a.Licence)
				lines = append(lines, line)
				shown = append(shown, fmt.Sprintf("%d. %.60s (%s, %s, %s)", i+1, a.Title, a.Kind, a.Size, a.Licence))
				report.Assets = append(report.Assets, a.ID)
			}
			report.Text = strings.Join(shown, "\n")
			return tool.Result{Text: strings.Join(lines, "\n"), Images: s.thumbnails(job, found), Report: report}, nil
		}}, nil
	})}
}

// thumbnails returns one sheet with a small picture of each asset. A picture that cannot be fetched is left blank.
func (s Setup) thumbnails(job *tool.Job, found []assets.Asset) []chat.Image {
	tiles := make([]picture.Tile, len(found))
	var wg sync.WaitGroup
	for i, asset := range found {
		tiles[i] = picture.Tile{Label: fmt.Sprint(i + 1), Image: image.Rect(0, 0, 0, 0)}
		wg.Go(func() {
			data, _ := assets.Thumbnail(job.Context(), asset.Thumbnail)
			if decoded, err := picture.Decode(data); err == nil {
				tiles[i].Image = picture.Fit(decoded, thumbnailSize)
			}
		})
	}
	wg.Wait()
	stored, err := s.Pictures.Save(picture.Sheet(tiles, searchResults/2))
	if err != nil {
		return nil
	}
	return []chat.Image{stored}
}

// placement is where an asset goes.
type placement struct {
	Objects  []string
	Size     *float64
	Location []float64
}

func (s Setup) importAsset() tool.Tool {
	type arguments struct {
		placement
		ID, Path, Resolution string
	}
	return tool.Tool{
		ToolSpec: spec("import_asset"),
		Access:   tool.Edits,
		Plan: tool.Typed(func(a arguments) (tool.Plan, error) {
			if (a.ID == "") == (a.Path == "") {
				return tool.Plan{}, words.Fault{
					ForModel:  "give either id, from search_assets, or path, for a file",
					ForPerson: "an import needs either the id of an asset or a file",
				}
			}
			return tool.Plan{Run: func(job *tool.Job) (tool.Result, error) {
				if a.Path != "" {
					return s.importPath(job, localPath(a.Path, job.Status().File), a.placement)
				}
				resolution := strings.ToLower(cmp.Or(a.Resolution, "1k"))
				download, err := s.Assets.Fetch(job.Context(), a.ID, resolution, job.Progress)
				if err != nil {
					return tool.Result{}, err
				}
				return s.importDownload(job, download, a.placement)
			}}, nil
		}),
	}
}

func (s Setup) importDownload(job *tool.Job, d assets.Download, where placement) (tool.Result, error) {
	credit := object{"title": d.Title, "source": d.Source, "author": d.Author, "licence": d.Licence, "url": d.URL}
	files := fileSet{d.Dir, d.Main, assets.FilesUnder(d.Dir)}
	return s.importFiles(job, files, where, object{"name": d.Title, "credit": credit})
}

func (s Setup) importFiles(job *tool.Job, files fileSet, where placement, arguments object) (tool.Result, error) {
	arguments["objects"] = where.Objects
	arguments["size"] = where.Size
	arguments["location"] = where.Location
	arguments["pictures"] = files.pictures()
	return s.editWith(job, files, "files.importing.bring", "path", arguments)
}
