package blenderlink

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// MaxFrame is the largest message in either direction, in bytes.
const MaxFrame = 64 << 20

var errMalformed = errors.New("malformed frame")

// frame is whatever the add-on sends: a reply, with its request's id, or an event.
type frame struct {
	ID     string          `json:"id"`
	Result json.RawMessage `json:"result"`
	Error  *Refusal        `json:"error"`

	Event  string `json:"event"`
	State  State  `json:"state"`
	Turn   string `json:"turn"`
	Reason string `json:"reason"`

	Input SidebarInput `json:"input"`
}

func encodeFrame(message any) ([]byte, error) {
	body, err := json.Marshal(message)
	if err != nil {
		return nil, err
	}
	if len(body) > MaxFrame {
		return nil, fmt.Errorf(
			"the request is %d MB, over the limit of %d MB: send less at once",
			len(body)>>20,
			MaxFrame>>20,
		)
	}
	return append(binary.BigEndian.AppendUint32(make([]byte, 0, 4+len(body)), uint32(len(body))), body...), nil
}

func readFrame(r io.Reader) (frame, error) {
	var size uint32
	if err := binary.Read(r, binary.BigEndian, &size); err != nil {
		return frame{}, err
	}
	if size > MaxFrame {
		return frame{}, fmt.Errorf("%w: %d bytes", errMalformed, size)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(r, body); err != nil {
		return frame{}, err
	}
	var f frame
	if err := json.Unmarshal(body, &f); err != nil {
		return frame{}, fmt.Errorf("%w: %w", errMalformed, err)
	}
	return f, nil
}
