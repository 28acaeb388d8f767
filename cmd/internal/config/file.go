package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"burin/agent/textfile"
)

const maxSettingsFile = 256 << 10

// File returns the path of the settings file.
func (c *Config) File() string { return filepath.Join(c.Dir, "settings.toml") }

func (c *Config) readFile() error {
	text, err := textfile.Read(c.File(), maxSettingsFile)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	var stored map[string]any
	if err == nil {
		err = toml.Unmarshal([]byte(text), &stored)
	}
	if invalid, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := invalid.Position()
		return fmt.Errorf(`%s, line %d: %w: write each setting as name = "value"`, c.File(), line, err)
	}
	for _, written := range slices.Sorted(maps.Keys(stored)) {
		if err := c.readEntry(written, stored[written]); err != nil {
			return fmt.Errorf("%s: %w", c.File(), err)
		}
	}
	return err
}

func (c *Config) readEntry(written string, value any) error {
	name := strings.ReplaceAll(strings.ToLower(written), "-", "_")
	table, isTable := value.(map[string]any)
	switch {
	case name == "format" && fmt.Sprint(value) != "1":
		return fmt.Errorf("format %v is from a newer Burin: update this one", value)
	case name == "format":
	case name == "keys" && isTable:
		for command, keys := range table {
			list, isList := keys.([]any)
			if !isList {
				list = []any{keys}
			}
			c.Bindings[command] = []string{}
			for _, key := range list {
				c.Bindings[command] = append(c.Bindings[command], fmt.Sprint(key))
			}
		}
	case !isTable && slices.ContainsFunc(Table, func(s Setting) bool { return s.Name == name }):
		if text := strings.TrimSpace(fmt.Sprint(value)); text != "" {
			c.Values[name] = Value{text, c.File(), fromFile}
		}
	case strings.Contains(name, "key"):
		return fmt.Errorf("there is no setting %q: store keys with `burin login`", written)
	default:
		var names []string
		for _, setting := range Table {
			names = append(names, setting.Name)
		}
		return fmt.Errorf("there is no setting %q: use %s or [keys]", written, strings.Join(names, ", "))
	}
	return nil
}

// SaveTheme writes the theme to the settings file.
func (c *Config) SaveTheme(name string) error { return c.save(map[string]string{"theme": name}) }

// save writes settings to the file, keeping its other lines and comments. An empty value removes the setting.
func (c *Config) save(values map[string]string) error {
	text, err := textfile.Read(c.File(), maxSettingsFile)
	if errors.Is(err, os.ErrNotExist) {
		text, err = "format = 1\n", nil
	}
	if err != nil {
		return err
	}
	top, tables := text+"\n", ""
	if at := regexp.MustCompile(`(?m)^\s*\[`).FindStringIndex(text); at != nil {
		top, tables = text[:at[0]], text[at[0]:]
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		line := regexp.MustCompile(`(?im)^[ \t]*"?` + strings.ReplaceAll(name, "_", "[-_]") + `"?[ \t]*=.*\n`)
		top = strings.TrimLeft(strings.TrimRight(line.ReplaceAllString(top, ""), "\n")+"\n", "\n")
		if values[name] != "" {
			encoded, _ := toml.Marshal(map[string]string{name: values[name]})
			top += string(encoded)
		}
	}
	return WritePrivate(c.File(), []byte(top+tables))
}

// WritePrivate replaces a file with one that only its owner can read.
func WritePrivate(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil { // dotfiles are often links
		path = target
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path+".tmp", data, 0o600)); err != nil {
		return err
	}
	return os.Rename(path+".tmp", path)
}
