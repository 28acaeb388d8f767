package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"burin/agent"
	"burin/agent/command"
	"burin/agent/session"
	"burin/agent/tool"
	"burin/tui/plain"
)

type doOptions struct {
	printer eventPrinter
	agent   func() (*agent.Agent, error)
	scene   *sceneOptions

	name  string
	pairs []string
}

func newDoCommand(f *factory) *cobra.Command {
	opts := &doOptions{printer: eventPrinter{console: f.console}, agent: f.agent}
	cmd := &cobra.Command{
		Use:     "do [NAME] [KEY=VALUE…]",
		Short:   "Run a saved command without a model; alone, list them",
		Example: "  burin do bolts COUNT=16 --file flange.blend --save-as bolted.blend",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listSavedCommands(cmd.Context(), opts)
			}
			opts.name, opts.pairs = args[0], args[1:]
			return opts.printer.finish(runDo(cmd.Context(), opts))
		},
	}
	cmd.Flags().BoolVar(&opts.printer.asJSON, "json", false, "Print one JSON event per line")
	opts.scene = addSceneFlags(cmd, f)
	return cmd
}

func runDo(ctx context.Context, opts *doOptions) error {
	if _, err := command.ParseArguments(opts.pairs); err != nil { // before a Blender is started for nothing
		return usageError{err}
	}
	assistant, err := opts.agent()
	if err != nil {
		return err
	}
	assistant.Unbound = opts.scene.isBatch()
	work := session.New(assistant)
	return opts.scene.use(ctx, assistant.Runner, func() error {
		if opts.scene.isBatch() {
			work.StartOver()
		}
		return work.RunCommand(ctx, opts.name, opts.pairs, opts.show)
	})
}

// show adds what the command printed to its progress, since no model is there to read that.
func (opts *doOptions) show(event agent.Event) {
	opts.printer.event(event)
	update, _ := event.(tool.Update)
	if opts.printer.asJSON || update.Result == nil || update.Result.Status != tool.OK {
		return
	}
	if output := strings.TrimRight(update.Result.ForPerson().String(), "\n"); output != "" {
		opts.printer.console.print(output)
	}
}

func listSavedCommands(ctx context.Context, opts *doOptions) error {
	if opts.scene.saveAs != "" {
		return usageError{errors.New("--save-as needs a command to run: give its name")}
	}
	assistant, err := opts.agent()
	if err != nil {
		return err
	}
	work := session.New(assistant)
	if opts.scene.isBatch() {
		return opts.scene.use(ctx, assistant.Runner, func() error { return printSavedCommands(opts, work) })
	}
	_ = assistant.Runner.Link.Connect(ctx) // without Blender there is no project, but the user's own remain
	return printSavedCommands(opts, work)
}

func printSavedCommands(opts *doOptions, work *session.Session) error {
	console := opts.printer.console
	rows := [][]string{{"NAME", "DOES", "FILE"}}
	for _, saved := range work.SavedCommands() {
		if opts.printer.asJSON {
			console.printJSON(object{"name": saved.Name, "description": saved.Description, "path": saved.Path})
		}
		rows = append(rows, []string{saved.Name, plain.Line(saved.Description), plain.Line(saved.Path)})
	}
	switch {
	case opts.printer.asJSON:
		return nil
	case len(rows) == 1:
		console.tell("There are no saved commands. In the chat, /save NAME keeps the latest turn as one.")
		return nil
	}
	return console.printTable(rows)
}
