package assets

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestATexturesMapsAreFoundUnderAnyOfTheirKeys(t *testing.T) {
	for keys, want := range map[string]string{
		"col_2 col_1 nor_gl nor_dx":        "map[diffuse.jpg:col_1 nor_gl.jpg:nor_gl]",
		"coll1 coll2 Rough AO rough_ao":    "map[ao.jpg:AO diffuse.jpg:coll1 rough.jpg:Rough]",
		"col_01 Diffuse arm Rough Metal":   "map[arm.jpg:arm diffuse.jpg:Diffuse]",
		"planks_diff nor_dx Bump Emission": "map[bump.jpg:Bump diffuse.jpg:planks_diff emission.jpg:Emission nor_dx.jpg:nor_dx]",
		"colorchart Displacement Bump":     "map[displacement.jpg:Displacement]",
	} {
		tree := fileTree{}
		for key := range strings.FieldsSeq(keys) {
			tree[key] = fmt.Appendf(nil, `{"1k": {"jpg": {"url": %q}}}`, key)
		}
		files, _, err := chooseFiles(tree, "texture", "1k")
		got := map[string]string{}
		for name, file := range files {
			got[name] = file.URL
		}
		if err != nil || fmt.Sprint(got) != want {
			t.Errorf("from %s: got %v (%v), want %s", keys, got, err, want)
		}
	}
}

func TestACategoryIsFreeText(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.FormValue("category") != "":
			http.Error(w, "Unknown category", http.StatusBadRequest)
		case r.URL.Path == "/assets":
			fmt.Fprint(w, `{"wall": {"category": "Brick & Block/Clay Bricks"}, "oak": {"categories": ["wood", "floor"]},
				"tiles": {"category": null, "categories": ["floor"]}}`)
		case r.FormValue("q") == "masonry":
			fmt.Fprint(w, `{"results": [{"slug": "wall"}]}`)
		default:
			fmt.Fprint(w, `{"results": [{"slug": "tiles"}, {"slug": "wall"}, {"slug": "oak"}]}`)
		}
	}))
	defer server.Close()
	client := &Client{Cache: t.TempDir(), Setting: func(string) string { return server.URL }}
	for _, c := range []struct{ query, category, want string }{
		{"", "brick", "wall"},
		{"old", " BRICKS ", "wall"},
		{"", "brick-and-block/clay-bricks", "wall"},
		{"old", "floors", "tiles oak"},
		{"", "wood, floor", "oak"},
		{"", "masonry", "wall"},
		{"old", "", "tiles wall oak"},
	} {
		found, err := client.Search(t.Context(), Query{Query: c.query, Category: c.category, Limit: 8})
		var ids []string
		for _, asset := range found {
			ids = append(ids, strings.TrimPrefix(asset.ID, "polyhaven:"))
		}
		if err != nil || strings.Join(ids, " ") != c.want {
			t.Errorf("%+v: got %v (%v)", c, ids, err)
		}
	}
}
