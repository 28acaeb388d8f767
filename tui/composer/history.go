package composer

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
)

const (
	keptPrompts = 200
	longestKept = 16 << 10
)

// History is the prompts sent before, across runs.
type History struct {
	// Clean blanks out secrets before a prompt reaches the disk.
	Clean func(string) string

	file    string
	prompts []string
	at      int
	draft   string
}

type historyFile struct {
	Format  int      `json:"format"`
	Prompts []string `json:"prompts"`
}

func loadHistory(file string) History {
	var stored historyFile
	data, _ := os.ReadFile(file)
	_ = json.Unmarshal(data, &stored) // conversations hold the prompts too, so a missing file loses nothing
	return History{file: file, prompts: stored.Prompts, at: len(stored.Prompts)}
}

func (h *History) add(text string) {
	if strings.TrimSpace(text) != "" && (len(h.prompts) == 0 || h.prompts[len(h.prompts)-1] != text) {
		h.prompts = append(h.prompts[max(0, len(h.prompts)-keptPrompts):], text)
		if h.file != "" && len(text) <= longestKept {
			h.save(h.Clean(text))
		}
	}
	h.at, h.draft = len(h.prompts), ""
}

// save rereads the file first, since another Burin may have added to it.
func (h *History) save(text string) {
	prompts := append(loadHistory(h.file).prompts, text)
	data, _ := json.Marshal(historyFile{1, prompts[max(0, len(prompts)-keptPrompts):]})
	if os.MkdirAll(filepath.Dir(h.file), 0o700) == nil && os.WriteFile(h.file+".tmp", data, 0o600) == nil {
		_ = os.Rename(h.file+".tmp", h.file)
	}
}

func (h *History) move(by int, current string) string {
	next := h.at + by
	if next < 0 || next > len(h.prompts) {
		return current
	}
	if h.at == len(h.prompts) {
		h.draft = current
	}
	h.at = next
	if next == len(h.prompts) {
		return h.draft
	}
	return h.prompts[next]
}
