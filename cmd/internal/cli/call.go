package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"burin/agent/chat"
	"burin/agent/tool"
	"burin/cmd/internal/resultjson"
)

type callOptions struct {
	console *console
	runner  func() (*tool.Runner, error)
	scene   *sceneOptions

	tool, arguments string
}

func newCallCommand(f *factory) *cobra.Command {
	opts := &callOptions{console: f.console, runner: f.runner}
	cmd := &cobra.Command{
		Use:   "call TOOL [JSON]",
		Short: "Run one tool call as a turn of its own",
		Long:  "Run one tool call and print one JSON object, also on failure. A JSON of - is read from standard input.",
		Example: `  burin call get_scene_info
  burin call execute_blender_code '{"code": "bpy.ops.mesh.primitive_monkey_add()"}'`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.tool, opts.arguments = args[0], optionalArgument(args, 1)
			return runCall(cmd.Context(), opts)
		},
	}
	opts.scene = addSceneFlags(cmd, f)
	return cmd
}

func runCall(ctx context.Context, opts *callOptions) error {
	result, err := callTool(ctx, opts)
	if err != nil && !errors.Is(err, errReported) {
		result.Status, result.Text = tool.Failed, opts.console.redact(err.Error())
		opts.console.tell("burin: %s", result.Text)
	}
	opts.console.printJSON(resultjson.From(result))
	if result.Status == tool.Stopped || errors.Is(err, context.Canceled) {
		return context.Canceled
	}
	if err != nil {
		return errReported
	}
	return nil
}

// callTool returns errReported if the call ran and its result says what went wrong.
func callTool(ctx context.Context, opts *callOptions) (result tool.Result, err error) {
	arguments, err := opts.console.argumentOrInput(opts.arguments, tool.MaxArguments)
	if err != nil {
		return result, err
	}
	runner, err := opts.runner()
	if err != nil {
		return result, err
	}
	if _, err := runner.Tools.Find(opts.tool); err != nil {
		return result, err
	}
	call := chat.ToolCall{Name: opts.tool, Arguments: arguments}
	err = opts.scene.use(ctx, runner, func() error {
		result = runner.Once(ctx, call, func(update tool.Update) {
			if update.Progress != "" {
				opts.console.tell("%s", update.Progress)
			}
		})
		_ = historyStore().Count(call, result) // statistics are not worth failing a finished edit for
		if len(result.Conflicts) > 0 {         // unlike a model, this caller may overwrite
			result.Text = describeFailure(result)
		}
		if result.Status != tool.OK {
			return errReported
		}
		return nil
	})
	return result, err
}
