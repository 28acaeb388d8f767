package cli

import (
	"runtime"

	"github.com/spf13/cobra"

	"burin/addon"
)

func newVersionCommand(f *factory) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print Burin's version",
		Args:  cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			f.console.print("burin " + addon.Version + " " + runtime.GOOS + "/" + runtime.GOARCH)
		},
	}
}
