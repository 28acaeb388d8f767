package blenderlink

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"burin/addon"
)

const (
	// addonProtocol covers frames, the greeting and the load request: all that the installed add-on knows.
	addonProtocol = 2
	// runtimeProtocol covers every other request, and what a kit and a runtime expect of each other.
	runtimeProtocol = 1
)

// Build is the Python that a client sends to Blender.
type Build struct {
	// Version decides whether its runtime replaces the one that is running.
	Version string
	Files   addon.Bundle
}

// greeting is the add-on's answer to hello and to load.
type greeting struct {
	Instance string   `json:"instance"`
	Builds   []string `json:"builds"`
	// Runtime is nil until a client has sent one.
	Runtime *struct {
		Hash     string `json:"hash"`
		Version  []int  `json:"version"`
		Protocol int    `json:"protocol"`
	} `json:"runtime"`
	State State `json:"state"`
}

// offerBuild sends the build unless Blender is known to have it, and updates the greeting with the outcome.
// The add-on takes the runtime if it is no older than the present one, as soon as no turn runs.
func (l *Link) offerBuild(ctx context.Context, c *conn, hello *greeting) (buildHash string, err error) {
	buildHash = l.Build.Files.Hash()
	runtimeHash, version := l.Build.Files.Under("runtime").Hash(), versionNumbers(l.Build.Version)
	known := slices.Contains(hello.Builds, buildHash)
	if known && hello.Runtime != nil && hello.Runtime.Hash == runtimeHash {
		return buildHash, nil
	}
	load := request{"op": "load", "build": buildHash, "hash": runtimeHash, "version": version}
	if !known {
		load["files"] = l.Build.Files
	}
	switch err := l.waitMarkingBusy(ctx, c.send(load)[0], hello); {
	case err != nil:
		return "", err
	case hello.Runtime != nil && hello.Runtime.Protocol == runtimeProtocol:
		return buildHash, nil
	case hello.Runtime != nil && slices.Compare(hello.Runtime.Version, version) > 0:
		return "", ErrNewerRuntime
	}
	return "", ErrOlderRuntime
}

func versionNumbers(version string) (numbers []int) {
	for part := range strings.SplitSeq(version, ".") {
		number, _ := strconv.Atoi(part) // a version holds only digits and dots
		numbers = append(numbers, number)
	}
	return numbers
}
