package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"burin/agent/session"
	"burin/agent/tool"
	"burin/blenderlink"
)

// sceneOptions says which scene a command works on: the one in the open Blender, or for a batch run,
// one in a headless Blender that ends with the command.
type sceneOptions struct {
	console *console
	flags   *globalFlags

	file, saveAs string
	force        bool
}

func addSceneFlags(cmd *cobra.Command, f *factory) *sceneOptions {
	scene := &sceneOptions{console: f.console, flags: f.flags}
	cmd.Flags().StringVar(&scene.file, "file", "", "Open this `FILE.blend` in a headless Blender of its own")
	cmd.Flags().StringVar(&scene.saveAs, "save-as", "", "On success, save that Blender's scene to `FILE.blend`")
	cmd.Flags().BoolVar(&scene.force, "force", false, "Let a revert or a rebuild overwrite later changes that conflict")
	return scene
}

func (s *sceneOptions) isBatch() bool { return s.file != "" || s.saveAs != "" }

// use connects the runner to the scene, does the work, and saves the scene if that is wanted and the work succeeded.
func (s *sceneOptions) use(ctx context.Context, runner *tool.Runner, work func() error) error {
	runner.Force = s.force
	if s.console.canAsk() {
		runner.Ask = s.console.askForApproval
	}
	stopExplaining := s.console.explainWaits(session.OnLink(runner.Link))
	defer stopExplaining()
	if s.isBatch() {
		if err := s.checkBatch(); err != nil {
			return err
		}
		process, err := startBlender(ctx, blenderlink.Launch{File: s.file, Headless: true, Private: true})
		if err != nil {
			return err
		}
		defer process.Kill()
		runner.Link.Switch(process.Target())
		runner.NoCheckpoints = true
	}
	if err := runner.Link.Connect(ctx); err != nil {
		return err
	}
	if err := work(); err != nil || s.saveAs == "" {
		return err
	}
	return s.save(ctx, runner.Link)
}

// checkBatch refuses a batch run that could not be saved, before any time or money is spent on it.
func (s *sceneOptions) checkBatch() error {
	if s.flags.blender.isRemote() || s.flags.blender.selector != "" {
		return usageError{errors.New("--file and --save-as start a Blender of their own, " +
			"so they do not go with --blender, --ssh or --connect")}
	}
	if s.saveAs == "" {
		return nil
	}
	if err := s.checkTarget(); err != nil {
		return err
	}
	// The saved file's simulation caches go to this folder.
	folder, name := filepath.Split(s.saveAs)
	caches := filepath.Join(folder, "blendcache_"+strings.TrimSuffix(name, filepath.Ext(name)))
	if _, err := os.Lstat(caches); err == nil && !s.flags.yes {
		return fmt.Errorf("%s exists: choose another name, or add --yes to replace the caches in it", caches)
	}
	return nil
}

func (s *sceneOptions) checkTarget() error {
	if info, err := os.Stat(filepath.Dir(s.saveAs)); err != nil || !info.IsDir() {
		return fmt.Errorf("the folder of %s does not exist: make it first", s.saveAs)
	}
	if info, err := os.Stat(s.saveAs); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder: give --save-as the name of a file", s.saveAs)
	}
	if _, err := os.Lstat(s.saveAs); err == nil && !s.flags.yes {
		return fmt.Errorf("%s exists: choose another name, or add --yes to replace it", s.saveAs)
	}
	return nil
}

func (s *sceneOptions) save(ctx context.Context, link *blenderlink.Link) error {
	target, _ := filepath.Abs(s.saveAs)
	if err := session.OnLink(link).SaveCopy(ctx, target, s.checkTarget); err != nil {
		return err
	}
	s.console.tell("Saved %s", target)
	return nil
}
