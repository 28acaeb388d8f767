package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"burin/agent"
	"burin/agent/provider"
	"burin/agent/textfile"
)

type runOptions struct {
	json, carryOn bool
	images        []string
}

func (a *app) runCommand() *cobra.Command {
	var options runOptions
	cmd := &cobra.Command{
		Use:   "run [--json] PROMPT",
		Short: "Run one turn without the chat",
		Long:  "Run one turn. The answer goes to standard output and progress to standard error. A PROMPT of - is read from standard input.",
		Example: `  burin run "put a wooden table under the selected objects"
  burin run --continue "make it darker"
  burin run --file in.blend --save-as out.blend "name every object for what it is"`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.run(cmd.Context(), options, strings.Join(args, " "))
		},
	}
	cmd.Flags().BoolVar(&options.json, "json", false, "Print one JSON event per line")
	cmd.Flags().BoolVar(&options.carryOn, "continue", false, "Carry on the file's conversation")
	cmd.Flags().
		StringArrayVar(&options.images, "image", nil, "Send a reference image from this `FILE`; may be repeated")
	return a.withBatchFlags(cmd)
}

func (a *app) run(ctx context.Context, options runOptions, text string) (err error) {
	out := a.printer(options.json)
	defer func() { err = out.finish(err) }()
	prompt := agent.Prompt{}
	if prompt.Text, err = a.argumentOrInput(text, agent.MaxPrompt); err != nil {
		return err
	}
	for _, path := range options.images {
		image, err := a.conversationPictures().Attach(path)
		if err != nil {
			return err
		}
		prompt.Images = append(prompt.Images, image)
	}
	assistant, err := a.agent()
	if err != nil {
		return err
	}
	endpoint, err := a.config.Endpoint()
	if err != nil {
		return err
	}
	assistant.Model = provider.New(endpoint)
	return a.withBlender(ctx, assistant.Runner, func() error {
		if !options.carryOn {
			assistant.StartOver()
		}
		return assistant.Ask(ctx, prompt, out.event)
	})
}

func (a *app) argumentOrInput(argument string, limit int) (string, error) {
	if argument != "-" {
		return argument, nil
	}
	text, err := textfile.Decode(a.stdin, "standard input", limit)
	return strings.TrimSpace(text), err
}
