package tui

import (
	"burin/tui/plain"
	"burin/tui/status"
	"burin/tui/transcript"
)

var (
	triesWithModel = [3]transcript.Try{
		{Type: "Build a wooden stool with three legs", Does: "ask in your own words"},
		{Type: "/analyze", Does: "check the scene for faults"},
		{Type: "/look", Does: "see the scene from here"},
	}
	triesWithoutModel = [3]transcript.Try{
		{Type: "/login", Does: "set up a model, or find a local one"},
		{Type: "/demo", Does: "watch Burin build a ship, with no key"},
		{Type: "/py print(len(D.objects))", Does: "run Python in Blender"},
	}
)

// clearTranscript starts a transcript that holds only the welcome.
func (m *model) clearTranscript() {
	m.transcript = transcript.New(m.theme)
	m.transcript.Say(transcript.Opening, "")
}

func (m *model) welcome() transcript.Welcome {
	welcome := transcript.Welcome{Blender: "No Blender is connected. /blender starts one.", Tries: triesWithModel}
	if m.ModelName == "" {
		welcome.Tries = triesWithoutModel
	}
	switch {
	case m.blender.Connected && m.blender.File == "":
		welcome.Blender = "Connected to " + status.BlenderName(m.blender.Version) + ", in a new file"
	case m.blender.Connected:
		welcome.Blender = "Connected to " + status.BlenderName(
			m.blender.Version,
		) + ", in " + plain.Line(
			status.FileName(m.blender.File),
		)
	case m.task != nil:
		welcome.Blender = "Looking for Blender…"
	}
	return welcome
}
