package toolset

import (
	"fmt"
	"strings"

	"burin/agent/words"
)

// marksBudget is the share of the scene's summary, in bytes, that the list of marks may take.
const marksBudget = 1100

// marksUsage is not in the system prompt, because most prompts come without marks.
const marksUsage = "\nIn scripts, kit.faces(obj, marked=True) gives the marked faces, and kit.marks()[i] has .object, " +
	".objects, .point, .normal, .radius and .path (points along it), in world space. " +
	"In a revision only new lines get these marks, and parts stand where the script put them."

// markFacts says what an annotation stroke or the 3D cursor lies on.
type markFacts struct {
	// Kind is "loop", "line" or "cursor".
	Kind string
	// Objects starts with the Enclosed ones, which lie wholly inside a loop. Faces are those of the first.
	Objects  []string
	Enclosed int
	Faces    nameList
	Point    vector
	Normal   *vector
	Radius   float64
	Ends     [2]vector
	// Watched is false for a mark that was there before Burin was.
	Watched bool
}

func describeMarks(marks []markFacts) string {
	if len(marks) == 0 {
		return ""
	}
	text := "\nThe user's marks, which \"here\" and \"this\" refer to:"
	for i, mark := range marks {
		line := fmt.Sprintf("\n  [%d] %s", i, words.Clip(mark.String(), rowBudget))
		if len(text)+len(line) > marksBudget {
			text += fmt.Sprintf("\n  (+%d more)", len(marks)-i)
			break
		}
		text += line
	}
	return text + marksUsage
}

func (m markFacts) String() string {
	parts := []string{strings.Replace(m.Kind, "cursor", "3D cursor", 1) + " " + m.place()}
	if m.Faces.Count > 0 {
		parts = append(parts, "faces "+m.Faces.String())
	}
	parts = append(parts, "point "+m.Point.String())
	if m.Normal != nil {
		parts = append(parts, "normal "+m.Normal.String())
	}
	switch m.Kind {
	case "loop":
		parts = append(parts, fmt.Sprintf("radius %g", m.Radius))
	case "line":
		parts = append(parts, fmt.Sprintf("from %s to %s", m.Ends[0], m.Ends[1]))
	}
	if others := m.Objects[min(len(m.Objects), max(1, m.Enclosed)):]; len(others) > 0 {
		parts = append(parts, "also over "+nameList{len(others), others}.String())
	}
	if !m.Watched {
		parts = append(parts, "made before this chat, so it may be old")
	}
	return strings.Join(parts, "; ")
}

func (m markFacts) place() string {
	switch {
	case len(m.Objects) == 0:
		return "in empty space"
	case m.Enclosed > 0:
		return "around " + nameList{m.Enclosed, m.Objects[:m.Enclosed]}.String()
	}
	return "on " + m.Objects[0]
}
