package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"burin/tui/plain"
)

func (a *app) statsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "stats",
		Short: "Report calls, errors, durations, tokens and cost from local history",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			stats := a.store().Stats()
			if asJSON {
				a.printJSON(stats)
				return nil
			}
			table := a.table("TOOL\tCALLS\tFAILED\tMEDIAN\t95TH PERCENTILE")
			for _, t := range stats.Tools {
				fmt.Fprintf(
					table,
					"%s\t%d\t%d%%\t%.0f ms\t%.0f ms\n",
					plain.Line(t.Tool),
					t.Calls,
					t.Failed*100/t.Calls,
					t.MedianMS,
					t.P95MS,
				)
			}
			fmt.Fprintln(table, "\nMODEL\tTURNS\tROUNDS\tINPUT\tCACHED\tOUTPUT\tCOST")
			for _, m := range stats.Models {
				cost := "unknown"
				if m.USD > 0 {
					cost = fmt.Sprintf("$%.4f", m.USD)
				}
				fmt.Fprintf(
					table,
					"%s\t%d\t%d\t%d\t%d\t%d\t%s\n",
					plain.Line(m.Model),
					m.Turns,
					m.Rounds,
					m.Input,
					m.Cached,
					m.Output,
					cost,
				)
			}
			return table.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "Print one JSON object")
	return cmd
}
