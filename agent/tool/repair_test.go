package tool_test

import (
	"encoding/json"
	"testing"

	"burin/agent/toolset"
)

var tools = toolset.All(toolset.Setup{})

// repairs gives a tool, its arguments, and what runs, or "" if they are refused.
var repairs = [][3]string{
	{"make_material", `{"objects":"[\"Cube\"]","roughness":" 0.3"}`, `{"objects":["Cube"],"roughness":0.3}`},
	{"make_material", `{"objects":"['A', 'B']","slot":"null","name":"12"}`, `{"name":"12","objects":["A","B"]}`},
	{"make_material", `{"objects":"Cube","name":"null"}`, `{"name":"null","objects":["Cube"]}`},
	{"make_material", `{"objects":"12"}`, `{"objects":["12"]}`},
	{"make_material", `{"objects":"null"}`, `{"objects":["null"]}`},
	{"make_material", `{"objects":"A, B"}`, `{"objects":["A, B"]}`},
	{"make_material", `"{\"alpha\":\"1e-1\"}"`, `{"alpha":0.1}`},
	{"make_material", "```json\n{\"alpha\":1}\n```", `{"alpha":1}`},
	{"light_scene", `{"style":"Studio ","camera":"True"}`, `{"camera":true,"style":"studio"}`},
	{"get_scene_info", `{"details":"FACES"}`, `{"details":["faces"]}`},
	{"import_asset", `{"location":"[\"1\", 2, 3]"}`, `{"location":[1,2,3]}`},
	{"export_asset", `{"path":"a","lods":"3"}`, `{"lods":3,"path":"a"}`},
	{"export_asset", `{"path":"a","lods":"[0.5]"}`, `{"lods":[0.5],"path":"a"}`},
	{"revise", `{"edits":"{\"old\":\"1\",\"new\":\"\"}"}`, `{"edits":[{"new":"","old":"1"}]}`},
	{"revise", `{"edits":["{\"old\":\"a\",\"new\":\"b\"}"]}`, `{"edits":[{"new":"b","old":"a"}]}`},
	{"revise", `{"values":"{\"A\":\"1\",\"B\":null}"}`, `{"values":{"A":"1","B":null}}`},
	{"execute_blender_code", `{"code":"\n~~~ Python\r\nx = 1\r\n~~~\n"}`, `{"code":"x = 1"}`},
	{"execute_blender_code", "{\"code\":\"```\\nx = '```'\\n```\"}", "{\"code\":\"x = '```'\"}"},
	{"execute_blender_code", `{"code":"~~~\na\n~~~\nor\n~~~\nb\n~~~"}`, `{"code":"~~~\na\n~~~\nor\n~~~\nb\n~~~"}`},
	{"execute_blender_code", "{\"code\":\"```python x = 1```\"}", `{"code":"x = 1"}`},
	{"execute_blender_code", `{"code":"  ~~~py\n  if a:\n\n    b()\n  ~~~"}`, `{"code":"if a:\n\n  b()"}`},
	{"execute_blender_code", `{"code":"  # note\nx = 1"}`, `{"code":"  # note\nx = 1"}`},
	{"execute_blender_code", `{"code":"~~~sh\nls\n~~~"}`, `{"code":"~~~sh\nls\n~~~"}`},
	{"make_material", `{'objects': ('A "1"', "B's",), 'slot': None,}`, `{"objects":["A \"1\"","B's"]}`},
	{"make_material", `{"alpha":".3","slot":"None","wear":"","name":12}`, `{"alpha":0.3,"name":"12"}`},
	{"make_material", `{"arguments":"{\"objects\":\"Cube (1)\"}"}`, `{"objects":["Cube (1)"]}`},
	{"import_asset", `{"location":"(1, -.5, 3.25)"}`, `{"location":[1,-0.5,3.25]}`},
	{"light_scene", `{"style":["soft"],"camera":1}`, `{"camera":true,"style":"soft"}`},
	{"execute_blender_code", "{\"code\":\"if True:\n\tf(.5,)\"}", `{"code":"if True:\n\tf(.5,)"}`},
	{"execute_blender_code", `{"code":"f("a")"}`, ""},
	{"execute_blender_code", `{"code":"x = 1`, ""},
	{"light_scene", `{"style":["soft","studio"]}`, ""},
	{"make_material", `{"roughness":"0,3"}`, ""},
	{"make_material", `{"roughness":"NaN"}`, ""},
	{"make_material", `{"roughness":"2"}`, ""},
	{"make_material", `{"slot":"1.5"}`, ""},
	{"make_material", `{"objects":""}`, ""},
	{"make_material", `{"objects":[null]}`, ""},
	{"light_scene", `{"style":"stud"}`, ""},
	{"import_asset", `{"location":1}`, ""},
}

func TestArgumentsWithOneMeaningAreRepaired(t *testing.T) {
	for _, repair := range repairs {
		called, _ := tools.Find(repair[0])
		if got, err := called.Validate(repair[1]); string(got) != repair[2] {
			t.Errorf("%s became %s (%v), want %s", repair[1], got, err, repair[2])
		}
	}
}

func FuzzRepair(f *testing.F) {
	for _, repair := range repairs {
		f.Add(repair[1])
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, called := range tools {
			once := called.Repair(text)
			if once != text && !json.Valid([]byte(once)) {
				t.Fatalf("%s: %q became %q, which is not JSON", called.Name, text, once)
			}
			if twice := called.Repair(once); twice != once {
				t.Fatalf("%s: %q became %q, and then %q", called.Name, text, once, twice)
			}
		}
	})
}
