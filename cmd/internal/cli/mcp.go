package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"burin/agent/skill"
	"burin/agent/tool"
	"burin/agent/toolset"
	"burin/cmd/internal/config"
	"burin/cmd/internal/mcpserver"
)

const mcpClients = "claude-desktop, claude-code, cursor, vscode or zed"

type mcpOptions struct {
	console *console
	runner  func() (*tool.Runner, error)
	config  func() (*config.Config, error)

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
			return runMCP(cmd.Context(), opts)
		},
	}
	cmd.Flags().StringVar(&opts.client, "config", "", "Print the settings for this `CLIENT`: "+mcpClients)
	return cmd
}

func runMCP(ctx context.Context, opts *mcpOptions) error {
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
	toolset.AdvertiseSkills(runner.Tools, runner.WithoutSecrets(skill.List(own, skill.ListBudget)))
	return mcpserver.Serve(ctx, runner, historyStore(), opts.console.stdin, opts.console.stdout)
}

// printMCPConfig gives the program's full path, since desktop clients have no shell's PATH.
func printMCPConfig(opts *mcpOptions) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	args := append([]string{"mcp"}, opts.serverFlags...)
	server := object{"command": self, "args": args}
	section, where := "mcpServers", ""
	switch strings.NewReplacer("-", "", " ", "", "_", "").Replace(strings.ToLower(opts.client)) {
	case "claudedesktop":
		where = "claude_desktop_config.json (Settings > Developer > Edit Config)"
	case "claudecode":
		command := shellQuote(self) + " " + strings.Join(args, " ")
		where = ".mcp.json in your project, or run: claude mcp add burin -- " + command
	case "cursor":
		where = "~/.cursor/mcp.json"
	case "vscode":
		section, where = "servers", ".vscode/mcp.json"
		server["type"] = "stdio"
	case "zed":
		section, where = "context_servers", "Zed's settings.json"
	default:
		return usageError{fmt.Errorf("there is no client %q: use %s", opts.client, mcpClients)}
	}
	snippet, _ := json.MarshalIndent(object{section: object{"burin": server}}, "", "  ")
	opts.console.tell("Add this to %s", where)
	opts.console.print(string(snippet))
	return nil
}
