package toolset

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"burin/agent/picture"
	"burin/agent/tool"
	"burin/blenderlink"
)

// Screenshot is the name of the tool that takes pictures.
const Screenshot = "get_viewport_screenshot"

const defaultPictureSize = 800

// tile is one view from the kit.
type tile = picture.Shot

// pictureRequest is the tool's arguments. The kit gets Outline in place of Reference and Compare.
type pictureRequest struct {
	View      string    `json:"view,omitempty"`
	Shading   string    `json:"shading,omitempty"`
	Objects   []string  `json:"objects,omitempty"`
	Direction []float64 `json:"direction,omitempty"`
	Distance  float64   `json:"distance,omitempty"`
	Names     bool      `json:"names,omitempty"`
	Bones     *bool     `json:"bones,omitempty"`
	Group     string    `json:"group,omitempty"`
	Image     string    `json:"image,omitempty"`
	Reference string    `json:"reference,omitempty"`
	Compare   string    `json:"compare,omitempty"`
	Frames    []int     `json:"frames,omitempty"`
	MaxSize   int       `json:"max_size,omitempty"`
	Outline   bool      `json:"outline,omitempty"`
	// Box holds points to frame in place of the subjects, so that several pictures share one scale.
	Box []picture.Vector `json:"box,omitempty"`
}

func (s Setup) screenshot() tool.Tool {
	return tool.Tool{ToolSpec: spec(Screenshot), Plan: tool.Typed(func(request pictureRequest) (tool.Plan, error) {
		if err := request.complete(); err != nil {
			return tool.Plan{}, err
		}
		if request.Reference != "" || request.Image != "" {
			return tool.Plan{Run: func(job *tool.Job) (tool.Result, error) { return s.takePicture(job, request) }}, nil
		}
		return tool.Plan{Call: request.call(), Present: func(outcome blenderlink.Outcome) (tool.Result, error) {
			return s.presentShots(outcome, request, nil)
		}}, nil
	})}
}

// parsePicture reads the picture argument of another tool: the name of a view, or this tool's arguments.
func parsePicture(argument json.RawMessage) (request pictureRequest, err error) {
	var text string
	if json.Unmarshal(argument, &text) == nil {
		argument = json.RawMessage(text) // some models send an object as a string
		if !strings.HasPrefix(text, "{") {
			argument, _ = json.Marshal(object{"view": text})
		}
	}
	argument, err = tool.Tool{ToolSpec: spec(Screenshot)}.Validate(string(argument))
	if err == nil {
		err = json.Unmarshal(argument, &request)
	}
	if err == nil {
		err = request.complete()
	}
	if err != nil {
		return request, fmt.Errorf("in picture, %w", err)
	}
	return request, nil
}

// complete fills in what the arguments imply, and refuses those that do not go together.
func (r *pictureRequest) complete() error {
	r.MaxSize = cmp.Or(r.MaxSize, defaultPictureSize)
	if r.Group != "" {
		r.Shading = cmp.Or(r.Shading, "weights")
	}
	if r.Reference != "" && r.Direction == nil {
		r.View = cmp.Or(r.View, "front")
	}
	if len(r.Frames) > 0 {
		r.View = cmp.Or(r.View, "frames")
	}
	viewIs := func(views ...string) bool { return slices.Contains(views, r.View) }
	const least, most = 1e-6, 1e9
	if r.Direction != nil {
		length := math.Hypot(r.Direction[0], math.Hypot(r.Direction[1], r.Direction[2]))
		if length < least || length > most {
			return errors.New("direction needs a usable length: give one such as [1, -1, 0.5]")
		}
	}
	switch {
	case r.Distance < 0 || r.Distance > most:
		return errors.New("distance is out of range: give it in Blender units, above 0")
	case r.Direction != nil && !viewIs("", "viewport", "ortho", "sheet", "frames"):
		return fmt.Errorf("the view %s has its own direction: leave view out, or use ortho", r.View)
	case r.Reference != "" && (r.Image != "" || viewIs("sheet", "frames", "uv", "window")):
		return errors.New("a reference is compared with one view of the scene: use one such as front or camera")
	}
	return nil
}

func (r *pictureRequest) call() blenderlink.Call {
	forKit := *r
	forKit.Outline, forKit.Reference, forKit.Compare = r.Reference != "", "", ""
	if forKit.Outline && r.Compare != "over" {
		forKit.MaxSize /= 2
	}
	return captureCall(forKit)
}

func captureCall(arguments any) blenderlink.Call {
	return blenderlink.Call{Function: "pictures.view.capture", Arguments: arguments, Seconds: slowKitSeconds}
}

func (s Setup) takePicture(job *tool.Job, request pictureRequest) (tool.Result, error) {
	if request.Image != "" {
		// Blender's images, and formats such as EXR, are left to Blender.
		path := localPath(request.Image, job.Status().File)
		if _, err := os.Stat(path); err == nil && strings.ContainsAny(request.Image, `/\`) {
			if file, err := picture.Read(path); err == nil {
				return s.storePicture(picture.Fit(file, request.MaxSize), nil)
			}
			request.Image = path
		}
	}
	reference, err := readReference(job, request.Reference)
	if err != nil {
		return tool.Result{}, err
	}
	outcome, err := job.Blender(request.call())
	if err != nil {
		return tool.Result{}, err
	}
	return s.presentShots(outcome, request, reference)
}

// readReference returns nil if there is no name.
func readReference(job *tool.Job, name string) (reference image.Image, err error) {
	word, number, _ := strings.Cut(name, ":")
	if word == "attached" {
		attached := job.Attached()
		index, err := strconv.Atoi(cmp.Or(number, "1"))
		if err != nil || index < 1 || index > len(attached) {
			const text = "there is no picture %q among the %d attached: give a file's path"
			return nil, fmt.Errorf(text, name, len(attached))
		}
		return picture.Read(attached[index-1].Path)
	}
	if name != "" {
		reference, err = picture.Read(localPath(name, job.Status().File))
	}
	return reference, err
}
