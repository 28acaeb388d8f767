package cli

import "github.com/spf13/cobra"

func (a *app) loginCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "login [PROVIDER]",
		Short: "Set up a model, and store its key in the keyring",
		Example: `  burin login
  pass show deepseek | burin login deepseek`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			settings, err := a.settings()
			if err == nil {
				_, err = settings.Login(cmd.Context(), a.prompter(cmd.Context()), append(args, "")[0])
			}
			return err
		},
	}
}
