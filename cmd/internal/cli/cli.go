// Package cli is Burin's command line.
//
// Each command has a file with three parts: an options struct that holds its arguments and what it depends on, a
// constructor that fills the struct from the flags and the factory, and a run function that does the work.
// Main turns the run function's error into an exit code.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"burin/addon"
	"burin/cmd/internal/config"
	"burin/tui/plain"
)

// The exit codes.
const (
	exitFailed  = 1
	exitUsage   = 2
	exitStopped = 130
)

// usageError is a mistake on the command line.
type usageError struct{ error }

// errReported ends a command whose output already says what went wrong.
var errReported = errors.New("failed")

// Main runs a command line and returns the exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, restoreSignals := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer restoreSignals()
	context.AfterFunc(ctx, restoreSignals) // so that a second Ctrl+C ends a wait for Blender

	f := newFactory(newConsole(stdin, stdout, stderr))
	defer f.close()
	root := newRootCommand(f)
	root.SetArgs(args)
	parsed := false // an error before this is true is one in the arguments
	root.PersistentPreRun = func(*cobra.Command, []string) { parsed = true }
	cmd, err := root.ExecuteContextC(ctx)

	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled) || ctx.Err() != nil:
		return exitStopped
	case misused || !parsed:
		fmt.Fprintf(stderr, "burin: %s (see `%s --help`)\n", plain.Line(err.Error()), cmd.CommandPath())
		return exitUsage
	case !errors.Is(err, errReported):
		fmt.Fprintln(stderr, "burin:", plain.Line(f.console.redact(err.Error())))
	}
	return exitFailed
}

func newRootCommand(f *factory) *cobra.Command {
	root := newChatCommand(f)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetIn(f.console.stdin)
	root.SetOut(f.console.stdout)
	root.SetErr(f.console.stderr)
	flags := root.PersistentFlags()
	blender := &f.flags.blender
	flags.StringVar(&blender.selector, "blender", "", "Choose a running Blender by `PID|FILE`")
	flags.StringVar(&blender.address, "connect", "", "Reach a Blender at `HOST:PORT`, with the token in BURIN_TOKEN")
	flags.StringVar(&blender.sshHost, "ssh", "", "Reach a Blender on `HOST` through ssh")
	flags.BoolVarP(&f.flags.yes, "yes", "y", false, "Approve effects that undo cannot take back")
	for _, setting := range config.Table {
		if setting.Flag {
			f.flags.settings[setting.Name] = flags.String(setting.FlagName(), "", setting.Help)
		}
	}
	root.MarkFlagsMutuallyExclusive("connect", "ssh")
	root.Version = addon.Version
	root.AddCommand(
		newRunCommand(f),
		newCallCommand(f),
		newReplayCommand(f),
		newDoCommand(f),
		newUndoCommand(f),
		newRedoCommand(f),
		newRevertCommand(f),
		newStopCommand(f),
		newLaunchCommand(f),
		newLoginCommand(f),
		newHistoryCommand(f),
		newStatsCommand(f),
		newTmuxCommand(f),
		newMCPCommand(f),
		newInstallCommand(f),
		newDoctorCommand(f),
		newDemoCommand(f),
		newVersionCommand(f),
	)
	return root
}

// inheritedFlags returns the global flags that were given, for a command line that runs Burin again.
func inheritedFlags(cmd *cobra.Command) (args []string) {
	cmd.InheritedFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			args = append(args, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	return args
}

// optionalArgument returns the argument at this index, or "" if it was left out.
func optionalArgument(args []string, index int) string {
	if index < len(args) {
		return args[index]
	}
	return ""
}
