package login

import "strings"

// serviceKeys names the keys of each asset service.
var serviceKeys = map[string][]string{
	"sketchfab": {"SKETCHFAB_API_KEY"},
	"rodin":     {"HYPER3D_API_KEY"},
	"fal":       {"FAL_KEY"},
	"tencent":   {"TENCENTCLOUD_SECRET_ID", "TENCENTCLOUD_SECRET_KEY"},
}

// IsAssetService reports whether SetUpAssetService knows this name.
func IsAssetService(name string) bool { return serviceKeys[strings.ToLower(name)] != nil }

// SetUpAssetService asks for an asset service's keys and stores them.
func (w Wizard) SetUpAssetService(name string) error {
	for _, variable := range serviceKeys[strings.ToLower(name)] {
		key, err := w.askForKey(variable)
		if err != nil {
			return err
		}
		if err := w.storeKey(variable, key); err != nil {
			return err
		}
	}
	return nil
}

// askForKey drops the quotes that come along when a key is copied from a file.
func (w Wizard) askForKey(title string) (string, error) {
	typed, err := w.Ask.Input(title, true)
	return strings.Trim(typed, "\"' "), err
}

// storeKey leaves the stored key alone if the new one is empty.
func (w Wizard) storeKey(name, key string) error {
	if key == "" {
		return nil
	}
	where, err := w.Settings.Keys.Store(name, key)
	if err == nil {
		w.Ask.Say("The key is in " + where + ".")
	}
	return err
}
