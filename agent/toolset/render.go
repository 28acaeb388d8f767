package toolset

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"time"

	"burin/agent/chat"
	"burin/agent/picture"
	"burin/agent/tool"
	"burin/blenderlink"
)

var samplesDone = regexp.MustCompile(`(?i)(?:sample|rendering) (\d+) ?/ ?(\d+)`)

type renderArguments struct {
	Path          string
	Frames        any
	Size, Samples int
}

// rendering is one run of the render tool. The files land on Burin's machine, wherever Blender runs.
type rendering struct {
	backgroundJob
	path string
	// frames holds the first and the last frame.
	frames []int
	// existing holds the output files that were there before the render.
	existing map[string]bool
	written  []string
}

func (s Setup) render() tool.Tool {
	return tool.Tool{
		ToolSpec: spec("render"),
		Access:   tool.Writes,
		Plan: tool.Typed(func(a renderArguments) (tool.Plan, error) {
			frames, err := parseFrames(a.Frames)
			return tool.Plan{Run: func(job *tool.Job) (tool.Result, error) {
				r := &rendering{backgroundJob: backgroundJob{Job: job}, frames: frames, existing: map[string]bool{}}
				var err error
				r.path, err = s.renderPath(a.Path, job.Status().File)
				if err != nil {
					return tool.Result{}, err
				}
				defer func() { recordWritten(job, r.written, r.existing) }()
				return r.run(a, s.Pictures)
			}}, err
		}),
	}
}

func (r *rendering) run(a renderArguments, pictures picture.Store) (tool.Result, error) {
	if r.frames == nil {
		var scene survey
		if err := r.Query(kitCall("inspection.scene.survey", object{"limit": 0}), &scene); err != nil {
			return tool.Result{}, err
		}
		current, sceneRange := scene.Frames[0], scene.Frames[1:]
		if r.extension() == video {
			r.frames = sceneRange
		} else {
			r.frames = []int{current, current}
		}
	}
	if err := r.approveReplacing(); err != nil {
		return tool.Result{}, err
	}
	if err := checkWritable(r.path); err != nil {
		return tool.Result{}, err
	}
	began := time.Now()
	settings := object{"frames": r.frames, "extension": r.extension(), "size": a.Size, "samples": a.Samples}
	if err := r.begin("copies.background.start_render", settings); err != nil {
		return tool.Result{}, err
	}
	defer r.finish()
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
	seconds := time.Since(began).Seconds()
	fitted := picture.Fit(preview, defaultPictureSize)
	stored, err := pictures.Save(fitted)
	size := preview.Bounds().Size()
	text := fmt.Sprintf("Rendered at %dx%d in %.1f s; ", size.X, size.Y, seconds)
	text += fmt.Sprintf("the preview shows frame %d.", r.frames[1])
	result := tool.Result{Text: text, Images: []chat.Image{stored}}
	if isNearlyUniform(fitted) {
		explainUniform(r.Job, &result)
	}
	return result, err
}

// follow fetches each file as it is finished, so that a stop keeps the frames that are done.
func (r *rendering) follow() error {
	shownProgress := ""
	for {
		state, err := r.poll(len(r.written))
		if err != nil {
			return err
		}
		framesLeft := r.frames[1] - r.frames[0] + 1 - len(r.written)
		for _, name := range state.Files[:min(len(state.Files), framesLeft)] {
			path := r.fileFor(r.frames[0] + len(r.written))
			if err := downloadFile(r.Job, r.folder, name, path); err != nil {
				return err
			}
			r.written = append(r.written, path)
		}
		if state.Failed {
			reason := blenderlink.LastLines(state.Log)
			return fmt.Errorf("the render failed (%s): check the scene's render settings", reason)
		}
		if state.Exited {
			return nil
		}
		if now := r.describeProgress(state.Progress); now != shownProgress {
			shownProgress = now
			r.Progress("%s", now)
		}
		if err := r.Pause(backgroundPoll); err != nil {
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
