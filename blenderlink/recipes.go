package blenderlink

import "context"

// Recipes decodes the list of the open file's recipes. With a name, the list has that one alone, or is refused.
func (l *Link) Recipes(ctx context.Context, name string, recipes any) error {
	return l.ask(ctx, request{"op": "recipes", "name": name}, recipes)
}
