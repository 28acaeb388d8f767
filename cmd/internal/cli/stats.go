package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"
)

type statsOptions struct {
	console *console

	asJSON bool
}

func newStatsCommand(f *factory) *cobra.Command {
	opts := &statsOptions{console: f.console}
	cmd := &cobra.Command{
		Use:   "stats",
		Short: "Report calls, errors, durations, tokens and cost from local history",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return runStats(opts) },
	}
	cmd.Flags().BoolVar(&opts.asJSON, "json", false, "Print one JSON object")
	return cmd
}

func runStats(opts *statsOptions) error {
	stats := historyStore().Stats()
	if opts.asJSON {
		opts.console.printJSON(stats)
		return nil
	}
	rows := [][]string{{"TOOL", "CALLS", "FAILED", "MEDIAN", "95TH PERCENTILE"}}
	for _, tool := range stats.Tools {
		rows = append(rows, []string{
			tool.Tool,
			strconv.Itoa(tool.Calls),
			fmt.Sprintf("%d%%", tool.Failed*100/tool.Calls),
			fmt.Sprintf("%.0f ms", tool.MedianMS),
			fmt.Sprintf("%.0f ms", tool.P95MS),
		})
	}
	heading := []string{"MODEL", "TURNS", "ROUNDS", "INPUT", "CACHED", "CACHE WRITES", "OUTPUT", "COST"}
	rows = append(rows, []string{}, heading)
	for _, model := range stats.Models {
		cost := "unknown"
		if model.USD > 0 {
			cost = fmt.Sprintf("$%.4f", model.USD)
		}
		row := []string{model.Model}
		counts := []int{model.Turns, model.Rounds, model.Input, model.Cached, model.CacheWritten, model.Output}
		for _, count := range counts {
			row = append(row, strconv.Itoa(count))
		}
		rows = append(rows, append(row, cost))
	}
	return opts.console.printTable(rows)
}
