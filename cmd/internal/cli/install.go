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

type installOptions struct {
	console *console
	flags   *globalFlags

	uninstall bool
	zipFile   string
	// portGiven tells --keep-port 0 from no --keep-port.
	portGiven bool
	port      uint16
}

func newInstallCommand(f *factory) *cobra.Command {
	opts := &installOptions{console: f.console, flags: f.flags}
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Install or update the add-on in every Blender on this machine",
		Long: "Install or update the add-on in every Blender on this machine, " +
			"or in the one that BURIN_BLENDER names. No other preference changes.",
		Example: `  burin install
  burin install --zip burin.zip    for Blender's Install from Disk
  burin install --keep-port 47011  for --connect through a tunnel`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			opts.portGiven = cmd.Flags().Changed("keep-port")
			return runInstall(cmd.Context(), opts)
		},
	}
	const portHelp = "Only make the add-on keep this `PORT` and a token across restarts; 0 ends that"
	cmd.Flags().BoolVar(&opts.uninstall, "uninstall", false, "Remove the add-on")
	cmd.Flags().StringVar(&opts.zipFile, "zip", "", "Only write the add-on to this `FILE`")
	cmd.Flags().Uint16Var(&opts.port, "keep-port", 0, portHelp)
	cmd.MarkFlagsMutuallyExclusive("uninstall", "zip", "keep-port")
	return cmd
}

func runInstall(ctx context.Context, opts *installOptions) error {
	switch {
	case opts.zipFile != "":
		return writeAddonZip(opts)
	case opts.portGiven:
		return keepPort(opts)
	}
	return installInEachBlender(ctx, opts)
}

func installInEachBlender(ctx context.Context, opts *installOptions) error {
	first, err := blenderlink.Executable()
	if err != nil {
		return err
	}
	executables := []string{first}
	if os.Getenv("BURIN_BLENDER") == "" {
		executables = blenderlink.Executables()
	}
	verb := "Installed in "
	if opts.uninstall {
		verb = "Removed from "
	}
	done := 0
	for _, executable := range executables {
		where, err := blenderlink.Install(ctx, executable, config.EnvironmentWithoutKeys(), opts.uninstall)
		if err != nil {
			opts.console.tell("burin: %v", err)
			continue
		}
		opts.console.print(verb + where)
		done++
	}
	if done > 0 {
		opts.console.print("Restart any Blender that is open. If it saves its preferences on quitting, run this again.")
	}
	if done < len(executables) {
		return errReported
	}
	return nil
}

func writeAddonZip(opts *installOptions) error {
	path := opts.zipFile
	if _, err := os.Stat(path); err == nil && !opts.flags.yes {
		return fmt.Errorf("%s exists: choose another name, or add --yes to replace it", path)
	}
	var data bytes.Buffer
	if err := errors.Join(blenderlink.WriteZip(&data), os.WriteFile(path, data.Bytes(), 0o666)); err != nil {
		return err
	}
	opts.console.print("Wrote " + path + ". In Blender: Edit > Preferences > Add-ons > Install from Disk.")
	return nil
}

// keepPort writes the file from which the add-on takes its port and token at start.
func keepPort(opts *installOptions) error {
	path := filepath.Join(blenderlink.StateDir(), "address.json")
	if opts.port == 0 {
		opts.console.print("From its next start, Blender takes a fresh port and token.")
		return os.RemoveAll(path)
	}
	kept := struct {
		Format int    `json:"format"`
		Port   uint16 `json:"port"`
		Token  string `json:"token"`
	}{Token: rand.Text() + rand.Text()}
	data, _ := os.ReadFile(path)
	_ = json.Unmarshal(data, &kept) // an earlier token stays valid
	kept.Format, kept.Port = 1, opts.port
	data, _ = json.Marshal(kept)
	if err := config.WritePrivate(path, data); err != nil {
		return err
	}
	opts.console.print(
		"From its next start, Blender keeps this port and token. On the other side of your tunnel:",
		fmt.Sprintf("BURIN_TOKEN=%s burin --connect 127.0.0.1:%d", kept.Token, opts.port),
	)
	return nil
}
