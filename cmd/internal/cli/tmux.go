package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"
)

type tmuxOptions struct {
	console *console

	popup, printBindings bool
	// chatArguments are passed on to the chat in the new pane.
	chatArguments []string
}

func newTmuxCommand(f *factory) *cobra.Command {
	opts := &tmuxOptions{console: f.console}
	cmd := &cobra.Command{
		Use:   "tmux [--popup] [FILE.blend]",
		Short: "Open the chat in a tmux split or popup",
		Example: `  burin tmux ship.blend
  burin tmux --bindings >> ~/.tmux.conf`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.chatArguments = append(args, inheritedFlags(cmd)...)
			return runTmux(opts)
		},
	}
	cmd.Flags().BoolVar(&opts.popup, "popup", false, "Open a popup instead of a split")
	cmd.Flags().BoolVar(&opts.printBindings, "bindings", false, "Print key bindings that stop or undo from any pane")
	return cmd
}

func runTmux(opts *tmuxOptions) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if opts.printBindings {
		opts.console.print(tmuxBindings(self)...)
		return nil
	}
	if os.Getenv("TMUX") == "" {
		return errors.New("this is not a tmux pane: start tmux first, or run plain `burin`")
	}
	// The new pane has the tmux server's environment, not this shell's. A private file carries ours
	// over, since a key on a command line would show in ps.
	file, err := os.CreateTemp(os.Getenv("XDG_RUNTIME_DIR"), "burin-tmux-")
	if err != nil {
		return err
	}
	_, err = file.WriteString(paneScript(self, opts.chatArguments))
	err = errors.Join(err, file.Close())
	if err == nil {
		err = openPane(file.Name(), opts.popup)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func tmuxBindings(self string) []string {
	bind := func(key, command string) string {
		// run-shell and display-message both expand #, and a prompt could hold #(command).
		program := strings.ReplaceAll(shellQuote(self), "#", "##")
		shell := fmt.Sprintf(`tmux display-message "$(%s %s 2>&1 | head -n 1 | tr -d '\043')"`, program, command)
		escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`).Replace(shell)
		return fmt.Sprintf(`bind-key %s run-shell -b "%s"`, key, escaped)
	}
	return []string{
		"# Burin: prefix S stops the running turn, prefix U undoes the latest, prefix Y redoes it.",
		bind("S", "stop"),
		bind("U", "undo"),
		bind("Y", "redo"),
	}
}

// paneScript returns a shell script that deletes itself and runs the chat in this folder and environment.
func paneScript(self string, args []string) string {
	dir, _ := os.Getwd()
	script := "rm -f -- \"$0\"\ncd " + shellQuote(dir) + "\n"
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); !strings.HasPrefix(name, "TMUX") && !strings.HasPrefix(name, "TERM") {
			script += "command export " + shellQuote(entry) + " 2>/dev/null\n"
		}
	}
	script += shellQuote(self)
	for _, arg := range args {
		script += " " + shellQuote(arg)
	}
	return script + " || { echo 'Press Enter to close.'; read -r _; }\n"
}

func openPane(scriptFile string, popup bool) error {
	place := []string{"split-window", "-h", "-l", "60%"}
	if popup {
		place = []string{"display-popup", "-E", "-w", "90%", "-h", "90%"}
	}
	output, err := exec.Command("tmux", append(place, "sh", scriptFile)...).CombinedOutput()
	if err != nil {
		reason := strings.TrimSpace(string(output))
		return fmt.Errorf("tmux refused (%s): it needs version 3.3 or later, and room for the pane", reason)
	}
	return nil
}
