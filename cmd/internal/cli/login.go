package cli

import (
	"context"

	"github.com/spf13/cobra"

	"burin/cmd/internal/config"
	"burin/cmd/internal/login"
)

type loginOptions struct {
	console *console
	config  func() (*config.Config, error)

	// name is a provider or an asset service. If it is empty, the wizard asks.
	name string
}

func newLoginCommand(f *factory) *cobra.Command {
	opts := &loginOptions{console: f.console, config: f.config}
	return &cobra.Command{
		Use:   "login [PROVIDER|sketchfab|rodin|fal|tencent]",
		Short: "Set up a model or an asset service, and store its key in the keyring",
		Example: `  burin login
  pass show deepseek | burin login deepseek`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.name = optionalArgument(args, 0)
			return runLogin(cmd.Context(), opts)
		},
	}
}

func runLogin(ctx context.Context, opts *loginOptions) error {
	settings, err := opts.config()
	if err != nil {
		return err
	}
	wizard := login.Wizard{Settings: settings, Ask: opts.console.dialogs(ctx)}
	if login.IsAssetService(opts.name) {
		return wizard.SetUpAssetService(opts.name)
	}
	_, err = wizard.SetUpProvider(ctx, opts.name)
	return err
}
