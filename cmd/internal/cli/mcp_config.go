package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"burin/agent/assets"
)

const mcpClientNames = "claude-desktop, claude-code, codex, cursor, gemini, opencode, vscode or zed"

// mcpClient says how a client's settings describe a server.
type mcpClient struct {
	where, section string
	// reference is the format that stands for a variable of the client's own environment; "" if there is none.
	reference string
}

var mcpClients = map[string]mcpClient{
	"claudedesktop": {"claude_desktop_config.json (Settings > Developer > Edit Config)", "mcpServers", ""},
	"claudecode":    {".mcp.json in your project", "mcpServers", "${%s:-}"},
	"codex":         {"~/.codex/config.toml", "mcp_servers", ""},
	"cursor":        {"~/.cursor/mcp.json", "mcpServers", "${env:%s}"},
	"gemini":        {"~/.gemini/settings.json", "mcpServers", "${%s}"},
	"opencode":      {"~/.config/opencode/opencode.json", "mcp", "{env:%s}"},
	"vscode":        {".vscode/mcp.json", "servers", "${env:%s}"},
	"zed":           {"Zed's settings.json", "context_servers", ""},
}

// Clients pass a server few of their variables. These are the ones that `burin mcp` reads.
var (
	pathVariables = []string{
		"BURIN_HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "SSL_CERT_FILE", "SSL_CERT_DIR",
	}
	plainVariables = []string{"BURIN_BLENDER", "BURIN_APPROVAL", "TENCENTCLOUD_REGION", "NO_PROXY", "no_proxy"}
	// An address may hold a password or a token.
	addressVariables = []string{
		"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "POLYHAVEN_API_URL", "SKETCHFAB_API_URL",
		"HYPER3D_API_URL", "FAL_API_URL", "TENCENTCLOUD_API_URL", "HUNYUAN3D_API_URL",
	}
	secretVariables = append([]string{"BURIN_TOKEN"}, assets.KeyVariables...)
	// These lead to the keyring and the SSH agent, and may change with each login.
	loginVariables = []string{"DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "SSH_AUTH_SOCK"}
)

// serverVariables returns the set variables that may be printed, and the names of those that may not.
func serverVariables() (values map[string]string, secrets []string) {
	values = map[string]string{}
	for _, name := range slices.Concat(pathVariables, plainVariables, addressVariables, secretVariables) {
		value := os.Getenv(name)
		switch {
		case value == "":
		case slices.Contains(secretVariables, name),
			slices.Contains(addressVariables, name) && strings.ContainsAny(value, "@?"):
			secrets = append(secrets, name)
		case slices.Contains(pathVariables, name): // the client starts the server in another folder
			values[name], _ = filepath.Abs(value)
		default:
			values[name] = value
		}
	}
	return values, secrets
}

// printMCPConfig gives the program's full path, since desktop clients have no shell's PATH.
func printMCPConfig(opts *mcpOptions) error {
	name := strings.NewReplacer("-", "", " ", "", "_", "").Replace(strings.ToLower(opts.client))
	name = strings.TrimSuffix(name, "cli")
	client, known := mcpClients[name]
	if !known {
		return usageError{fmt.Errorf("there is no client %q: use %s", opts.client, mcpClientNames)}
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	args := append([]string{"mcp"}, opts.serverFlags...)
	env, secrets := serverVariables()
	for _, variable := range slices.Concat(secrets, loginVariables) {
		if client.reference != "" && os.Getenv(variable) != "" {
			env[variable] = fmt.Sprintf(client.reference, variable)
		}
	}
	server := object{"command": self, "args": args, "env": env}
	encode := func(settings any) ([]byte, error) { return json.MarshalIndent(settings, "", "  ") }
	switch name {
	case "claudecode":
		line, _ := json.Marshal(server) // it holds only strings
		client.where += ", or run: claude mcp add-json burin " + shellQuote(string(line))
	case "codex": // it passes on those of the names that are set when it starts
		names := slices.Concat(secrets, secretVariables, loginVariables)
		slices.Sort(names)
		server["env_vars"] = slices.Compact(names)
		encode = encodeCodexSettings
	case "opencode":
		server = object{"type": "local", "command": append([]string{self}, args...), "environment": env}
	case "vscode":
		server["type"] = "stdio"
	}
	snippet, err := encode(object{client.section: object{"burin": server}})
	if err != nil {
		return err
	}
	opts.console.tell("Add this to %s", client.where)
	if len(secrets) > 0 && client.reference == "" && name != "codex" {
		const note = "Left out, as this client cannot refer to secret variables: %s. " +
			"Store a key with `burin login`, or add the value to env yourself."
		opts.console.tell(note, strings.Join(secrets, ", "))
	}
	opts.console.print(strings.TrimSpace(string(snippet)))
	return nil
}

// encodeCodexSettings leaves out the parent table's header, which TOML allows only once in the user's file.
func encodeCodexSettings(settings any) ([]byte, error) {
	text, err := toml.Marshal(settings)
	return []byte(strings.TrimPrefix(string(text), "[mcp_servers]\n")), err
}
