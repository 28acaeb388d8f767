package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The SDK tells a handler neither its request's ID nor why it was cancelled, so the connection passes both on.
const requestIDHeader = "Burin-Request"

// A client cancels a request both for its user and at its own timeout. Only the reason, which is free text, differs.
var timeoutReason = regexp.MustCompile(`(?i)timed?[ _-]?out|deadline`)

// timeoutTransport calls onTimeout for each request that the client gives up at its timeout. It does so before the
// request is cancelled, and before the next one is read.
type timeoutTransport struct {
	mcp.Transport
	onTimeout func(id string)
}

func (t timeoutTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	connection, err := t.Transport.Connect(ctx)
	return timeoutConnection{connection, t.onTimeout}, err
}

type timeoutConnection struct {
	mcp.Connection
	onTimeout func(id string)
}

func (c timeoutConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	request, isRequest := message.(*jsonrpc.Request)
	if !isRequest {
		return message, err
	}
	switch request.Method {
	case "tools/call":
		request.Extra = &mcp.RequestExtra{Header: http.Header{requestIDHeader: {idText(request.ID)}}}
	case "notifications/cancelled":
		var params mcp.CancelledParams
		if json.Unmarshal(request.Params, &params) == nil && timeoutReason.MatchString(params.Reason) {
			id, _ := jsonrpc.MakeID(params.RequestID) // a malformed ID matches no request
			c.onTimeout(idText(id))
		}
	}
	return message, err
}

// idText keeps the number 1 apart from the string "1".
func idText(id jsonrpc.ID) string { return fmt.Sprintf("%#v", id.Raw()) }

func requestID(request *mcp.CallToolRequest) string { return request.Extra.Header.Get(requestIDHeader) }
