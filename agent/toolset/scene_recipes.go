package toolset

import (
	"encoding/json"
	"fmt"
	"strings"

	"burin/agent/words"
)

// The share of the scene's summary that all recipes may take, and that one may.
const (
	recipesBudget = 700
	recipeBudget  = 280
)

type recipeFacts struct {
	Name   string
	Values []struct {
		Name  string
		Value json.RawMessage
	}
}

func (r recipeFacts) String() string {
	text := fmt.Sprintf("Recipe %q:", r.Name)
	for i, value := range r.Values {
		setting := " " + value.Name + "=" + words.Clip(string(value.Value), 60)
		if len(text)+len(setting) > recipeBudget {
			return fmt.Sprintf("%s (+%d more)", text, len(r.Values)-i)
		}
		text += setting
	}
	return strings.TrimSuffix(text, ":")
}

// describeRecipes gives each recipe a line while there is room, and then only names the rest.
func describeRecipes(recipes []recipeFacts) string {
	text, rest := "", nameList{}
	for _, recipe := range recipes {
		if line := "\n" + recipe.String(); len(text)+len(line) <= recipesBudget-listBudget {
			text += line
		} else {
			rest = nameList{rest.Count + 1, append(rest.First, fmt.Sprintf("%q", recipe.Name))}
		}
	}
	if rest.Count > 0 {
		text += "\nOther recipes: " + rest.String()
	}
	return text
}
