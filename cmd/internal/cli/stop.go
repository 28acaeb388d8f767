package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"
)

func (a *app) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "Stop Blender's running turn, whichever client made it",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			link := a.link()
			a.tellWaits(link)
			stopped, err := link.Stop(cmd.Context())
			if err != nil {
				return err
			}
			if len(stopped) == 0 {
				a.print("No turn is running.")
				return nil
			}
			slow := time.AfterFunc(
				time.Second,
				func() { a.tell("Stopping: Blender is in native code, which has to return first") },
			)
			defer slow.Stop()
			if err := link.Settle(cmd.Context()); err != nil {
				return err
			}
			for _, prompt := range stopped {
				a.print(fmt.Sprintf("Stopped %.80q", prompt))
			}
			return nil
		},
	}
}
