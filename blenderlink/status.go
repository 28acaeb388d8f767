package blenderlink

// State is what a Blender says about itself.
type State struct {
	Version  string `json:"version"`
	PID      int    `json:"pid"`
	Headless bool   `json:"headless"`
	File     string `json:"file"`
	// Document changes when a file is loaded, but not when it is saved under another name.
	Document string `json:"document"`
	Mode     string `json:"mode"`
	Unsaved  bool   `json:"unsaved"`
	// Revision grows whenever the scene may have changed.
	Revision int `json:"revision"`
	// Latest is the id of the turn that edited last.
	Latest string `json:"latest"`
	// Undone holds "undone" or "partly undone", by turn id.
	Undone map[string]string `json:"undone"`
	// Redoable holds the ids of the undone turns whose steps no later edit has dropped.
	Redoable map[string]bool `json:"redoable"`
	// Reverted says by turn id whether a revert has taken the turn back. A turn that is missing here stays as it was.
	Reverted map[string]bool `json:"reverted"`
}

// Status is the link's view of Blender. State is the last one known, also while disconnected.
type Status struct {
	State
	Connected bool
	Busy      bool
	// Waiting names what the user is doing while a call waits for them.
	Waiting string
}
