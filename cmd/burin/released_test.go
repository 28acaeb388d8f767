package main_test

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"burin/agent"
	"burin/agent/history"
	"burin/agent/provider"
	mock "burin/agent/provider/providertest"
	"burin/agent/session"
	"burin/agent/tool"
	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
	"burin/cmd/internal/config"
)

const (
	releasedConversation = "270102-mr2jw4"
	releasedCheckpoint   = "51e38ab3142e1aad"
)

// unpackReleased fills Burin's home as version 0.2.0 left it, for a user whose boat.blend is in the work folder.
func unpackReleased(t *testing.T, home, work string) {
	Must(t, os.CopyFS(home, os.DirFS("../../testdata/released")))
	conversation := filepath.Join(home, "history", releasedConversation+".jsonl")
	checkpoint := filepath.Join(home, "checkpoints", releasedCheckpoint)
	folders := strings.NewReplacer("$BURIN_HOME", home, "$WORK", work)
	for _, path := range []string{conversation, checkpoint + ".json"} {
		text, err := os.ReadFile(path)
		Must(t, err)
		Must(t, os.WriteFile(path, []byte(folders.Replace(string(text))), 0o600))
	}

	compressed, err := os.Open(checkpoint + ".blend.gz")
	Must(t, err)
	defer compressed.Close()
	reader, err := gzip.NewReader(compressed)
	Must(t, err)
	scene, err := io.ReadAll(reader)
	Must(t, err)
	boat := filepath.Join(work, "boat.blend")
	Must(t, os.WriteFile(checkpoint+".blend", scene, 0o600))
	Must(t, os.WriteFile(boat, scene, 0o600))

	// Version 0.2.0 finds a file's conversation through a pointer that is named after the file's path.
	sum := sha256.Sum256([]byte(boat))
	pointer := filepath.Join(home, "history", "current", hex.EncodeToString(sum[:12]))
	Must(t, os.Mkdir(filepath.Dir(pointer), 0o700))
	Must(t, os.WriteFile(pointer, []byte(releasedConversation), 0o600))
}

// This covers what only the chat uses: key bindings and /restore. The scripts named released_* cover the rest.
func TestReleasedBindingsAndCheckpointOpen(t *testing.T) {
	home, work := t.TempDir(), t.TempDir()
	t.Setenv("BURIN_HOME", home)
	unpackReleased(t, home, work)
	settings, err := config.Load(nil)
	Must(t, err)
	if want := map[string][]string{"undo": {"ctrl+z", "f5"}}; !reflect.DeepEqual(settings.Bindings, want) {
		t.Errorf("the bindings are %v, want %v", settings.Bindings, want)
	}

	b := Own(t, blenderlink.Launch{})
	assistant := &agent.Agent{Runner: &tool.Runner{Link: b.Link}, Store: history.Store{Root: home}}
	chat := session.New(assistant)
	checkpoints, err := chat.Checkpoints(t.Context())
	Must(t, err)
	if len(checkpoints) != 1 || checkpoints[0].Prompt != "add a sail like this" {
		t.Fatalf("the checkpoints are %+v, want the one from before the sail", checkpoints)
	}
	restored, err := chat.Restore(t.Context(), checkpoints[0])
	Must(t, err)
	Contains(t, restored.Path, filepath.Join(work, "boat.restored-"))
	b.Expect(t, "names(), len(D.objects['Hull'].data.polygons)", "('Camera Cube Hull Light Mast', 6)")
	Contains(t, assistant.Conversation().Markdown(), "The hull is there.", "The mast stands.")
}

// The mock refuses what Claude would: another provider's reasoning, a call without its result, or empty text.
func TestAReleasedConversationCarriesOnWithClaude(t *testing.T) {
	home, work := t.TempDir(), t.TempDir()
	unpackReleased(t, home, work)
	b := Own(t, blenderlink.Launch{File: filepath.Join(work, "boat.blend")})
	server := mock.New(t, "anthropic", mock.Reply{Text: "It has a sail."})
	anthropic, _ := provider.Named("anthropic")
	assistant := &agent.Agent{
		Runner: newRunner(t, b),
		Store:  history.Store{Root: home},
		Model:  provider.New(provider.Endpoint{Provider: anthropic, BaseURL: server.URL, Model: "claude-sonnet-5-5"}),
	}
	Must(t, assistant.Ask(t.Context(), agent.Prompt{Text: "what is on the boat?"}, func(agent.Event) {}))
	Equal(t, len(server.Requests()), 1)
	Contains(t, string(server.Latest().Raw), "The anchor is down.", "add a sail", `"tool_result"`, "image/jpeg")
}
