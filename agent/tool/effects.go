package tool

import (
	"fmt"
	"slices"
	"strings"

	"burin/blenderlink"
)

// A question names this many subjects of one kind, and counts the rest.
const maxNamed = 6

// effectWording is what a kind of effect is called in a question before it happens, and in the receipt afterwards.
type effectWording struct{ planned, done string }

var effectWords = map[string]effectWording{
	"write":       {"write", "wrote"},
	"folder":      {"create the folder", "created the folder"},
	"fill":        {"write or replace files in", "wrote files in"},
	"change":      {"change the file", "wrote to"},
	"replace":     {"replace", "replaced"},
	"delete":      {"delete", "deleted"},
	"move":        {"move", "moved"},
	"save":        {"save the .blend file as", "saved"},
	"save_over":   {"save the .blend file and so replace", "saved over"},
	"load":        {"replace the open file, unsaved work included:", "loaded"},
	"quit":        {"quit Blender:", "quit Blender:"},
	"preferences": {"change preferences:", "changed preferences:"},
	"process":     {"start or signal a process:", "ran"},
	"network":     {"use the network:", "used the network:"},
	"timer":       {"leave a timer running:", "left a timer running:"},
	"handler":     {"leave a handler behind:", "left a handler behind:"},
	"unhook":      {"remove a handler:", "removed a handler:"},
	"thread":      {"leave a thread running:", "left a thread running:"},
	"register":    {"leave registered:", "left registered:"},
	"pixels": {
		"change unsaved pixels of which no copy can be kept, in the image",
		"changed, with no copy kept, the pixels of",
	},
	"interface": {"change the interface:", "changed the interface:"},
	"linked":    {"change linked data:", "changed linked data, which is not saved with this file:"},
	"job":       {"start", "started"},
}

// What each kind of grant allows in its folder.
var grantWords = map[string]string{
	"write":     "write and replace files",
	"delete":    "delete files",
	"move":      "move files",
	"save":      "save .blend files",
	renderGrant: "replace files with renders or exports",
}

func wordsFor(kind string) effectWording {
	if words, known := effectWords[kind]; known {
		return words
	}
	return effectWording{planned: kind + ":", done: kind + ":"}
}

func describeEffect(effect blenderlink.Effect) string {
	return wordsFor(effect.Kind).done + " " + effect.Detail
}

// describeIntent completes "This call wants to …".
func describeIntent(question blenderlink.Question) string {
	var kinds, parts []string
	subjects := map[string][]string{}
	for _, effect := range question.Effects {
		if !slices.Contains(kinds, effect.Kind) {
			kinds = append(kinds, effect.Kind)
		}
		subjects[effect.Kind] = append(subjects[effect.Kind], effect.Detail)
	}
	for _, kind := range kinds {
		parts = append(parts, wordsFor(kind).planned+" "+nameSome(subjects[kind]))
	}
	text := strings.Join(parts, ", and ")
	if question.SideFiles {
		text += ", with any new files that the export puts beside it"
	}
	if question.Unkept {
		text += " (no copy of the old contents can be kept, so this cannot be taken back)"
	}
	return text
}

// nameSome lists all the names if they are few, and otherwise the first, the last and how many lie between.
func nameSome(names []string) string {
	if len(names) <= maxNamed {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s, %d more and %s", names[0], len(names)-2, names[len(names)-1])
}

// describeGrants completes "Let it …". All grants of one question have the same folder, so it names only the first.
func describeGrants(grants []blenderlink.Grant) string {
	if len(grants) == 0 {
		return ""
	}
	var allowed []string
	for _, grant := range grants {
		allowed = append(allowed, grantWords[grant.Kind])
	}
	return strings.Join(allowed, " and ") + " in and below " + grants[0].Folder
}
