package blenderlink

// Receipt says what a call or a turn changed.
type Receipt struct {
	Added   []Entry  `json:"added"`
	Removed []Entry  `json:"removed"`
	Changed []Entry  `json:"changed"`
	Outside []Effect `json:"outside"`
	// Selection says that what is selected or active changed.
	Selection bool `json:"selection,omitempty"`
	// Unexplained names code that the add-on could not follow, which may have changed more than is listed.
	Unexplained []string `json:"unexplained,omitempty"`
	// Incomplete says that the file was too large to be compared whole after that code.
	Incomplete bool `json:"incomplete,omitempty"`
	// Unlisted counts the entries beyond the add-on's limit.
	Unlisted int `json:"unlisted,omitempty"`
	// LostLooks lists the materials that an exporter, called by a script, could not carry. Only a call has them.
	LostLooks []LostLook `json:"lost_looks,omitempty"`
	// Steps is the number of undo steps of a turn: more than one if someone else edited in between.
	Steps int    `json:"steps,omitempty"`
	Label string `json:"label,omitempty"`
}

// Entry is one datablock.
type Entry struct {
	Type    string   `json:"type"`
	Name    string   `json:"name"`
	What    []string `json:"what,omitempty"`
	Details []Detail `json:"details,omitempty"`
	// Origin is "linked" or "override" for data from a library.
	Origin string `json:"origin,omitempty"`
	// Units holds, by data path, how Blender's interface shows the values of a detail.
	Units map[string]Unit `json:"units,omitempty"`
	// Settings holds, by data path, the type and the settings of each new modifier and constraint.
	Settings map[string]string `json:"settings,omitempty"`
	// Keys lists what is animated, on a datablock whose keys the call made or changed.
	Keys []Keyed `json:"keys,omitempty"`
	// Links lists the call's new links into nodes that were there before.
	Links []NodeLink `json:"links,omitempty"`
	// Faults are what the call left behind that is probably not meant.
	Faults []Fault `json:"faults,omitempty"`
	// The rest is measured on the evaluated object, for new and moved ones.
	Kind     string       `json:"kind,omitempty"`
	Bounds   [][3]float64 `json:"bounds,omitempty"`
	Vertices int          `json:"vertices,omitempty"`
	Faces    int          `json:"faces,omitempty"`
	// Floats says that a new object reaches neither the ground nor the rest of the scene.
	Floats bool `json:"floats,omitempty"`
	// Credit is the source, author and licence of an imported asset.
	Credit string `json:"credit,omitempty"`
}

// Keyed is an animated property, or the same property of several bones.
type Keyed struct {
	Path   string     `json:"path"`
	Axes   string     `json:"axes,omitempty"`
	Bones  int        `json:"bones,omitempty"`
	Frames [2]float64 `json:"frames"`
	Cycles bool       `json:"cycles,omitempty"`
}

// NodeLink runs from a node to an input of another.
type NodeLink struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Input string `json:"input"`
}

// Unit turns a stored value into the one that people see, such as radians into degrees.
type Unit struct {
	Factor float64 `json:"factor"`
	Symbol string  `json:"symbol"`
}

// Fault is a likely mistake, such as a boolean that changes nothing.
type Fault struct {
	Kind   string `json:"kind"`
	Detail string `json:"detail"`
}

// LostLook is a material that looks different in an exported file.
type LostLook struct {
	Material string   `json:"material"`
	Channels []string `json:"channels"`
}

// Detail is one changed value.
type Detail struct {
	What string `json:"what"`
	Path string `json:"path"`
	From any    `json:"from"`
	To   any    `json:"to"`
}

// Effect is something that undo cannot take back.
type Effect struct {
	Kind   string `json:"kind"`
	Detail string `json:"detail"`
}

// NewReceipt returns an empty receipt whose lists encode as [] rather than null.
func NewReceipt() *Receipt {
	return &Receipt{Added: []Entry{}, Removed: []Entry{}, Changed: []Entry{}, Outside: []Effect{}}
}

// Empty reports whether the receipt has nothing to tell. A nil receipt is empty.
func (r *Receipt) Empty() bool {
	if r == nil {
		return true
	}
	listed := len(r.Added) + len(r.Removed) + len(r.Changed) + len(r.Outside) + len(r.Unexplained)
	return listed == 0 && !r.Selection
}

// Abridged returns a copy with few enough entries for a model to read; Unlisted counts the rest.
func (r Receipt) Abridged() Receipt {
	const most = 50
	for _, entries := range []*[]Entry{&r.Added, &r.Removed, &r.Changed} {
		r.Unlisted += max(0, len(*entries)-most)
		*entries = (*entries)[:min(len(*entries), most)]
	}
	return r
}
