package blenderlink

import (
	"errors"
	"strings"
)

// Each of these reads as one line that ends with its remedy.
var (
	ErrNotRunning = errors.New("no Blender is running with Burin's add-on: start one with `burin launch`, " +
		"or run `burin install` once so that every Blender is reachable")
	ErrNotInstalled = errors.New("cannot find Blender: install it from blender.org or your package manager, " +
		"or set BURIN_BLENDER to its executable")
	ErrGone = errors.New("Blender quit or crashed: start it again with `burin launch`; " +
		"/restore in the chat offers the checkpoint from before the turn")
	ErrNotBurin = errors.New("this is not Burin's add-on, or its Blender is stuck: " +
		"check the address, and that the add-on is enabled there")
	ErrBusy         = errors.New("Blender is reachable but busy: wait for what it is doing to finish, then try again")
	ErrNewerRuntime = errors.New("a much newer Burin has used this Blender: update this one, or restart Blender")
	ErrOlderRuntime = errors.New("a much older Burin is in the middle of a turn in this Blender: " +
		"let it finish, then try again")
)

// Codes of a Refusal that callers act on.
const (
	UndoIsOff   = "undo_off"
	OthersEdits = "others"
	LeftStack   = "left_stack"
)

// Refusal is the add-on's reason for not serving a request.
type Refusal struct {
	Code     string   `json:"code"`
	Message  string   `json:"message"`
	Others   []string `json:"others"`
	Protocol int      `json:"protocol"`
}

func (r *Refusal) Error() string {
	switch r.Code {
	case UndoIsOff:
		return r.Message + ", so an edit could not be taken back: " +
			"turn it on in Blender under Edit > Preferences > System > Memory & Limits"
	case OthersEdits:
		return r.Message + " (" + strings.Join(r.Others, ", ") + "): add --force to go ahead"
	case LeftStack:
		return r.Message + ": /restore in the chat offers the checkpoint from before it"
	case "token":
		return "Blender refused the token: set BURIN_TOKEN to the one that " +
			"`burin install --keep-port` prints on its machine"
	case "unknown":
		return r.Message + ": an older Burin is in the middle of a turn, so let that finish and try again"
	case "protocol":
		if r.Protocol > addonProtocol {
			return "the add-on in Blender is newer than this program: update Burin"
		}
		return "the add-on in Blender is from Burin 0.2 or earlier: run `burin install` one last time, " +
			"then restart Blender. Later versions of Burin need no reinstall"
	case "internal":
		return "the add-on failed (" + r.Message + "): Blender's console has the traceback"
	}
	return r.Message
}

// Refused returns the refusal in err if it has this code.
func Refused(err error, code string) (*Refusal, bool) {
	refusal, ok := errors.AsType[*Refusal](err)
	return refusal, ok && refusal.Code == code
}
