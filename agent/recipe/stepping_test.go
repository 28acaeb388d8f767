package recipe

import (
	"encoding/json"
	"testing"
)

func TestSteppingAValue(t *testing.T) {
	for _, c := range []struct {
		value       string
		part, steps int
		want        string
	}{
		{`{"kind":"int","value":12,"min":3,"max":24}`, 0, 1, "13"},
		{`{"kind":"int","value":20,"min":3,"max":24}`, 0, 10, "24"},
		{`{"kind":"int","value":40,"min":3,"max":24}`, 0, 1, "40"},
		{`{"kind":"int","value":40,"min":3,"max":24}`, 0, -1, "39"},
		{`{"kind":"float","value":0.2,"step":0.1}`, 0, 1, "0.3"},
		{`{"kind":"float","value":0.3,"step":0.1}`, 0, -3, "0"},
		{`{"kind":"float","value":0.004}`, 0, 1, "0.0041"},
		{`{"kind":"float","value":0}`, 0, -1, "-0.1"},
		{`{"kind":"bool","value":true}`, 0, 1, "false"},
		{`{"kind":"string","value":"oak","choices":["oak","pine","ash"]}`, 0, -1, "ash"},
		{`{"kind":"string","value":"free text"}`, 0, 1, "free text"},
		{`{"kind":"color","value":[0.8,0.98,0]}`, 1, 1, "0.8, 1, 0"},
		{`{"kind":"vector","value":[4,3]}`, 0, 1, "5, 3"},
	} {
		var value Value
		if err := json.Unmarshal([]byte(c.value), &value); err != nil {
			t.Fatal(err)
		}
		if got := Text(value.Stepped(c.part, c.steps, value.Increment())); got != c.want {
			t.Errorf("%s after %d steps is %s, want %s", c.value, c.steps, got, c.want)
		}
	}
}
