package blenderlink

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// launcherName is the only program of the Microsoft Store's Blender that others may start. It starts blender.exe with
// a console of its own, so standard input and output do not get through.
const launcherName = "blender-launcher.exe"

func isLauncher(path string) bool {
	return runtime.GOOS == "windows" && strings.EqualFold(filepath.Base(path), launcherName)
}

// Executable returns the Blender to start: the one in BURIN_BLENDER, or else the first found.
func Executable() (string, error) {
	if named := os.Getenv("BURIN_BLENDER"); named != "" {
		if strings.HasSuffix(filepath.Clean(named), ".app") {
			named = filepath.Join(named, "Contents/MacOS/Blender")
		}
		path, err := exec.LookPath(named)
		if err != nil {
			const text = `BURIN_BLENDER is "%s", which is not a program: set it to Blender's executable`
			return "", fmt.Errorf(text, named)
		}
		return path, nil
	}
	if found := Executables(); len(found) > 0 {
		return found[0], nil
	}
	return "", ErrNotInstalled
}

// Executables lists the Blenders on PATH and in the usual places.
func Executables() []string {
	home, _ := os.UserHomeDir()
	candidates := []string{"blender"}
	for _, pattern := range usualPlaces(runtime.GOOS, home) {
		matches, _ := filepath.Glob(pattern)
		slices.Reverse(matches) // newest version first
		candidates = append(candidates, matches...)
	}
	var found []string
	for _, candidate := range candidates {
		path, err := exec.LookPath(candidate)
		if err == nil && !slices.ContainsFunc(found, func(known string) bool { return sameFile(known, path) }) {
			found = append(found, path)
		}
	}
	return found
}

func usualPlaces(system, home string) []string {
	const steam = "steamapps/common/Blender"
	switch system {
	case "darwin":
		const binary = "Blender*.app/Contents/MacOS/Blender"
		return []string{
			filepath.Join("/Applications", binary),
			filepath.Join(home, "Applications", binary),
			filepath.Join(home, "Library/Application Support/Steam", steam, binary),
		}
	case "windows":
		return []string{
			filepath.Join(os.Getenv("ProgramFiles"), "Blender Foundation/Blender*/blender.exe"),
			filepath.Join(os.Getenv("ProgramFiles(x86)"), "Steam", steam, "blender.exe"),
			filepath.Join(home, "Downloads/blender-*/blender.exe"),
			filepath.Join(os.Getenv("LOCALAPPDATA"), "Microsoft/WindowsApps", launcherName),
		}
	}
	const flatpak = "flatpak/exports/bin/org.blender.Blender"
	return []string{
		"/usr/bin/blender", "/usr/local/bin/blender", "/snap/bin/blender", "/opt/[Bb]lender*/blender",
		filepath.Join(home, "[Bb]lender*/blender"),
		filepath.Join(home, "Applications/[Bb]lender*/blender"),
		filepath.Join(home, "Downloads/blender-*/blender"),
		filepath.Join(home, ".local/share/Steam", steam, "blender"),
		filepath.Join(home, ".steam/steam", steam, "blender"),
		filepath.Join("/var/lib", flatpak),
		filepath.Join(home, ".local/share", flatpak),
	}
}
