package cli

import (
	"cmp"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"burin/agent/script"
	"burin/tui/plain"
)

func (a *app) historyCommand() *cobra.Command {
	list := func(*cobra.Command, []string) error {
		table := a.table("ID\tUPDATED\tTURNS\tFILE\tFIRST PROMPT")
		for _, l := range a.store().List() {
			fmt.Fprintf(
				table,
				"%s\t%s\t%d\t%s\t%.60s\n",
				plain.Line(l.ID),
				l.Updated.Local().Format("2006-01-02 15:04"),
				l.Turns,
				plain.Line(cmp.Or(l.File, "(unsaved)")),
				plain.Line(l.Title),
			)
		}
		return table.Flush()
	}
	cmd := &cobra.Command{
		Use: "history", Short: "List, show, export and delete conversations", Args: cobra.NoArgs, RunE: list,
		Example: "  burin history export 270102-k3f9qa > ship.md",
	}
	format := "markdown"
	export := func(_ *cobra.Command, args []string) error { return a.exportConversation(args[0], format) }
	exportCommand := &cobra.Command{
		Use:   "export ID",
		Short: "Print a conversation in a form to keep",
		Args:  cobra.ExactArgs(1),
		RunE:  export,
	}
	exportCommand.Flags().StringVar(&format, "format", format, "markdown, or for `burin replay`: script or jsonl")
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List the conversations, latest first", Args: cobra.NoArgs, RunE: list},
		&cobra.Command{Use: "show ID", Short: "Print a conversation", Args: cobra.ExactArgs(1), RunE: export},
		exportCommand,
		&cobra.Command{
			Use: "delete ID", Short: "Delete a conversation and its pictures", Args: cobra.ExactArgs(1),
			RunE: func(_ *cobra.Command, args []string) error { return a.store().Delete(args[0]) },
		},
	)
	return cmd
}

func (a *app) table(heading string) *tabwriter.Writer {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, heading)
	return table
}

func (a *app) exportConversation(id, format string) error {
	c, err := a.store().Open(id)
	if err != nil {
		return err
	}
	runner, err := a.runner()
	if err != nil {
		return err
	}
	var text string
	switch format {
	case "markdown":
		text = plain.Text(c.Markdown())
	case "script":
		text = script.Write(script.FromConversation(c, runner.Tools), runner.Tools)
	case "jsonl":
		var data []byte
		data, err = os.ReadFile(a.store().Path(id))
		text = string(data)
	default:
		return usageError{fmt.Errorf("there is no format %q: use markdown, script or jsonl", format)}
	}
	if isTerminal(a.stdout) {
		text = plain.Text(text)
	}
	fmt.Fprint(a.stdout, text)
	return err
}
