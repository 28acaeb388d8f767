package cli

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"burin/blenderlink"
	"burin/cmd/internal/config"
)

func (a *app) installCommand() *cobra.Command {
	var remove bool
	var zipFile string
	var port uint16
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Install or update the add-on in every Blender on this machine",
		Long:  "Install or update the add-on in every Blender on this machine, or in the one that BURIN_BLENDER names. No other preference changes.",
		Example: `  burin install
  burin install --zip burin.zip    for Blender's Install from Disk
  burin install --keep-port 47011  for --connect through a tunnel`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case zipFile != "":
				return a.writeZip(zipFile)
			case cmd.Flags().Changed("keep-port"):
				return a.keepPort(port)
			}
			return a.install(cmd.Context(), remove)
		},
	}
	cmd.Flags().BoolVar(&remove, "uninstall", false, "Remove the add-on")
	cmd.Flags().StringVar(&zipFile, "zip", "", "Only write the add-on to this `FILE`")
	cmd.Flags().
		Uint16Var(&port, "keep-port", 0, "Only make the add-on keep this `PORT` and a token across restarts; 0 ends that")
	cmd.MarkFlagsMutuallyExclusive("uninstall", "zip", "keep-port")
	return cmd
}

func (a *app) install(ctx context.Context, remove bool) error {
	first, err := blenderlink.Executable()
	if err != nil {
		return err
	}
	executables := []string{first}
	if os.Getenv("BURIN_BLENDER") == "" {
		executables = blenderlink.Executables()
	}
	verb, done := map[bool]string{false: "Installed in ", true: "Removed from "}[remove], 0
	for _, executable := range executables {
		if where, err := blenderlink.Install(ctx, executable, config.EnvironmentWithoutKeys(), remove); err != nil {
			a.tell("burin: %v", err)
		} else {
			a.print(verb + where)
			done++
		}
	}
	if done > 0 {
		a.print("Restart any Blender that is open. If it saves its preferences on quitting, run this again.")
	}
	if done < len(executables) {
		return errTold
	}
	return nil
}

func (a *app) writeZip(path string) error {
	if _, err := os.Stat(path); err == nil && !a.yes {
		return fmt.Errorf("%s exists: choose another name, or add --yes to replace it", path)
	}
	var data bytes.Buffer
	if err := errors.Join(blenderlink.WriteZip(&data), os.WriteFile(path, data.Bytes(), 0o666)); err != nil {
		return err
	}
	a.print("Wrote " + path + ". In Blender: Edit > Preferences > Add-ons > Install from Disk.")
	return nil
}

// keepPort writes the file that discovery.py reads.
func (a *app) keepPort(port uint16) error {
	path := filepath.Join(blenderlink.StateDir(), "address.json")
	if port == 0 {
		a.print("From its next start, Blender takes a fresh port and token.")
		return os.RemoveAll(path)
	}
	kept := struct {
		Format int    `json:"format"`
		Port   uint16 `json:"port"`
		Token  string `json:"token"`
	}{Token: rand.Text() + rand.Text()}
	data, _ := os.ReadFile(path)
	_ = json.Unmarshal(data, &kept) // an earlier token stays valid
	kept.Format, kept.Port = 1, port
	data, _ = json.Marshal(kept)
	if err := config.WritePrivate(path, data); err != nil {
		return err
	}
	a.print(
		"From its next start, Blender keeps this port and token. On the other side of your tunnel:",
		fmt.Sprintf("BURIN_TOKEN=%s burin --connect 127.0.0.1:%d", kept.Token, port),
	)
	return nil
}
