// Package config gathers settings from flags, the environment and a TOML file, and keeps the keys.
package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"burin/agent"
	"burin/agent/tool"
	"burin/tui/pictures"
)

// Setting is one row of the table of settings. Its variable is BURIN_NAME, and its flag --name.
type Setting struct {
	Name, Help string
	// Flag says that the setting also has a flag.
	Flag  bool
	check func(string) error
}

// Table lists the settings.
var Table = []Setting{
	{"provider", "The model's provider, such as deepseek or ollama", true, CheckProvider},
	{"model", "The model's name", true, nil},
	{"base_url", "Any Chat Completions endpoint", true, CheckURL},
	{"effort", "How hard the model reasons, such as none, low or high", true, nil},
	{"approval", "What asks first: default, always, never or read-only", true, oneOf(tool.Policies)},
	{"max_rounds", "Rounds per turn (default 40)", true, checkCount},
	{"max_tokens", "Tokens per turn", true, checkCount},
	{"max_cost", "US dollars per turn", true, checkAmount},
	{"max_time", "Time per turn, such as 10m", true, checkDuration},
	{"context_tokens", "The model's context size, where Burin cannot learn it", false, checkCount},
	{"price_input", "US dollars per million input tokens", false, checkAmount},
	{"price_cached", "US dollars per million cached input tokens", false, checkAmount},
	{"price_cache_write", "US dollars per million input tokens written to the cache", false, checkAmount},
	{"price_output", "US dollars per million output tokens", false, checkAmount},
	{"theme", "The chat's colours: auto, dark or light", false, oneOf([]string{"auto", "dark", "light"})},
	{
		"pictures",
		"How the chat draws pictures: " + strings.Join(pictures.Settings, ", "),
		false,
		oneOf(pictures.Settings),
	},
}

// Variable returns the setting's environment variable.
func (s Setting) Variable() string { return "BURIN_" + strings.ToUpper(s.Name) }

// FlagName returns the setting's flag, without dashes.
func (s Setting) FlagName() string { return strings.ReplaceAll(s.Name, "_", "-") }

// Where a value came from, weakest first.
const (
	fromFile = iota + 1
	fromEnvironment
	fromFlag
)

// Value is a setting's text and where it came from.
type Value struct {
	Text, Source string
	rank         int
}

// Config is the settings in force.
type Config struct {
	Dir    string
	Values map[string]Value
	// Bindings holds keys by command name.
	Bindings map[string][]string
	Keys     *Keys

	// fileProvider is whose model the file names, even where a flag chooses another provider.
	fileProvider string
}

// Dir returns the settings folder.
func Dir() string {
	if home := os.Getenv("BURIN_HOME"); home != "" {
		return home
	}
	base, _ := os.UserConfigDir()
	return filepath.Join(base, "burin")
}

// Load reads the settings. Flags holds those given on the command line, by setting name.
func Load(flags map[string]string) (*Config, error) {
	c := &Config{Dir: Dir(), Values: map[string]Value{}, Bindings: map[string][]string{}}
	c.Keys = &Keys{file: filepath.Join(c.Dir, "keys.json")}
	if err := c.readFile(); err != nil {
		return c, err
	}
	c.fileProvider = c.Get("provider")
	for _, setting := range Table {
		if text := strings.TrimSpace(os.Getenv(setting.Variable())); text != "" {
			c.Values[setting.Name] = Value{text, setting.Variable(), fromEnvironment}
		}
		if text := flags[setting.Name]; text != "" {
			c.Values[setting.Name] = Value{text, "--" + setting.FlagName(), fromFlag}
		}
		if value, set := c.Values[setting.Name]; set && setting.check != nil {
			if err := setting.check(value.Text); err != nil {
				return c, fmt.Errorf("%s from %s is wrong: %w", setting.Name, value.Source, err)
			}
		}
	}
	return c, nil
}

// Get returns a setting's text, or "".
func (c *Config) Get(name string) string { return c.Values[name].Text }

func (c *Config) number(name string) float64 {
	number, _ := strconv.ParseFloat(c.Get(name), 64) // checked when loaded
	return number
}

// Limits returns the limits of a turn.
func (c *Config) Limits() agent.Limits {
	duration, _ := time.ParseDuration(c.Get("max_time"))
	return agent.Limits{
		Rounds: int(c.number("max_rounds")),
		Tokens: int(c.number("max_tokens")),
		USD:    c.number("max_cost"),
		Time:   duration,
	}
}
