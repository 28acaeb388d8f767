package cli

import (
	"runtime"

	"github.com/spf13/cobra"

	"burin/addon"
)

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print Burin's version",
		Args:  cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			a.print("burin " + addon.Version + " " + runtime.GOOS + "/" + runtime.GOARCH)
		},
	}
}
