package cli

import (
	"context"
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"burin/agent/tool"
	"burin/blenderlink"
)

func (a *app) undoCommand() *cobra.Command {
	cmd := a.travelCommand(func(ctx context.Context, link *blenderlink.Link, args []string, force bool) (blenderlink.Travel, error) {
		count, err := strconv.Atoi(append(args, "1")[0])
		if err != nil || count < 1 {
			return blenderlink.Travel{}, usageError{errors.New("N is a number of turns, such as 2")}
		}
		return link.Undo(ctx, count, force)
	})
	cmd.Use, cmd.Short, cmd.Args = "undo [N] [--force]", "Take back Blender's latest turn, whichever client made it", cobra.MaximumNArgs(1)
	return cmd
}

func (a *app) redoCommand() *cobra.Command {
	cmd := a.travelCommand(func(ctx context.Context, link *blenderlink.Link, _ []string, force bool) (blenderlink.Travel, error) {
		return link.Redo(ctx, force)
	})
	cmd.Use, cmd.Short, cmd.Args = "redo [--force]", "Bring back the turn that was undone last", cobra.NoArgs
	return cmd
}

func (a *app) travelCommand(move func(context.Context, *blenderlink.Link, []string, bool) (blenderlink.Travel, error)) *cobra.Command {
	var force bool
	cmd := &cobra.Command{RunE: func(cmd *cobra.Command, args []string) error {
		link := a.link()
		a.tellWaits(link)
		travel, err := move(cmd.Context(), link, args, force)
		a.print(tool.DescribeTravel(travel)...)
		return err
	}}
	cmd.Flags().BoolVar(&force, "force", false, "Go ahead even if other edits go too")
	return cmd
}
