package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"burin/cmd/internal/mcpserver"
)

func (a *app) mcpCommand() *cobra.Command {
	var client string
	cmd := &cobra.Command{
		Use:     "mcp",
		Short:   "Serve the tools to an MCP client on standard input and output",
		Example: "  burin mcp --config claude-desktop",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if client != "" {
				return a.printMCPConfig(client, append([]string{"mcp"}, inheritedFlags(cmd)...))
			}
			runner, err := a.runner()
			if err != nil {
				return err
			}
			return mcpserver.Serve(cmd.Context(), runner, a.store(), a.stdin, a.stdout)
		},
	}
	cmd.Flags().StringVar(&client, "config", "", "Print the settings for this `CLIENT`: "+mcpClients)
	return cmd
}

const mcpClients = "claude-desktop, claude-code, cursor, vscode or zed"

// printMCPConfig gives the program's full path, since desktop clients have no shell's PATH.
func (a *app) printMCPConfig(client string, args []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	server := object{"command": self, "args": args}
	section, where := "mcpServers", ""
	switch strings.NewReplacer("-", "", " ", "", "_", "").Replace(strings.ToLower(client)) {
	case "claudedesktop":
		where = "claude_desktop_config.json (Settings > Developer > Edit Config)"
	case "claudecode":
		where = ".mcp.json in your project, or run: claude mcp add burin -- " + shellQuote(
			self,
		) + " " + strings.Join(
			args,
			" ",
		)
	case "cursor":
		where = "~/.cursor/mcp.json"
	case "vscode":
		section, where, server["type"] = "servers", ".vscode/mcp.json", "stdio"
	case "zed":
		section, where = "context_servers", "Zed's settings.json"
	default:
		return usageError{fmt.Errorf("there is no client %q: use %s", client, mcpClients)}
	}
	snippet, _ := json.MarshalIndent(object{section: object{"burin": server}}, "", "  ")
	a.tell("Add this to %s", where)
	a.print(string(snippet))
	return nil
}
