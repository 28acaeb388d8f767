package toolset

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	maxFrames = 100_000
	video     = ".mp4"
)

var (
	renderFormats = []string{".png", ".jpg", ".jpeg", ".exr", ".tif", video}
	frameRange    = regexp.MustCompile(`^\[?(-?\d+)(?:\s*(?:-|\.\.|:|\s)\s*(-?\d+))?\]?$`)
	frameDigits   = regexp.MustCompile(`#+`)
)

// parseFrames returns the first and the last frame, or nil if none are given.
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

func (s Setup) renderPath(given, blendFile string) (string, error) {
	name := time.Now().Format("render-20060102-150405.000") + ".png"
	if given == "" {
		return filepath.Join(s.Renders, name), nil
	}
	path := localPath(given, blendFile)
	if info, err := os.Stat(path); (err == nil && info.IsDir()) || strings.HasSuffix(given, "/") {
		return filepath.Join(path, name), nil
	}
	extension := strings.ToLower(filepath.Ext(path))
	switch {
	case extension == "":
		return path + ".png", nil
	case !slices.Contains(renderFormats, extension):
		return "", fmt.Errorf("cannot render to %s: use one of %s", extension, strings.Join(renderFormats, " "))
	}
	return path, nil
}

func (r *rendering) extension() string { return strings.ToLower(filepath.Ext(r.path)) }

// fileFor returns the path of a frame. As in Blender, a run of # in the name stands for the frame's number.
func (r *rendering) fileFor(frame int) string {
	dir, name := filepath.Split(r.path)
	if r.extension() != video && r.frames[1] > r.frames[0] && !frameDigits.MatchString(name) {
		name = strings.TrimSuffix(name, filepath.Ext(name)) + "_####" + filepath.Ext(name)
	}
	return dir + frameDigits.ReplaceAllStringFunc(name, func(digits string) string {
		return fmt.Sprintf("%0*d", len(digits), frame)
	})
}

func (r *rendering) approveReplacing() error {
	var existing []string
	for frame := r.frames[0]; frame <= r.frames[1]; frame++ {
		path := r.fileFor(frame)
		if _, err := os.Lstat(path); err == nil {
			existing = append(existing, path)
			r.existing[path] = true
		}
	}
	if existing == nil {
		return nil
	}
	return r.ApproveReplacing(slices.Compact(existing))
}

// describeFiles names one file, or the first and the last of several.
func describeFiles(paths []string) string {
	if len(paths) == 1 {
		return paths[0]
	}
	return fmt.Sprintf("%d files, %s to %s", len(paths), paths[0], filepath.Base(paths[len(paths)-1]))
}
