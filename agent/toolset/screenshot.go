package toolset

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"

	"burin/agent/chat"
	"burin/agent/picture"
	"burin/agent/tool"
	"burin/blenderlink"
)

// Screenshot is the name of the tool that takes pictures.
const Screenshot = "get_viewport_screenshot"

const defaultPictureSize = 800

// tile is a picture from the kit: a PNG file, or OpenGL's pixels, bottom row first.
type tile struct {
	Label                 string
	Across, Width, Height int
	PNG, RGBA             []byte
}

func (t tile) decode() (image.Image, error) {
	if t.PNG != nil {
		return picture.Decode(t.PNG)
	}
	row := 4 * t.Width
	if row <= 0 || len(t.RGBA) != row*t.Height {
		return nil, errors.New("Blender sent a damaged picture: try again")
	}
	upright := image.NewRGBA(image.Rect(0, 0, t.Width, t.Height))
	for y := range t.Height {
		copy(upright.Pix[y*row:][:row], t.RGBA[(t.Height-1-y)*row:])
	}
	for alpha := 3; alpha < len(upright.Pix); alpha += 4 {
		upright.Pix[alpha] = 0xFF
	}
	return upright, nil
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
	return blenderlink.Call{Function: "view.capture", Arguments: arguments, Seconds: slowKitSeconds}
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
	tiles := make([]picture.Tile, len(sent))
	for i, one := range sent {
		decoded, err := one.decode()
		if err != nil {
			return tool.Result{}, err
		}
		tiles[i] = picture.Tile{Label: one.Label, Image: decoded}
	}
	whole := picture.Fit(picture.Sheet(tiles, sent[0].Across), cmp.Or(size, defaultPictureSize))
	stored, err := s.Pictures.Save(whole)
	text := fmt.Sprintf("A picture of %dx%d.", whole.Bounds().Dx(), whole.Bounds().Dy())
	return tool.Result{Text: text, Images: []chat.Image{stored}}, err
}
