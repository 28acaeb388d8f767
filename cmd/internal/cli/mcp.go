package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"burin/agent/skill"
	"burin/agent/tool"
	"burin/agent/toolset"
	"burin/cmd/internal/config"
	"burin/cmd/internal/mcpserver"
)

type mcpOptions struct {
	console *console
	runner  func() (*tool.Runner, error)
	config  func() (*config.Config, error)
	wait    time.Duration

	// client is whose settings to print instead of serving, and serverFlags go into those settings.
	client      string
	serverFlags []string
}

func newMCPCommand(f *factory) *cobra.Command {
	opts := &mcpOptions{console: f.console, runner: f.runner, config: f.config}
	cmd := &cobra.Command{
		Use:     "mcp",
		Short:   "Serve the tools to an MCP client on standard input and output",
		Example: "  burin mcp --config claude-desktop",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			opts.serverFlags = inheritedFlags(cmd)
			if cmd.Flags().Changed("wait") {
				opts.serverFlags = append(opts.serverFlags, "--wait="+opts.wait.String())
			}
			return runMCP(cmd.Context(), opts)
		},
	}
	cmd.Flags().StringVar(&opts.client, "config", "", "Print the settings for this `CLIENT`: "+mcpClientNames)
	const waitHelp = "After this `TIME`, a call answers that it is still running"
	cmd.Flags().DurationVar(&opts.wait, "wait", mcpserver.DefaultWait, waitHelp)
	return cmd
}

func runMCP(ctx context.Context, opts *mcpOptions) error {
	if opts.wait <= 0 {
		return usageError{errors.New("--wait must be above zero: give a time below the client's timeout, such as 20s")}
	}
	if opts.client != "" {
		return printMCPConfig(opts)
	}
	runner, err := opts.runner()
	if err != nil {
		return err
	}
	settings, err := opts.config()
	if err != nil {
		return err
	}
	// No file is open yet, so a project's skills show only when the client asks for "skills".
	own, _ := skill.Finder{Own: skill.OwnFolders(settings.Dir)}.Find(ctx, "", nil)
	toolset.AdvertiseSkills(runner.Tools, runner.WithoutSecrets(skill.List(own, mcpserver.SkillListBudget)))
	options := mcpserver.Options{Runner: runner, Store: historyStore(), Wait: opts.wait}
	return mcpserver.Serve(ctx, options, opts.console.stdin, opts.console.stdout)
}
