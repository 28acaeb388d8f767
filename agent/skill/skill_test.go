package skill

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"burin/agent/trust"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestHeadersAreReadAsOtherAgentsWriteThem(t *testing.T) {
	for _, text := range []string{
		"---\nname: props\ndescription: 'Use when: props'\nmetadata:\n  version: 1\n---\nBody",
		"\uFEFF---\r\ndescription: >\r\n  Use when:\r\n  props\r\n--- \r\n\r\nBody\r\n",
		"\n---\nname:\u00a0props\ndescription:\u00a0Use when: props\nallowed-tools: [Read]\n---\nBody",
	} {
		own := t.TempDir()
		write(t, filepath.Join(own, "props", "skill.md"), text)
		skills, problems := Finder{Own: []string{own}}.Find(t.Context(), "", nil)
		body, err := Read(skills, "Props")
		if problems != nil || err != nil || body != "Body" || skills[0].Description != "Use when: props" {
			t.Errorf("%q gave %+v, %v, %v", text, skills, problems, err)
		}
	}
}

func FuzzASkillTakesOneLineOfTheList(f *testing.F) {
	f.Add("---\nname: a\ndescription: |\n  b\n  c\n---\nd")
	f.Fuzz(func(t *testing.T, text string) {
		if skill, err := parse(text, "folder"); err == nil && strings.Count(List([]Skill{skill}, 4000), "\n") != 2 {
			t.Fatalf("the list is %q", List([]Skill{skill}, 4000))
		}
	})
}

func TestTheListKeepsToItsBudget(t *testing.T) {
	var skills []Skill
	for i := range 200 {
		skills = append(skills, Skill{Name: fmt.Sprint("skill-", i), Description: strings.Repeat("é", 500)})
		list := List(skills, ListBudget)
		if len(list) > ListBudget+50 || (i < 30 && !strings.Contains(list, skills[i].Name)) {
			t.Fatalf("%d skills take %d bytes:\n%s", i+1, len(list), list)
		}
	}
}

func TestAProjectsSkillsNeedTrustAndKeepToTheirFolder(t *testing.T) {
	project, state := t.TempDir(), t.TempDir()
	folder, blend := filepath.Join(project, ".agents/skills/props"), filepath.Join(project, "shot.blend")
	write(t, filepath.Join(folder, "SKILL.md"), "---\ndescription: Props\n---\nBody")
	write(t, filepath.Join(folder, "references/names.md"), "Names")
	write(t, filepath.Join(folder, ".env"), "private")
	write(t, filepath.Join(project, "notes"), "private")
	if err := os.Symlink(filepath.Join(project, "notes"), filepath.Join(folder, "link")); err != nil {
		t.Fatal(err)
	}
	find := func(ask trust.Asker) []Skill {
		skills, _ := Finder{}.Find(t.Context(), blend, &trust.Checker{StateDir: state, Ask: ask})
		return skills
	}
	if skills := find(nil); skills != nil {
		t.Fatalf("loaded %+v unasked", skills)
	}
	find(func(_ context.Context, _, text string) (bool, error) { return strings.Contains(text, "Body"), nil })
	skills := find(nil)
	if text, err := Read(skills, "props"); !strings.Contains(text, "references/names.md") {
		t.Fatalf("got %q, %v", text, err)
	}
	if text, err := Read(skills, "props/./references/names.md"); text != "Names" {
		t.Fatalf("got %q, %v", text, err)
	}
	for _, path := range []string{".env", "link", "../../../notes", filepath.Join(project, "notes")} {
		if text, err := Read(skills, "props/"+path); err == nil {
			t.Errorf("%s gave %q", path, text)
		}
	}
	write(t, filepath.Join(folder, "SKILL.md"), "---\ndescription: Props\n---\nChanged")
	if skills := find(nil); skills != nil {
		t.Fatalf("loaded the changed %+v unasked", skills)
	}
}
