package cli

import (
	"cmp"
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

	id, format string
}

func newHistoryCommand(f *factory) *cobra.Command {
	opts := &historyOptions{console: f.console, runner: f.runner}
	list := func(*cobra.Command, []string) error { return runHistoryList(opts) }
	export := func(_ *cobra.Command, args []string) error {
		opts.id = args[0]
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
		text = script.Write(script.FromConversation(conversation, runner.Tools), runner.Tools)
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
