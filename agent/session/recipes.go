package session

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"burin/agent/chat"
	"burin/agent/recipe"
	"burin/agent/toolset"
	"burin/blenderlink"
)

// Recipes returns the recipes of the open file.
func (s *Session) Recipes(ctx context.Context) (recipes []recipe.Recipe, err error) {
	err = s.link.Recipes(ctx, "", &recipes)
	return recipes, err
}

// Recipe returns the recipe with this name, or an error that lists the names that there are.
func (s *Session) Recipe(ctx context.Context, name string) (recipe.Recipe, error) {
	var found []recipe.Recipe
	if err := s.link.Recipes(ctx, strings.Trim(name, `"'`), &found); err != nil || len(found) == 0 {
		return recipe.Recipe{}, err
	}
	return found[0], nil
}

// Revisable returns the script to edit in place of one that a call ran, or says why there is none.
// For a recipe that is its present source, which may have changed since the call.
func (s *Session) Revisable(ctx context.Context, ran blenderlink.Script) (blenderlink.Script, error) {
	versions, err := s.link.Versions(ctx, ran.Name)
	if err != nil {
		return ran, err
	}
	at := slices.IndexFunc(versions, func(version blenderlink.Script) bool {
		return s.WithoutSecrets(version.Source) == strings.TrimPrefix(ran.Source, "\uFEFF")
	})
	switch {
	case at >= 0:
		return versions[at], nil
	case ran.Name != "":
		return versions[len(versions)-1], nil
	}
	return ran, errors.New("only a recipe or the latest script can be revised, and this call is neither: " +
		"/revert takes its turn back, and /py runs new code")
}

// Rewrite replaces the whole source of a script that Revisable returned.
func Rewrite(script blenderlink.Script, source string) Shortcut {
	// Only the lines that differ would be shorter, but this fails if another script has taken its place meanwhile.
	edits := []arguments{{"old": script.Source, "new": source}}
	return newShortcut("/edit "+script.Name, toolset.Revise, arguments{"name": optional(script.Name), "edits": edits})
}

func reviseCall(given arguments) chat.ToolCall {
	encoded, _ := json.Marshal(given) // plain values only
	return chat.ToolCall{ID: "by-hand", Name: toolset.Revise, Arguments: string(encoded)}
}
