package mcpserver

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"burin/agent/tool"
)

const (
	approvalID = "approval"
	// A question that the client never answers is dropped after this long.
	questionLifetime = 30 * time.Minute
	// From this protocol version on, a question is the result of a request and no request of its own.
	firstProtocolWithInputRequests = "2026-07-28"
)

var (
	errCannotAsk = errors.New("this client cannot ask the user: they can do it in Blender, or start `burin mcp --yes`")
	choices      = map[string]tool.Choice{
		"": tool.Once, "once": tool.Once, "turn": tool.ForTurn, "conversation": tool.ForConversation, "no": tool.No,
	}
)

func (e *exchange) ask(ctx context.Context, question tool.Question) (tool.Answer, error) {
	select {
	case e.questions <- question:
	case <-ctx.Done():
	}
	select {
	case answer := <-e.answers:
		return answer, nil
	case <-ctx.Done():
		return tool.Answer{}, context.Cause(ctx)
	}
}

// elicit asks within a request. If that request ends first, the question is left for the one that collects the call.
func (e *exchange) elicit(ctx context.Context, session *mcp.ServerSession, question tool.Question) {
	result, _ := session.Elicit(ctx, formFor(question)) // no result means no
	if result == nil && ctx.Err() != nil {
		go e.askAgain(question)
		return
	}
	e.answers <- readAnswer(result)
}

func (e *exchange) askAgain(question tool.Question) {
	select {
	case e.questions <- question:
	case <-e.done:
	}
}

func (s *server) parkExchange(e *exchange, question tool.Question) (state string) {
	state = rand.Text()
	s.waitingMu.Lock()
	defer s.waitingMu.Unlock()
	e.blocksOthers = question.Paused || s.grouping.Load()
	e.expiry = time.AfterFunc(questionLifetime, func() { s.dropQuestion(state) })
	s.waiting[state] = e
	return state
}

func (s *server) takeExchange(state string) *exchange {
	s.waitingMu.Lock()
	defer s.waitingMu.Unlock()
	e := s.waiting[state]
	if e != nil {
		e.expiry.Stop()
		delete(s.waiting, state)
	}
	return e
}

func (s *server) dropQuestion(state string) {
	if e := s.takeExchange(state); e != nil {
		e.cancel()
		<-e.done
	}
}

// dropBlockingQuestions makes way for a new call, since a client does not say when it gives a question up.
func (s *server) dropBlockingQuestions() {
	var states []string
	s.waitingMu.Lock()
	for state, e := range s.waiting {
		if e.blocksOthers {
			states = append(states, state)
		}
	}
	s.waitingMu.Unlock()
	for _, state := range states {
		s.dropQuestion(state)
	}
}

func formFor(question tool.Question) *mcp.ElicitParams {
	message := "Allow this? The call wants to " + question.Action + "\n" + question.Cause()
	if question.Paused {
		message += "\nBlender stands still until you answer."
	}
	message += "\n\n" + tool.Source(question.Call)
	allow := map[string]any{"type": "string", "title": "Allow", "enum": []string{"once", "no"}, "default": "once"}
	if question.InFolder != "" {
		allow["enum"] = []string{"once", "turn", "conversation", "no"}
		allow["description"] = "turn and conversation let it " + question.InFolder +
			", for this call or group, or until the server ends"
	}
	reason := map[string]any{"type": "string", "title": "If no, why", "description": "The model reads this"}
	schema := map[string]any{"type": "object", "properties": map[string]any{"allow": allow, "reason": reason}}
	return &mcp.ElicitParams{Message: strings.TrimSpace(message), RequestedSchema: schema}
}

func readAnswer(result *mcp.ElicitResult) (answer tool.Answer) {
	if result == nil {
		return answer
	}
	allow, _ := result.Content["allow"].(string)
	reason, _ := result.Content["reason"].(string)
	answer.Reason = strings.TrimSpace(reason)
	// A reason for refusing counts as a no, even if the choice was left at its default.
	if result.Action == "accept" && answer.Reason == "" {
		answer.Choice = choices[allow]
	}
	return answer
}
