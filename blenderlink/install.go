package blenderlink

import (
	"archive/zip"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"burin/addon"
)

// Install puts the add-on into one Blender's own folders and enables it, or with remove takes it out.
// It returns which Blender and which folder.
func Install(ctx context.Context, executable string, env []string, remove bool) (string, error) {
	job := map[string]any{"script": addon.Installer(), "files": addon.Installable()}
	if remove {
		job["files"] = nil
	}
	// The job and its report travel in a file of the state folder. A Flatpak cannot see our temporary files, and the
	// Microsoft Store's launcher passes on neither standard input nor output.
	file := filepath.Join(StateDir(), "install-"+rand.Text()+".json")
	input, _ := json.Marshal(job)
	if err := errors.Join(os.MkdirAll(StateDir(), 0o700), os.WriteFile(file, input, 0o600)); err != nil {
		return "", fmt.Errorf("cannot hand the add-on to Blender: %w", err)
	}
	defer os.Remove(file)
	ctx, cancel := context.WithTimeout(ctx, startupLimit)
	defer cancel()
	const boot = "import json, pathlib, sys; file = pathlib.Path(sys.argv[-1]); job = json.loads(file.read_bytes()); " +
		"exec(job['script'], space := {}); file.write_text(json.dumps({'where': space['main'](job)}))"
	cmd := exec.CommandContext(ctx, executable,
		"--background", "--python-exit-code", "1", "--python-expr", boot, "--", file)
	cmd.Env = env
	output, err := cmd.CombinedOutput()
	var report struct{ Where string }
	written, _ := os.ReadFile(file)
	if err != nil || json.Unmarshal(written, &report) != nil || report.Where == "" {
		return "", fmt.Errorf(
			"%s did not take the add-on (%s): `burin install --zip FILE` writes it for a manual install",
			executable,
			LastLines(string(output)),
		)
	}
	return report.Where, nil
}

// WriteZip writes the add-on in the form that both Install from Disk and the older Install button take.
func WriteZip(to io.Writer) error {
	archive, files := zip.NewWriter(to), addon.Installable()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.Create("burin/" + name)
		if err == nil {
			_, err = io.WriteString(entry, files[name])
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}
