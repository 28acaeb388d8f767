package toolset_test

import (
	"context"
	"strings"
	"testing"

	"burin/agent/tool"
	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

func TestOnlyTheUserOverwritesAConflict(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		const script = "HEIGHT = 1\nkit.add('cube', 'Post', (5, 0, 0)).location.z = HEIGHT"
		b.call(toolset.ExecuteCode, args{"code": script, "name": "post"})
		b.python(`D.objects["Post"].location.z = 7`)
		taller := args{"name": "post", "values": args{"HEIGHT": 2}}

		answer, questions := tool.Answer{Choice: tool.No, Reason: "I put it there"}, 0
		b.runner.SetPolicy(tool.AskNothing)
		b.runner.Ask = func(_ context.Context, question tool.Question) (tool.Answer, error) {
			questions++
			Contains(t, question.Action, "overwrite", `Object "Post": location was changed since`)
			return answer, nil
		}
		b.refuses(taller, `Object "Post": location`, "I put it there")

		answer = tool.Answer{Choice: tool.Once}
		b.call(toolset.Revise, taller)
		b.Expect(t, `D.objects["Post"].location.z`, "2.0")
		Equal(t, questions, 2)
	})
}

func TestACutIntoARecipesMeshIsOneConflict(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		const script = "SIDES = 6\nkit.extrude('Plate', kit.circle(1, (0, 0), SIDES), 1)"
		b.call(toolset.ExecuteCode, args{"code": script, "name": "plate"})
		b.python(`kit.faces("Plate", facing="top").inset(0.2)`)
		asked := ""
		b.runner.Ask = func(_ context.Context, question tool.Question) (tool.Answer, error) {
			asked = question.Action
			return tool.Answer{Choice: tool.No}, nil
		}
		b.refuses(args{"name": "plate", "values": args{"SIDES": 8}}, `Mesh "Plate": geometry`)
		Equal(t, strings.Count(asked, `Mesh "Plate"`), 1)
	})
}
