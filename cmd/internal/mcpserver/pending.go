package mcpserver

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"burin/agent/tool"
)

const (
	stopName = "stop"
	// A client's timeout may cross a result on the wire, so a delivered result is kept this much longer.
	crossingTime = 2 * time.Second
)

// pendingWork knows which request waits for which work, and which work has no request.
type pendingWork struct {
	mu sync.Mutex
	// held is by the ID of the request.
	held map[string]*exchange
	// uncollected is in the order in which it was set aside.
	uncollected []*exchange
}

// callKey ignores the spacing and the order of the arguments, and their purpose, which is only a label.
func callKey(params *mcp.CallToolParamsRaw) string {
	arguments := map[string]any{}
	if len(params.Arguments) > 0 && json.Unmarshal(params.Arguments, &arguments) != nil {
		return params.Name + " " + string(params.Arguments)
	}
	delete(arguments, "purpose")
	if len(arguments) == 0 {
		return params.Name
	}
	sorted, _ := json.Marshal(arguments) // they came from JSON
	return params.Name + " " + string(sorted)
}

func (p *pendingWork) hold(id string, e *exchange) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.held[id] = e
}

// release reports whether the request still held the work.
func (p *pendingWork) release(id string, e *exchange) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.held[id] != e {
		return false
	}
	delete(p.held, id)
	return true
}

func (p *pendingWork) delivered(id string, e *exchange) {
	time.AfterFunc(crossingTime, func() { p.release(id, e) })
}

// setAside takes the work from a request, and keeps it for the next one like it.
func (p *pendingWork) setAside(id string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if e := p.held[id]; e != nil {
		delete(p.held, id)
		p.uncollected = append(p.uncollected, e)
	}
}

// collect takes the oldest work with this key, or returns nil.
func (p *pendingWork) collect(key string) *exchange {
	p.mu.Lock()
	defer p.mu.Unlock()
	at := slices.IndexFunc(p.uncollected, func(e *exchange) bool { return e.key == key })
	if at < 0 {
		return nil
	}
	e := p.uncollected[at]
	p.uncollected = slices.Delete(p.uncollected, at, at+1)
	return e
}

func (p *pendingWork) collectAll() []*exchange {
	p.mu.Lock()
	defer p.mu.Unlock()
	all := p.uncollected
	p.uncollected = nil
	return all
}

func (s *server) addStopTool(protocol *mcp.Server) {
	stopTool := &mcp.Tool{
		Name:        stopName,
		Description: "Stop the calls that answered that they are still running. An unfinished edit is rolled back.",
		Annotations: &mcp.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(false), IdempotentHint: true},
	}
	addOwnTool(s, protocol, stopTool, s.stop)
}

func (s *server) stop(struct{}) work {
	return func(context.Context, tool.Approver, func(tool.Update)) tool.Result {
		all := s.pending.collectAll()
		if len(all) == 0 {
			return tool.Result{Status: tool.OK, Text: "No call is running."}
		}
		for _, e := range all {
			e.cancel()
		}
		var lines []string
		for _, e := range all { // some may have finished first, and their edits stay
			<-e.done
			name, _, _ := strings.Cut(e.key, " ")
			lines = append(lines, name+" ("+string(e.result.Status)+"): "+e.result.Text)
		}
		return tool.Result{Status: tool.OK, Text: strings.Join(lines, "\n")}
	}
}
