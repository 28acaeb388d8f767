package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"burin/agent"
	"burin/agent/provider"
	"burin/agent/session"
	"burin/cmd/internal/config"
)

type runOptions struct {
	console *console
	printer eventPrinter
	config  func() (*config.Config, error)
	agent   func() (*agent.Agent, error)
	scene   *sceneOptions

	prompt               string
	images               []string
	continueConversation bool
}

func newRunCommand(f *factory) *cobra.Command {
	opts := &runOptions{console: f.console, printer: eventPrinter{console: f.console}, config: f.config, agent: f.agent}
	cmd := &cobra.Command{
		Use:   "run [--json] PROMPT",
		Short: "Run one turn without the chat",
		Long: "Run one turn. The answer goes to standard output and progress to standard error. " +
			"A PROMPT of - is read from standard input.",
		Example: `  burin run "put a wooden table under the selected objects"
  burin run --continue "make it darker"
  burin run --file in.blend --save-as out.blend "name every object for what it is"`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.prompt = strings.Join(args, " ")
			return opts.printer.finish(runPrompt(cmd.Context(), opts))
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.printer.asJSON, "json", false, "Print one JSON event per line")
	flags.BoolVar(&opts.continueConversation, "continue", false, "Carry on the file's conversation")
	flags.StringArrayVar(&opts.images, "image", nil, "Send a reference image from this `FILE`; may be repeated")
	opts.scene = addSceneFlags(cmd, f)
	return cmd
}

func runPrompt(ctx context.Context, opts *runOptions) error {
	text, err := opts.console.argumentOrInput(opts.prompt, agent.MaxPrompt)
	if err != nil {
		return err
	}
	prompt := agent.Prompt{Text: text}
	for _, path := range opts.images {
		image, err := conversationPictures().Attach(path)
		if err != nil {
			return err
		}
		prompt.Images = append(prompt.Images, image)
	}
	settings, err := opts.config()
	if err != nil {
		return err
	}
	endpoint, err := settings.Endpoint()
	if err != nil {
		return err
	}
	assistant, err := opts.agent()
	if err != nil {
		return err
	}
	assistant.Model = provider.New(endpoint)
	assistant.Unbound = opts.scene.isBatch()
	work := session.New(assistant)
	return opts.scene.use(ctx, assistant.Runner, func() error {
		if !opts.continueConversation {
			work.StartOver()
		}
		return work.Ask(ctx, prompt, opts.printer.event)
	})
}
