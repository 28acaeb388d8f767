package blenderlink

import (
	"context"
	"errors"
)

// ScriptValues is a script with the values that its top-level constants have.
type ScriptValues struct {
	Code   string
	Values []ScriptValue
}

// ScriptValue is a top-level constant.
type ScriptValue struct {
	Name  string
	Value any
}

// SetValues returns a script with some of its constants changed, each given as a person would type it.
// Blender only reads the script, and runs none of it.
func (l *Link) SetValues(ctx context.Context, code string, values map[string]string) (ScriptValues, error) {
	c, err := l.connection(ctx)
	if err != nil {
		return ScriptValues{}, err
	}
	var reply struct {
		ScriptValues
		Problem string
	}
	if err := c.ask(ctx, request{"op": "values", "code": code, "values": values}, &reply); err != nil {
		return ScriptValues{}, err
	}
	if reply.Problem != "" {
		return ScriptValues{}, errors.New(reply.Problem)
	}
	return reply.ScriptValues, nil
}
