package blenderlink

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"burin/addon"
)

// Install puts the add-on into one Blender's own folders and enables it, or with remove takes it out.
// It returns which Blender and which folder.
func Install(ctx context.Context, executable string, env []string, remove bool) (string, error) {
	job := map[string]any{"script": addon.Installer(), "files": addon.Installable()}
	if remove {
		job["files"] = nil
	}
	input, _ := json.Marshal(job)
	ctx, cancel := context.WithTimeout(ctx, startupLimit)
	defer cancel()
	// Everything goes through standard input, since a Snap or a Flatpak cannot see our temporary files.
	const boot = "import json, sys; job = json.load(sys.stdin.buffer); exec(job['script'], space := {}); space['main'](job)"
	cmd := exec.CommandContext(ctx, executable, "--background", "--python-exit-code", "1", "--python-expr", boot)
	cmd.Env, cmd.Stdin = env, bytes.NewReader(input)
	output, err := cmd.CombinedOutput()
	_, report, done := strings.Cut(string(output), "\nburin: ")
	if err != nil || !done {
		return "", fmt.Errorf(
			"%s did not take the add-on (%s): `burin install --zip FILE` writes it for a manual install",
			executable,
			LastLines(string(output)),
		)
	}
	report, _, _ = strings.Cut(report, "\n")
	return strings.TrimSpace(report), nil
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
