// Package resultjson is the JSON form of a tool call's result, for `burin call`, `burin run --json` and MCP.
package resultjson

import (
	"cmp"

	"burin/agent/tool"
	"burin/blenderlink"
)

// Result is the object that docs/scripting.md documents. None of its fields is ever null.
type Result struct {
	OK      bool                 `json:"ok"`
	Status  string               `json:"status"`
	Text    string               `json:"text"`
	Images  []string             `json:"images"`
	Seconds float64              `json:"seconds"`
	Receipt *blenderlink.Receipt `json:"receipt"`
}

// From converts a result.
func From(result tool.Result) Result {
	images := []string{}
	for _, image := range result.Images {
		images = append(images, image.Path)
	}
	return Result{
		OK:      result.Status == tool.OK,
		Status:  string(result.Status),
		Text:    result.Text,
		Images:  images,
		Seconds: result.Duration.Seconds(),
		Receipt: cmp.Or(result.Receipt, blenderlink.NewReceipt()),
	}
}
