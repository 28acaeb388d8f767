package session

import (
	"fmt"
	"strings"

	"burin/agent/recipe"
	"burin/agent/tool"
	"burin/agent/words"
	"burin/blenderlink"
)

// A conflict quotes this much of a line.
const maxQuotedLine = 60

// sourcesWithout takes each revision out of its recipe's present source, and asks the user what that needs.
func sourcesWithout(job *tool.Job, revisions []blenderlink.PastRevision) ([]blenderlink.Script, error) {
	var rebuilds []blenderlink.Script
	var conflicts []blenderlink.Conflict
	present := map[string]string{} // a turn may have revised one recipe twice
	for _, revision := range revisions {
		source, known := present[revision.Name]
		if !known {
			source = revision.Now
		}
		merged, clashes := recipe.Merge(revision.After, revision.Before, source)
		for _, clash := range clashes {
			conflicts = append(conflicts, asConflict(revision.Name, clash))
		}
		present[revision.Name] = merged
		rebuilds = append(rebuilds, blenderlink.Script{Name: revision.Name, Source: merged, Replaced: source})
	}
	if err := job.Overwrite(conflicts); err != nil {
		return nil, err
	}
	for i, rebuild := range rebuilds {
		job.Source = rebuild.Source
		if revisions[i].Unknown {
			if err := job.ApproveRecipe(rebuild.Name); err != nil {
				return nil, err
			}
		}
	}
	if len(rebuilds) > 1 {
		job.Source = "" // a later question may be about any of them
	}
	return rebuilds, nil
}

func asConflict(name string, clash recipe.Clash) blenderlink.Conflict {
	line := "the line `" + words.Clip(strings.TrimSpace(clash.Text), maxQuotedLine) + "`"
	conflict := blenderlink.Conflict{Type: "Recipe", Name: name, Property: line, Reason: "was changed since"}
	if clash.Removed {
		conflict.Reason = "was removed since"
	}
	return conflict
}

// recipeNames lists each rebuilt recipe once, in quotes.
func recipeNames(rebuilds []blenderlink.Script) string {
	var names []string
	listed := map[string]bool{}
	for _, rebuild := range rebuilds {
		if !listed[rebuild.Name] {
			names = append(names, fmt.Sprintf("%q", rebuild.Name))
		}
		listed[rebuild.Name] = true
	}
	return strings.Join(names, " and ")
}
