package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"
)

func (a *app) tmuxCommand() *cobra.Command {
	var popup, bindings bool
	cmd := &cobra.Command{
		Use:   "tmux [--popup] [FILE.blend]",
		Short: "Open the chat in a tmux split or popup",
		Example: `  burin tmux ship.blend
  burin tmux --bindings >> ~/.tmux.conf`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			if bindings {
				a.print(tmuxBindings(self)...)
				return nil
			}
			return openInTmux(self, popup, append(args, inheritedFlags(cmd)...))
		},
	}
	cmd.Flags().BoolVar(&popup, "popup", false, "Open a popup instead of a split")
	cmd.Flags().BoolVar(&bindings, "bindings", false, "Print key bindings that stop or undo from any pane")
	return cmd
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func tmuxBindings(self string) []string {
	bind := func(key, command string) string {
		// run-shell and display-message both expand #, and a prompt could hold #(command).
		shell := fmt.Sprintf(
			`tmux display-message "$(%s %s 2>&1 | head -n 1 | tr -d '\043')"`,
			strings.ReplaceAll(shellQuote(self), "#", "##"),
			command,
		)
		return fmt.Sprintf(
			`bind-key %s run-shell -b "%s"`,
			key,
			strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`).Replace(shell),
		)
	}
	return []string{
		"# Burin: prefix S stops the running turn, prefix U undoes the latest, prefix Y redoes it.",
		bind("S", "stop"),
		bind("U", "undo"),
		bind("Y", "redo"),
	}
}

func openInTmux(self string, popup bool, args []string) error {
	if os.Getenv("TMUX") == "" {
		return errors.New("this is not a tmux pane: start tmux first, or run plain `burin`")
	}
	// The new pane has the tmux server's environment, not this shell's. A private file carries ours
	// over, since a key on a command line would show in ps.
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
	script += " || { echo 'Press Enter to close.'; read -r _; }\n"
	file, err := os.CreateTemp(os.Getenv("XDG_RUNTIME_DIR"), "burin-tmux-")
	if err != nil {
		return err
	}
	_, err = file.WriteString(script)
	place := []string{"split-window", "-h", "-l", "60%"}
	if popup {
		place = []string{"display-popup", "-E", "-w", "90%", "-h", "90%"}
	}
	if err = errors.Join(err, file.Close()); err == nil {
		if output, failed := exec.Command("tmux", append(place, "sh", file.Name())...).CombinedOutput(); failed != nil {
			err = fmt.Errorf(
				"tmux refused (%s): it needs version 3.3 or later, and room for the pane",
				strings.TrimSpace(string(output)),
			)
		}
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}
