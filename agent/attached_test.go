package agent_test

import (
	"image"
	"image/draw"
	"testing"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/picture"
	mock "burin/agent/provider/providertest"
	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

func TestAnAttachedPictureStaysTheReferenceInLaterTurns(t *testing.T) {
	r := newRig(t, done)
	store := picture.Store{Dir: t.TempDir()}
	r.Runner.Tools = toolset.All(toolset.Setup{Pictures: store})
	page := image.NewGray(image.Rect(0, 0, 200, 200))
	draw.Draw(page, image.Rect(20, 20, 180, 100), image.White, image.Point{}, draw.Src)
	attached, err := store.Save(page)
	Must(t, err)
	Must(t, r.Ask(t.Context(), agent.Prompt{Text: "like this", Images: []chat.Image{attached}}, func(agent.Event) {}))

	compare := mock.Call{Name: toolset.Screenshot, Arguments: `{"reference": "attached", "shading": "wireframe"}`}
	r.ask("how close is it?", calls(compare), done)
	Contains(t, r.server.Requests()[2].Last(2), "outlines agree", "2.00 in the reference")
}
