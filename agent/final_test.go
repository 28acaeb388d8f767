package agent_test

import (
	"encoding/json"
	"testing"

	"burin/agent"
	mock "burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

func withFinal(code string) mock.Reply {
	arguments, _ := json.Marshal(map[string]string{"code": code, "final": "It is up."})
	return calls(mock.Call{Name: "execute_blender_code", Arguments: string(arguments)})
}

// answerTo returns the last thing that the user reads.
func (r *rig) answerTo(script ...mock.Reply) (answer string) {
	r.server.Add(script...)
	Must(r.t, r.try(r.t.Context(), "move it up", func(event agent.Event) {
		if reply, ok := event.(agent.Replied); ok {
			answer = reply.Message.Text
		}
	}))
	return answer
}

func TestACleanScriptsFinalAnswerEndsTheTurn(t *testing.T) {
	r := newRig(t)
	Equal(t, r.answerTo(withFinal("D.objects['Cube'].location.z += 1")), "It is up.")
	r.b.Expect(t, "D.objects['Cube'].location.z", "1.0")
	r.restart()
	Equal(t, r.answerTo(done), "Done.") // the mock refuses a history in which a call has no result
}

func TestAScriptWithNewsGoesBackToTheModel(t *testing.T) {
	r := newRig(t)
	for _, code := range []string{
		"D.objects['Nope'].location.z += 1",
		"D.objects['Cube'].location.z += 0",
		"D.objects['Cube'].modifiers.clear()",
		"D.objects['Cube'].location.z += 1; print('check me')",
		"kit.add('cube', 'Hovering', (9, 9, 9))",
	} {
		if answer := r.answerTo(withFinal(code), done); answer != "Done." {
			t.Errorf("%s ended the turn with %q", code, answer)
		}
	}
}
