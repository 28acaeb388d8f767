package toolset

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"burin/addon"
	"burin/agent/chat"
	"burin/agent/picture"
	"burin/agent/tool"
	"burin/agent/userpath"
	"burin/blenderlink"
)

const (
	maxFrames  = 100_000
	renderPoll = 100 * time.Millisecond
	video      = ".mp4"
)

var (
	renderFormats = []string{".png", ".jpg", ".jpeg", ".exr", ".tif", video}
	frameRange    = regexp.MustCompile(`^\[?(-?\d+)(?:\s*(?:-|\.\.|:|\s)\s*(-?\d+))?\]?$`)
	frameDigits   = regexp.MustCompile(`#+`)
	samplesDone   = regexp.MustCompile(`(?i)(?:sample|rendering) (\d+) ?/ ?(\d+)`)
)

type renderArguments struct {
	Path          string
	Frames        any
	Size, Samples int
}

// rendering is one run of the render tool. The files land on Burin's machine, wherever Blender runs.
type rendering struct {
	*tool.Job
	path, folder string
	frames       []int
	written      []string
}

func (s Setup) render() tool.Tool {
	return tool.Tool{ToolSpec: spec("render"), Access: tool.Writes, Plan: tool.Typed(func(a renderArguments) (tool.Plan, error) {
		frames, err := parseFrames(a.Frames)
		return tool.Plan{Run: func(job *tool.Job) (tool.Result, error) {
			r := &rendering{Job: job, frames: frames}
			var err error
			if r.path, err = s.renderPath(a.Path, job.Status().File); err != nil {
				return tool.Result{}, err
			}
			defer r.report()
			return r.run(a, s.Pictures)
		}}, err
	})}
}

func parseFrames(given any) ([]int, error) {
	text := fmt.Sprint(given)
	if given == nil || text == "[]" {
		return nil, nil
	}
	match := frameRange.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return nil, errors.New("frames must be [first, last], or text such as 1-24")
	}
	first, _ := strconv.Atoi(match[1])
	last, err := strconv.Atoi(match[2])
	if err != nil {
		last = first
	}
	if last < first || last-first >= maxFrames {
		return nil, fmt.Errorf("frames must run upwards, and number at most %d", maxFrames)
	}
	return []int{first, last}, nil
}

// localPath also reads Blender's // for the folder of the open file.
func localPath(given, blendFile string) string {
	if relative, ok := strings.CutPrefix(given, "//"); ok {
		given = filepath.Join(filepath.Dir(blendFile), relative)
	}
	return userpath.Clean(given)
}

func (s Setup) renderPath(given, blendFile string) (string, error) {
	name := time.Now().Format("render-20060102-150405.000") + ".png"
	if given == "" {
		return filepath.Join(s.Renders, name), nil
	}
	path := localPath(given, blendFile)
	if info, err := os.Stat(path); (err == nil && info.IsDir()) || strings.HasSuffix(given, "/") {
		return filepath.Join(path, name), nil
	}
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case extension == "":
		return path + ".png", nil
	case !slices.Contains(renderFormats, extension):
		return "", fmt.Errorf("cannot render to %s: use one of %s", extension, strings.Join(renderFormats, " "))
	}
	return path, nil
}

func (r *rendering) extension() string { return strings.ToLower(filepath.Ext(r.path)) }

func (r *rendering) fileFor(frame int) string {
	dir, name := filepath.Split(r.path)
	if r.extension() != video && r.frames[1] > r.frames[0] && !frameDigits.MatchString(name) {
		name = strings.TrimSuffix(name, filepath.Ext(name)) + "_####" + filepath.Ext(name)
	}
	return dir + frameDigits.ReplaceAllStringFunc(name, func(digits string) string { return fmt.Sprintf("%0*d", len(digits), frame) })
}

