package cli

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"burin/agent/history"
	"burin/agent/tool"
	"burin/blenderlink"
)

func (a *app) undoCommand() *cobra.Command {
	cmd := a.travelCommand(
		func(ctx context.Context, link *blenderlink.Link, args []string, force bool) (blenderlink.UndoResult, error) {
			count, err := strconv.Atoi(append(args, "1")[0])
			if err != nil || count < 1 {
				return blenderlink.UndoResult{}, usageError{errors.New("N is a number of turns, such as 2")}
			}
			return link.Undo(ctx, count, force)
		},
	)
	var onlyFiles bool
	cmd.Flags().
		BoolVar(&onlyFiles, "files", false, "Undo nothing more, but put back the files of the turns that are undone")
	undo := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if onlyFiles {
			return a.putFilesBack(cmd.Context())
		}
		return undo(cmd, args)
	}
	cmd.Use, cmd.Short, cmd.Args = "undo [N] [--force] [--files]", "Take back Blender's latest turn, whichever client made it", cobra.MaximumNArgs(
		1,
	)
	return cmd
}

func (a *app) putFilesBack(ctx context.Context) error {
	link := a.link()
	if err := link.Settle(ctx); err != nil {
		return err
	}
	var undone []string
	for turn, status := range link.Status().Undone {
		if status == history.Undone {
			undone = append(undone, turn)
		}
	}
	lines, err := tool.OfferFiles(ctx, link, undone, func(string) bool { return true })
	if err == nil && len(lines) == 0 {
		lines = []string{"No undone turn has files to put back."}
	}
	a.print(lines...)
	return err
}

func (a *app) agreesToPutBack(ctx context.Context, action string) bool {
	if !isTerminal(a.stdin) || !isTerminal(a.stderr) {
		return false
	}
	typed, _ := a.prompter(ctx).Input("Put the files back too? That would "+action+". Type yes or no", false)
	return strings.EqualFold(typed, "yes")
}

func (a *app) redoCommand() *cobra.Command {
	cmd := a.travelCommand(
		func(ctx context.Context, link *blenderlink.Link, _ []string, force bool) (blenderlink.UndoResult, error) {
			return link.Redo(ctx, force)
		},
	)
	cmd.Use, cmd.Short, cmd.Args = "redo [--force]", "Bring back the turn that was undone last", cobra.NoArgs
	return cmd
}

func (a *app) travelCommand(
	move func(context.Context, *blenderlink.Link, []string, bool) (blenderlink.UndoResult, error),
) *cobra.Command {
	var force bool
	cmd := &cobra.Command{RunE: func(cmd *cobra.Command, args []string) error {
		link := a.link()
		a.tellWaits(link)
		travel, err := move(cmd.Context(), link, args, force)
		if err != nil {
			return err
		}
		a.print(tool.DescribeUndo(travel)...)
		lines, err := tool.OfferFiles(cmd.Context(), link, tool.UndoneTurnIDs(travel), func(action string) bool {
			return a.agreesToPutBack(cmd.Context(), action)
		})
		a.print(lines...)
		return err
	}}
	cmd.Flags().BoolVar(&force, "force", false, "Go ahead even if other edits go too")
	return cmd
}
