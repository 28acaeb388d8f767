package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/zalando/go-keyring"

	"burin/agent/assets"
	"burin/agent/provider"
)

const (
	keyringService = "burin"
	// A locked or absent keyring can wait for ever.
	keyringWait = 5 * time.Second
	// Shorter values, such as "none" for a local server, are no secrets and would blank ordinary words.
	shortestSecret = 8
)

// Keys finds keys in the environment, the keyring and an owner-only file. A key is named by its variable.
type Keys struct {
	file string

	mu       sync.Mutex
	fetched  []string
	redactor *strings.Replacer
}

// keyFile names every stored key. An empty value means that it is in the keyring, which is never asked otherwise.
type keyFile struct {
	Format int               `json:"format"`
	Keys   map[string]string `json:"keys"`
}

// Variables lists the environment variables that hold keys.
func Variables() []string {
	names := []string{"BURIN_API_KEY", "BURIN_TOKEN", "OPENAI_ADMIN_KEY", "GOOGLE_API_KEY"}
	names = append(names, assets.KeyVariables...)
	for _, p := range provider.Providers {
		names = append(names, p.KeyVariable)
	}
	return names
}

// EnvironmentWithoutKeys is the environment for a Blender that Burin starts.
func EnvironmentWithoutKeys() []string {
	secret := Variables()
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(secret, strings.ToUpper(name))
	})
}

func (k *Keys) read() (keyFile, error) {
	stored := keyFile{Format: 1, Keys: map[string]string{}}
	data, err := os.ReadFile(k.file)
	if errors.Is(err, os.ErrNotExist) {
		return stored, nil
	}
	if err != nil || json.Unmarshal(data, &stored) != nil || stored.Format != 1 || stored.Keys == nil {
		return stored, fmt.Errorf("cannot read %s: update Burin, or delete that file and run `burin login`", k.file)
	}
	return stored, nil
}

// Has reports whether a key is set or stored, without unlocking anything.
func (k *Keys) Has(name string) bool {
	stored, _ := k.read()
	_, known := stored.Keys[name]
	return known || fromVariable(name) != ""
}

// fromVariable forgives the quotes and line ends that .env files leave on a value.
func fromVariable(name string) string { return strings.Trim(os.Getenv(name), " \t\r\n\"'") }

// Get returns a key and where it is from, or "" if there is none.
func (k *Keys) Get(name string) (key, source string, err error) {
	if key := fromVariable(name); key != "" {
		return key, name, nil
	}
	stored, err := k.read()
	key, known := stored.Keys[name]
	if !known {
		return "", name, err
	}
	if key != "" {
		return key, k.file, nil
	}
	if key, err = withKeyring(func() (string, error) { return keyring.Get(keyringService, name) }); err != nil {
		return "", "", fmt.Errorf("cannot read the key from the keyring (%w): unlock it, or set %s", err, name)
	}
	k.remember(key)
	return key, "the keyring", nil
}

// Store keeps a key and returns where.
func (k *Keys) Store(name, key string) (string, error) {
	stored, err := k.read()
	if err != nil {
		return "", err
	}
	k.remember(key)
	where := "the keyring"
	stored.Keys[name] = ""
	if _, err := withKeyring(func() (string, error) { return "", keyring.Set(keyringService, name, key) }); err != nil {
		stored.Keys[name], where = key, k.file+", which only you can read"
	}
	data, _ := json.MarshalIndent(stored, "", "  ")
	return where, WritePrivate(k.file, data)
}

func withKeyring(use func() (string, error)) (string, error) {
	type answer struct {
		key string
		err error
	}
	done := make(chan answer, 1)
	go func() {
		key, err := use()
		done <- answer{key, err}
	}()
	select {
	case a := <-done:
		return a.key, a.err
	case <-time.After(keyringWait):
		return "", errors.New("it did not answer")
	}
}

func (k *Keys) remember(key string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.fetched, k.redactor = append(k.fetched, key), nil
}

// Redact blanks out every key that Burin knows of.
func (k *Keys) Redact(text string) string {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.redactor == nil {
		secrets := slices.Clone(k.fetched)
		stored, _ := k.read()
		for _, key := range stored.Keys {
			secrets = append(secrets, key)
		}
		for _, name := range Variables() {
			secrets = append(secrets, fromVariable(name))
		}
		slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
		var pairs []string
		for _, secret := range secrets {
			if len(secret) >= shortestSecret {
				pairs = append(pairs, secret, "[key]")
			}
		}
		k.redactor = strings.NewReplacer(pairs...)
	}
	return k.redactor.Replace(text)
}
