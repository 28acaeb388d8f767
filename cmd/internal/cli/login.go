package cli

import "github.com/spf13/cobra"

func (a *app) loginCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "login [PROVIDER|sketchfab|rodin|fal|tencent]",
		Short: "Set up a model or an asset service, and store its key in the keyring",
		Example: `  burin login
  pass show deepseek | burin login deepseek`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			settings, err := a.settings()
			if err != nil {
				return err
			}
			ask, name := a.prompter(cmd.Context()), append(args, "")[0]
			if isService, err := settings.LoginService(ask, name); isService {
				return err
			}
			_, err = settings.Login(cmd.Context(), ask, name)
			return err
		},
	}
}
