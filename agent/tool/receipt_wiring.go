package tool

import (
	"fmt"
	"strings"

	"burin/agent/words"
	"burin/blenderlink"
)

// describeKeys gives one fact such as "keyed location z 1..49 looping, rotation of 8 bones 1..24", or none.
func describeKeys(keys []blenderlink.Keyed) []string {
	var parts []string
	for _, keyed := range keys {
		part := strings.TrimSpace(pathShortener.Replace(keyed.Path) + " " + keyed.Axes)
		if keyed.Bones > 0 {
			part += " of " + words.Count(keyed.Bones, "bone")
		}
		part += fmt.Sprintf(" %g..%g", keyed.Frames[0], keyed.Frames[1])
		if keyed.Cycles {
			part += " looping"
		}
		parts = append(parts, part)
	}
	return listedAfter("keyed", parts)
}

func describeLinks(links []blenderlink.NodeLink) []string {
	var parts []string
	for _, link := range links {
		parts = append(parts, link.From+" → "+link.To+"."+link.Input)
	}
	return listedAfter("linked", parts)
}

func listedAfter(verb string, parts []string) []string {
	if len(parts) == 0 {
		return nil
	}
	return []string{verb + " " + strings.Join(parts, ", ")}
}
