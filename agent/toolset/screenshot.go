package toolset

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"image/png"

	"burin/agent/chat"
	"burin/agent/picture"
	"burin/agent/tool"
	"burin/blenderlink"
)

// Screenshot is the name of the tool that takes pictures.
const Screenshot = "get_viewport_screenshot"

const defaultPictureSize = 800

// tile is a picture from the kit. A bare one holds nothing but pixels, and may be passed on as it is.
type tile struct {
	Label  string
	Across int
	PNG    []byte
	Bare   bool
}

func (s Setup) screenshot() tool.Tool {
	return tool.Tool{ToolSpec: spec(Screenshot), Plan: tool.Typed(func(arguments object) (tool.Plan, error) {
		size, _ := arguments["max_size"].(float64)
		return tool.Plan{Call: captureCall(arguments), Present: func(outcome blenderlink.Outcome) (tool.Result, error) {
			return s.presentTiles(outcome.Value, int(size))
		}}, nil
	})}
}

func captureCall(arguments object) blenderlink.Call {
	return blenderlink.Call{Function: "pictures.view.capture", Arguments: arguments, Seconds: slowKitSeconds}
}

func (s Setup) look(job *tool.Job, arguments object) (tool.Result, error) {
	outcome, err := job.Blender(captureCall(arguments))
	if err != nil {
		return tool.Result{}, err
	}
	return s.presentTiles(outcome.Value, 0)
}

func (s Setup) presentTiles(value json.RawMessage, size int) (tool.Result, error) {
	var sent []tile
	if err := json.Unmarshal(value, &sent); err != nil {
		return tool.Result{}, err
	}
	whole, err := joinTiles(sent, cmp.Or(size, defaultPictureSize))
	if err != nil {
		return tool.Result{}, err
	}
	shape, err := png.DecodeConfig(bytes.NewReader(whole))
	if err != nil {
		return tool.Result{}, err
	}
	stored, err := s.Pictures.SavePNG(whole)
	return tool.Result{
		Text:   fmt.Sprintf("A picture of %dx%d.", shape.Width, shape.Height),
		Images: []chat.Image{stored},
	}, err
}

func joinTiles(sent []tile, size int) ([]byte, error) {
	if len(sent) == 1 && sent[0].Bare && sent[0].Label == "" {
		return sent[0].PNG, nil
	}
	tiles := make([]picture.Tile, len(sent))
	for i, one := range sent {
		decoded, err := picture.Decode(one.PNG)
		if err != nil {
			return nil, err
		}
		tiles[i] = picture.Tile{Label: one.Label, Image: decoded}
	}
	return picture.PNG(picture.Fit(picture.Sheet(tiles, sent[0].Across), size))
}
