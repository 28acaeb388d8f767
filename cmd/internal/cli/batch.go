package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"burin/agent/tool"
	"burin/blenderlink"
)

// batch asks for a headless Blender of the command's own, instead of the open one.
type batch struct{ file, saveAs string }

func (b batch) wanted() bool { return b.file+b.saveAs != "" }

func (a *app) withBatchFlags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringVar(&a.batch.file, "file", "", "Open this `FILE.blend` in a headless Blender of its own")
	cmd.Flags().StringVar(&a.batch.saveAs, "save-as", "", "On success, save that Blender's scene to `FILE.blend`")
	return cmd
}

// withBlender connects the runner of a command that runs without the chat, and does the work.
func (a *app) withBlender(ctx context.Context, runner *tool.Runner, work func() error) error {
	a.askInTerminal(runner)
	a.tellWaits(runner.Link)
	if a.batch.wanted() {
		if err := cmp.Or(a.checkBatch(), a.checkCacheFolder()); err != nil {
			return err
		}
		process, err := a.launch(ctx, blenderlink.Launch{File: a.batch.file, Headless: true, Private: true})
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
	if err := work(); err != nil || a.batch.saveAs == "" {
		return err
	}
	return a.save(ctx, runner.Link)
}

// checkBatch refuses before any time or money is spent.
func (a *app) checkBatch() error {
	if a.remote() || a.selector != "" {
		return usageError{
			errors.New(
				"--file and --save-as start a Blender of their own, so they do not go with --blender, --ssh or --connect",
			),
		}
	}
	if a.batch.saveAs == "" {
		return nil
	}
	if info, err := os.Stat(filepath.Dir(a.batch.saveAs)); err != nil || !info.IsDir() {
		return fmt.Errorf("the folder of %s does not exist: make it first", a.batch.saveAs)
	}
	if info, err := os.Stat(a.batch.saveAs); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder: give --save-as the name of a file", a.batch.saveAs)
	}
	if _, err := os.Lstat(a.batch.saveAs); err == nil && !a.yes {
		return fmt.Errorf("%s exists: choose another name, or add --yes to replace it", a.batch.saveAs)
	}
	return nil
}

// checkCacheFolder protects the folder that the saved file's simulation caches would go to.
func (a *app) checkCacheFolder() error {
	folder, name := filepath.Split(a.batch.saveAs)
	caches := filepath.Join(folder, "blendcache_"+strings.TrimSuffix(name, filepath.Ext(name)))
	if _, err := os.Lstat(caches); err == nil && name != "" && !a.yes {
		return fmt.Errorf("%s exists: choose another name, or add --yes to replace the caches in it", caches)
	}
	return nil
}

// save writes beside the target and then renames, so that the target is the old file or the whole new one.
func (a *app) save(ctx context.Context, link *blenderlink.Link) error {
	target, _ := filepath.Abs(a.batch.saveAs)
	draft := filepath.Join(filepath.Dir(target), ".burin-"+rand.Text()[:10]+".blend")
	defer os.Remove(draft)
	call := blenderlink.Call{
		Function:  "session.save_copy",
		Arguments: object{"path": draft, "final": target},
		Seconds:   3600,
	}
	if err := link.Query(ctx, call, nil); err != nil {
		return fmt.Errorf("cannot save %s: %w", target, err)
	}
	if err := a.checkBatch(); err != nil { // the file may have appeared meanwhile
		return err
	}
	if err := os.Rename(draft, target); err != nil {
		return err
	}
	a.tell("Saved %s", target)
	return nil
}
