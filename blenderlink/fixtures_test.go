package blenderlink

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"testing"
)

// readFixture decodes a file that the Python tests read too. A field that Go does not know is an error.
func readFixture(t *testing.T, name string, value any) {
	t.Helper()
	data, err := os.ReadFile("../testdata/protocol/" + name)
	if err != nil {
		t.Fatal(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(value); err != nil {
		t.Fatal(err)
	}
}

func TestTheSharedFramesAreRead(t *testing.T) {
	var cases []struct {
		Name, Hex, ID string
		Malformed     bool
	}
	readFixture(t, "frames.json", &cases)
	for _, c := range cases {
		data, _ := hex.DecodeString(c.Hex)
		got, err := readFrame(bytes.NewReader(data))
		if errors.Is(err, errMalformed) != c.Malformed || got.ID != c.ID {
			t.Errorf("%s: got the id %q and the error %v", c.Name, got.ID, err)
		}
	}
}

func TestTheSharedReceiptIsRead(t *testing.T) {
	var receipt Receipt
	readFixture(t, "receipt.json", &receipt)
	if receipt.Added[0].Bounds[1][2] != 2 || receipt.Changed[0].Details[0].Path != "location" || !receipt.Incomplete {
		t.Fatalf("got %+v", receipt)
	}
}
