package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"burin/agent/script"
	"burin/agent/tool"
	"burin/tui/plain"
)

type historyOptions struct {
	console *console
	runner  func() (*tool.Runner, error)

	id, format, turns string
}

func newHistoryCommand(f *factory) *cobra.Command {
	opts := &historyOptions{console: f.console, runner: f.runner}
	list := func(*cobra.Command, []string) error { return runHistoryList(opts) }
	export := func(cmd *cobra.Command, args []string) error {
		opts.id = args[0]
		if opts.turns != "" && !cmd.Flags().Changed("format") {
			opts.format = "script"
		}
		return runHistoryExport(opts)
	}
	cmd := &cobra.Command{
		Use:     "history",
		Short:   "List, show, export and delete conversations",
		Example: "  burin history export 270102-k3f9qa > ship.md",
		Args:    cobra.NoArgs,
		RunE:    list,
	}
	exportCommand := &cobra.Command{
		Use:   "export ID",
		Short: "Print a conversation in a form to keep",
		Args:  cobra.ExactArgs(1),
		RunE:  export,
	}
	const formatHelp = "markdown, or for `burin replay`: script or jsonl"
	exportCommand.Flags().StringVar(&opts.format, "format", "markdown", formatHelp)
	const turnsHelp = "Write a script of only these `TURNS`, such as 2,4-6 or last"
	exportCommand.Flags().StringVar(&opts.turns, "turns", "", turnsHelp)
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List the conversations, latest first", Args: cobra.NoArgs, RunE: list},
		&cobra.Command{Use: "show ID", Short: "Print a conversation", Args: cobra.ExactArgs(1), RunE: export},
		exportCommand,
		&cobra.Command{
			Use:   "delete ID",
			Short: "Delete a conversation and its pictures",
			Args:  cobra.ExactArgs(1),
			RunE:  func(_ *cobra.Command, args []string) error { return historyStore().Delete(args[0]) },
		},
	)
	return cmd
}

func runHistoryList(opts *historyOptions) error {
	rows := [][]string{{"ID", "UPDATED", "TURNS", "FILE", "FIRST PROMPT"}}
	for _, listing := range historyStore().List() {
		rows = append(rows, []string{
			listing.ID,
			listing.Updated.Local().Format("2006-01-02 15:04"),
			strconv.Itoa(listing.Turns),
			cmp.Or(listing.File, "(unsaved)"),
			fmt.Sprintf("%.60s", plain.Line(listing.Title)),
		})
	}
	return opts.console.printTable(rows)
}

func runHistoryExport(opts *historyOptions) error {
	if opts.turns != "" && opts.format != "script" {
		return usageError{errors.New("--turns goes only with --format script")}
	}
	store := historyStore()
	conversation, err := store.Open(opts.id)
	if err != nil {
		return err
	}
	runner, err := opts.runner()
	if err != nil {
		return err
	}
	var text string
	switch opts.format {
	case "markdown":
		text = plain.Text(conversation.Markdown())
	case "script":
		chosen, err := script.Choose(conversation, opts.turns)
		if err != nil {
			return usageError{err}
		}
		turns := script.FromConversation(chosen, runner.Tools)
		if turns == nil && opts.turns != "" {
			return errors.New("none of those turns changed the scene: `burin history show` numbers them")
		}
		text = script.Write(turns, runner.Tools)
	case "jsonl":
		data, err := os.ReadFile(store.Path(opts.id))
		if err != nil {
			return err
		}
		text = string(data)
	default:
		return usageError{fmt.Errorf("there is no format %q: use markdown, script or jsonl", opts.format)}
	}
	if isTerminal(opts.console.stdout) { // a file gets every byte, so that it replays the same
		text = plain.Text(text)
	}
	_, err = fmt.Fprint(opts.console.stdout, text)
	return err
}
