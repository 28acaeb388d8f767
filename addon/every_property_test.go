package addon_test

import (
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

var propertySample = flag.Int("properties", 150, "how many properties to write in each file; 0 writes all")

//go:embed testdata/every_property.py
var propertyWalker string

// Neither Blender nor Burin takes back all of these, and then the receipt must say so.
var interfaceSetting = regexp.MustCompile(`tool_settings|keying_sets_all|is_expanded`)

// propertyWrite is one line of Python that gives one property another value.
type propertyWrite struct{ Block, Target, Value string }

const excludedCrowd = `
off = D.collections.new('Off'); C.scene.collection.children.link(off)
for o in [o for o in D.objects if o.name != 'Cube']:
    for holder in o.users_collection: holder.objects.unlink(o)
    off.objects.link(o)
for i in range(400): off.objects.link(D.objects.new(f'Filler{i}', None))
C.view_layer.layer_collection.children['Off'].exclude = True
C.view_layer.objects.active = D.objects['Cube']`

// The walker finds the properties and reads their values, and shares no code with the snapshots.
func TestEveryPropertyIsNamedRolledBackAndUndone(t *testing.T) {
	for size, more := range map[string]string{"small": "", "large": excludedCrowd} {
		t.Run(size, func(t *testing.T) {
			Each(t, func(t *testing.T, b *Blender) {
				b.User(t, "Fill", everything+more)
				b.Script(t, propertyWalker)
				var rounds [][]propertyWrite
				listed := b.Eval(t, fmt.Sprintf("bpy.app.driver_namespace['rounds'](%d)", *propertySample))
				Must(t, json.Unmarshal([]byte(listed), &rounds))
				changed := 0
				for _, round := range rounds {
					changed += checkWrites(t, b, round)
				}
				t.Logf("%d writes changed their property", changed)
				if changed < 100 {
					t.Fatalf("only %d writes changed their property", changed)
				}
			})
		})
	}
}

// checkWrites takes writes that each concern another datablock, and returns how many had an effect.
func checkWrites(t *testing.T, b *Blender, writes []propertyWrite) (changed int) {
	var code strings.Builder
	targets := make([]string, len(writes))
	for i, write := range writes {
		targets[i] = write.Target
		fmt.Fprintf(&code, "try: %s = %s\nexcept Exception: pass\n", write.Target, write.Value)
	}
	asJSON, err := json.Marshal(targets)
	Must(t, err)
	read := func() (values []string) {
		Must(t, json.Unmarshal([]byte(b.Eval(t, "bpy.app.driver_namespace['read']("+string(asJSON)+")")), &values))
		return values
	}
	before := read()
	saidToRemain := false
	excused := func(i int) bool { return saidToRemain && interfaceSetting.MatchString(targets[i]) }
	expectAsBefore := func(when string) {
		for i, value := range read() {
			if value != before[i] && !excused(i) {
				t.Errorf("after %s, %s is %s and was %s", when, targets[i], value, before[i])
			}
		}
	}

	finished := false
	defer func() {
		if !finished { // if Blender crashed, its backtrace names a line of this
			t.Log("the script was:\n" + code.String())
		}
	}()
	u := begin(t, b.Link, "test")
	if left := u.expect(code.String()+"1/0", blenderlink.Failed).Receipt; left != nil {
		saidToRemain = len(left.Outside) > 0
	}
	expectAsBefore("a rollback")
	u.run(code.String())
	receipt := u.end()
	for i, value := range read() {
		if value == before[i] || excused(i) || (receipt.Selection && strings.HasSuffix(targets[i], ".select")) {
			continue
		}
		changed++
		isNamed := func(entry blenderlink.Entry) bool { return entry.Type+" "+entry.Name == writes[i].Block }
		if !slices.ContainsFunc(receipt.Changed, isNamed) {
			t.Errorf("%s went from %s to %s, and the receipt lacks %s", targets[i], before[i], value, writes[i].Block)
		}
	}
	if receipt.Steps > 0 {
		b.Script(t, ctrlZ)
	}
	expectAsBefore("an undo")
	finished = true
	return changed
}
