package toolset_test

import (
	"testing"

	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

const snapshots = "__import__('sys').modules['burin_embedded.lifecycle'].host().runtime" +
	".service.workspace.editor.ledger.records"

func TestALookAtALargeScenePreparesForItsFirstEdit(t *testing.T) {
	b := newBench(t, Headless(t))
	b.User(t, "Fill", Crowd(300))
	b.Expect(t, "len("+snapshots+") > 600", "False")
	b.call(toolset.SceneInfo, nil)
	Eventually(t, "all is read", func() bool { return b.Eval(t, "len("+snapshots+") > 600") == "True" })
}

func TestARecipesNewPartLeavesTheOtherObjectsUnread(t *testing.T) {
	b := newBench(t, Headless(t))
	b.User(t, "Fill", Crowd(300))
	const posts = "COUNT = 1\nfor i in range(COUNT): kit.add('cube', f'Post{i}', (i, -3, 0))"
	b.call(toolset.ExecuteCode, args{"name": "Posts", "code": posts})
	b.Script(t, "bpy.app.driver_namespace['read'] = dict("+snapshots+")")
	b.call(toolset.Revise, args{"name": "Posts", "values": args{"COUNT": 3}})
	b.Script(t, "earlier = bpy.app.driver_namespace.pop('read')\n"+
		"again = sum(record is not earlier.get(key) for key, record in "+snapshots+".items())\n"+
		"assert again < 50, again")
}