func (r *rendering) run(a renderArguments, pictures picture.Store) (tool.Result, error) {
	if r.frames == nil {
		var scene survey
		if err := r.Query(kitCall("scene.survey", object{"limit": 0}), &scene); err != nil {
			return tool.Result{}, err
		}
		if r.frames = []int{scene.Frames[0], scene.Frames[0]}; r.extension() == video {
			r.frames = scene.Frames[1:]
		}
	}
	if err := r.approveReplacing(); err != nil {
		return tool.Result{}, err
	}
	start := kitCall("render.start", object{"worker": addon.Kit()["render_worker.py"], "frames": r.frames, "extension": r.extension(), "size": a.Size, "samples": a.Samples})
	start.AtOnce = false
	if err := r.Query(start, &r.folder); err != nil {
		return tool.Result{}, err
	}
	defer r.Afterwards(kitCall("render.finish", object{"folder": r.folder}))
	if err := r.follow(); err != nil {
		return tool.Result{}, err
	}
	var data bytes.Buffer
	if err := download(r.Job, r.folder, "preview.jpg", &data); err != nil {
		return tool.Result{}, err
	}
	preview, err := picture.Decode(data.Bytes())
	if err != nil {
		return tool.Result{}, err
	}
	stored, err := pictures.Save(picture.Fit(preview, defaultPictureSize))
	text := fmt.Sprintf("Rendered at %dx%d; the preview shows frame %d.", preview.Bounds().Dx(), preview.Bounds().Dy(), r.frames[1])
	return tool.Result{Text: text, Images: []chat.Image{stored}}, err
}

func (r *rendering) approveReplacing() error {
	var existing []string
	for frame := r.frames[0]; frame <= r.frames[1]; frame++ {
		if _, err := os.Lstat(r.fileFor(frame)); err == nil {
			existing = append(existing, r.fileFor(frame))
		}
	}
	if existing == nil {
		return nil
	}
	return r.Approve(blenderlink.Effect{Kind: "replace", Detail: span(slices.Compact(existing))})
}

func span(paths []string) string {
	if len(paths) == 1 {
		return paths[0]
	}
	return fmt.Sprintf("%d files, %s to %s", len(paths), paths[0], filepath.Base(paths[len(paths)-1]))
}

// follow fetches each file as it is finished, so that a stop keeps the frames that are done.
func (r *rendering) follow() error {
	for told := ""; ; {
		var state struct {
			Files          []string
			Progress, Log  string
			Exited, Failed bool
		}
		if err := r.Query(kitCall("render.poll", object{"folder": r.folder, "skip": len(r.written)}), &state); err != nil {
			return err
		}
		for _, name := range state.Files[:min(len(state.Files), r.frames[1]-r.frames[0]+1-len(r.written))] {
			path := r.fileFor(r.frames[0] + len(r.written))
			if err := downloadFile(r.Job, r.folder, name, path); err != nil {
				return err
			}
			r.written = append(r.written, path)
		}
		if state.Failed {
			return fmt.Errorf("the render failed (%s): check the scene's render settings", blenderlink.LastLines(state.Log))
		} else if state.Exited {
			return nil
		}
		if now := r.describeProgress(state.Progress); now != told {
			told = now
			r.Progress("%s", now)
		}
		if err := r.Pause(renderPoll); err != nil {
			return err
		}
	}
}

func (r *rendering) describeProgress(progress string) string {
	frame, stats, begun := strings.Cut(progress, "|")
	if !begun {
		return "starting"
	}
	text := "frame " + frame
	if r.frames[1] > r.frames[0] {
		text += fmt.Sprintf(" of %d-%d", r.frames[0], r.frames[1])
	}
	if samples := samplesDone.FindStringSubmatch(stats); samples != nil {
		text += ", sample " + samples[1] + "/" + samples[2]
	}
	return text
}

func (r *rendering) report() {
	if r.written != nil {
		r.Record(blenderlink.Effect{Kind: "write", Detail: span(r.written)})
		r.Footnote = "Wrote " + span(r.written)
	}
}
