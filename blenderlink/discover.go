package blenderlink

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// Instance is a running Blender, as its discovery file describes it.
type Instance struct {
	ID       string `json:"instance"`
	Port     int    `json:"port"`
	Token    string `json:"token"`
	Version  string `json:"version"`
	PID      int    `json:"pid"`
	Headless bool   `json:"headless"`
	File     string `json:"file"`
	// Sandboxed says that the process id is a Flatpak's own, and means nothing outside it.
	Sandboxed bool `json:"sandboxed,omitempty"`
}

func (i Instance) String() string {
	kind := ""
	if i.Headless {
		kind = ", headless"
	}
	return fmt.Sprintf("%s (Blender %s, pid %d%s)", cmp.Or(i.File, "unsaved"), i.Version, i.PID, kind)
}

func (i Instance) address() string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(i.Port)) }

func discoveryDir() string { return filepath.Join(StateDir(), "blenders") }

// Discover lists the running Blenders, and removes the files of those that crashed.
func Discover() []Instance {
	found := discoverIn(discoveryDir(), processAlive)
	if home, err := os.UserHomeDir(); err == nil && os.Getenv("BURIN_HOME") == "" {
		// A Flatpak has a state folder and process ids of its own.
		flatpak := filepath.Join(home, ".var/app/org.blender.Blender/.local/state/burin/blenders")
		found = append(found, discoverIn(flatpak, func(int) bool { return true })...)
	}
	slices.SortFunc(found, func(a, b Instance) int { return cmp.Compare(a.PID, b.PID) })
	return found
}

func discoverIn(dir string, alive func(pid int) bool) []Instance {
	var paths []string
	for _, folder := range withStoreCopies(dir) {
		entries, _ := os.ReadDir(folder) // no folder, no Blenders
		for _, entry := range entries {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	var found []Instance
	for _, path := range paths {
		instance, err := readInstance(path)
		if err != nil || filepath.Ext(path) != ".json" {
			continue
		}
		if (instance.Sandboxed || alive(instance.PID)) && listens(instance) {
			found = append(found, instance)
		} else {
			_ = os.Remove(path)
		}
	}
	return found
}

func readInstance(path string) (instance Instance, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &instance)
	}
	return instance, err
}

// listens returns false only if the connection is refused. A timeout may come from a Blender that is merely stuck.
func listens(instance Instance) bool {
	probe, err := net.DialTimeout("tcp", instance.address(), 200*time.Millisecond)
	if err != nil {
		return !isRefused(err)
	}
	_ = probe.Close()
	return true
}
