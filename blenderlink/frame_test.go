package blenderlink

import (
	"bytes"
	"testing"
)

func FuzzReadFrame(f *testing.F) {
	whole, _ := encodeFrame(request{"id": "1", "result": "椅子"})
	f.Add(whole)
	f.Add([]byte("HTTP/1.1 400"))
	f.Fuzz(func(t *testing.T, data []byte) {
		reader := bytes.NewReader(data)
		if _, err := readFrame(reader); err != nil {
			return
		}
		used := len(data) - reader.Len()
		if _, err := readFrame(bytes.NewReader(data[:used-1])); err == nil {
			t.Fatalf("the cut frame %q was accepted", data[:used-1])
		}
	})
}
