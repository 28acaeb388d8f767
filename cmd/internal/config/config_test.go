package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "burin/blenderlink/blendertest"
)

func TestMain(m *testing.M) { os.Exit(Main(m)) }

func TestWhichEndpointGetsWhichKey(t *testing.T) {
	const stored = "provider = 'openai'\nmodel = 'stored'"
	for _, c := range []struct{ file, env, flag, want string }{
		{"", "GEMINI_API_KEY=g", "", "gemini gemini-3.8-flash generativelanguage.googleapis.com g"},
		{"", "DEEPSEEK_API_KEY=\"d\"\r DEEPSEEK_API_URL=http://proxy/v1/ DEEPSEEK_MODEL=m", "", "deepseek m proxy d"},
		{stored, "OPENAI_API_KEY=o DEEPSEEK_API_KEY=d", "", "openai stored api.openai.com o"},
		{stored, "OPENAI_API_KEY=o BURIN_MODEL=env", "model=flag", "openai flag api.openai.com o"},
		{stored, "DEEPSEEK_API_KEY=d", "provider=DeepSeek", "deepseek deepseek-flash api.deepseek.com d"},
		{stored, "OPENAI_API_KEY=o BURIN_BASE_URL=http://mine BURIN_MODEL=m", "", "custom m mine "},
		{"", "OPENAI_API_KEY=o BURIN_API_KEY=b BURIN_BASE_URL=https://api.openai.com/v1", "", "openai gpt-6.1-sol api.openai.com b"},
		{"\uFEFFBase-URL = 'http://mine'\r\nMODEL = 'm'\r\n", "OPENAI_API_KEY=o", "", "custom m mine "},
		{stored, "", "", "openai needs a key: set OPENAI_API_KEY"},
		{"model = small", "", "", "line 1"},
		{"max_rounds = 0", "", "", "max_rounds from"},
		{"api_key = 'secret'", "", "", "burin login"},
		{"format = 2", "", "", "newer Burin"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Setenv("BURIN_HOME", t.TempDir())
			Must(t, os.WriteFile(filepath.Join(Dir(), "settings.toml"), []byte(c.file), 0o600))
			for entry := range strings.SplitSeq(c.env, " ") {
				if name, value, ok := strings.Cut(entry, "="); ok {
					t.Setenv(name, value)
				}
			}
			name, value, _ := strings.Cut(c.flag, "=")
			settings, err := Load(map[string]string{name: value})
			got := fmt.Sprint(err)
			if err == nil {
				e, err := settings.Endpoint()
				if got = fmt.Sprint(err); err == nil {
					got = fmt.Sprintf("%s %s %s %s.", e.Provider.Name, e.Model, strings.Split(e.BaseURL, "/")[2], e.Key)
					c.want += "."
				}
			}
			Contains(t, got, c.want)
		})
	}
}

func TestSavingKeepsTheUsersOwnLines(t *testing.T) {
	t.Setenv("BURIN_HOME", t.TempDir())
	Must(
		t,
		os.WriteFile(
			filepath.Join(Dir(), "settings.toml"),
			[]byte("# mine\nModel = 'old'\n\n[keys]\nmodel = 'f5'\n"),
			0o600,
		),
	)
	settings, err := Load(nil)
	Must(t, err)
	Must(t, settings.save(map[string]string{"model": `it's "new"`}))
	settings, err = Load(nil)
	Must(t, err)
	text, _ := os.ReadFile(settings.File())
	Contains(t, fmt.Sprint(settings.Get("model"), settings.Bindings, string(text)), `it's "new"map[model:[f5]]# mine`)
}
