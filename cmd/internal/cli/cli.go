// Package cli wires the commands together. Each command has a file; errors become exit codes here.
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

// errTold ends a command whose output already says what went wrong.
var errTold = errors.New("failed")

// Main runs a command line and returns the exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, restoreSignals := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer restoreSignals()
	context.AfterFunc(ctx, restoreSignals) // so that a second Ctrl+C ends a wait for Blender

	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, flags: map[string]*string{}}
	defer a.close()
	root := a.rootCommand()
	root.SetArgs(args)
	ran := false
	root.PersistentPreRun = func(*cobra.Command, []string) { ran = true }
	cmd, err := root.ExecuteContextC(ctx)

	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled) || ctx.Err() != nil:
		return exitStopped
	case misused || !ran:
		fmt.Fprintf(stderr, "burin: %s (see `%s --help`)\n", plain.Line(err.Error()), cmd.CommandPath())
		return exitUsage
	case !errors.Is(err, errTold):
		fmt.Fprintln(stderr, "burin:", plain.Line(a.redact(err.Error())))
	}
	return exitFailed
}

func (a *app) rootCommand() *cobra.Command {
	root := a.chatCommand()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	flags := root.PersistentFlags()
	flags.StringVar(&a.selector, "blender", "", "Choose a running Blender by `PID|FILE`")
	flags.StringVar(&a.address, "connect", "", "Reach a Blender at `HOST:PORT`, with the token in BURIN_TOKEN")
	flags.StringVar(&a.ssh, "ssh", "", "Reach a Blender on `HOST` through ssh")
	flags.BoolVarP(&a.yes, "yes", "y", false, "Approve effects that undo cannot take back")
	for _, setting := range config.Table {
		if setting.Flag {
			a.flags[setting.Name] = flags.String(setting.FlagName(), "", setting.Help)
		}
	}
	root.MarkFlagsMutuallyExclusive("connect", "ssh")
	root.Version = addon.Version
	root.AddCommand(
		a.runCommand(),
		a.callCommand(),
		a.replayCommand(),
		a.undoCommand(),
		a.redoCommand(),
		a.stopCommand(),
		a.launchCommand(),
		a.loginCommand(),
		a.historyCommand(),
		a.statsCommand(),
		a.tmuxCommand(),
		a.mcpCommand(),
		a.installCommand(),
		a.doctorCommand(),
		a.demoCommand(),
		a.versionCommand(),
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
