package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"burin/agent/chat"
	"burin/agent/tool"
)

func (a *app) callCommand() *cobra.Command {
	return a.withBatchFlags(&cobra.Command{
		Use:   "call TOOL [JSON]",
		Short: "Run one tool call as a turn of its own",
		Long:  "Run one tool call and print one JSON object, also on failure. A JSON of - is read from standard input.",
		Example: `  burin call get_scene_info
  burin call execute_blender_code '{"code": "bpy.ops.mesh.primitive_monkey_add()"}'`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := a.call(cmd.Context(), args[0], append(args, "")[1])
			if err != nil && !errors.Is(err, errTold) {
				result.Status, result.Text = tool.Failed, a.redact(err.Error())
				a.tell("burin: %s", result.Text)
			}
			a.printJSON(resultObject(result))
			if result.Status == tool.Stopped || errors.Is(err, context.Canceled) {
				return context.Canceled
			} else if err != nil {
				return errTold
			}
			return nil
		},
	})
}

func (a *app) call(ctx context.Context, name, arguments string) (result tool.Result, err error) {
	call := chat.ToolCall{Name: name}
	if call.Arguments, err = a.argumentOrInput(arguments, tool.MaxArguments); err != nil {
		return result, err
	}
	runner, err := a.runner()
	if err != nil {
		return result, err
	}
	if _, err := runner.Tools.Find(name); err != nil {
		return result, err
	}
	err = a.withBlender(ctx, runner, func() error {
		result = runner.Once(ctx, call, func(update tool.Update) {
			if update.Progress != "" {
				a.tell("%s", update.Progress)
			}
		})
		_ = a.store().Count(call, result) // statistics are not worth failing a finished edit for
		if result.Status != tool.OK {
			return errTold
		}
		return nil
	})
	return result, err
}
