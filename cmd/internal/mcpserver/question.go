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

// exchange is a call that may span several requests. A request ends with a question, and the client sends it
// again with the answer. The call waits meanwhile, so that nothing runs twice and an answer reaches only the
// question that was shown.
type exchange struct {
	questions chan tool.Question
	answers   chan tool.Answer
	progress  chan string
	done      chan struct{}
	result    *mcp.CallToolResult
	cancel    context.CancelFunc
	// blocksOthers says that no other call can run until the open question is answered.
	blocksOthers bool
	expiry       *time.Timer
}

type work func(ctx context.Context, ask tool.Approver, report func(tool.Update)) *mcp.CallToolResult

// runWithQuestions starts the work, or gives it the answer that it waits for.
// It returns the result of the work, or its next question.
func (s *server) runWithQuestions(ctx context.Context, request *mcp.CallToolRequest, run work) *mcp.CallToolResult {
	var e *exchange
	if state := request.Params.RequestState; state == "" {
		s.dropBlockingQuestions()
		e = s.startExchange(request, run)
	} else if e = s.takeExchange(state); e != nil {
		result, _ := request.Params.InputResponses[approvalID].(*mcp.ElicitResult)
		e.answers <- readAnswer(result)
	} else {
		text := "The question was dropped before its answer came, which counts as a no."
		return toMCP(tool.Result{Status: tool.Declined, Text: text})
	}
	detach := context.AfterFunc(ctx, e.cancel)
	defer detach()
	for steps := 1.0; ; steps++ {
		select {
		case <-e.done:
			return e.result
		case question := <-e.questions:
			if request.ProtocolVersion() < firstProtocolWithInputRequests {
				result, _ := request.Session.Elicit(ctx, formFor(question)) // no result means no
				e.answers <- readAnswer(result)
				continue
			}
			form := mcp.InputRequestMap{approvalID: formFor(question)}
			return &mcp.CallToolResult{InputRequests: form, RequestState: s.parkExchange(e, question)}
		case message := <-e.progress:
			if token := request.Params.GetProgressToken(); token != nil {
				progress := &mcp.ProgressNotificationParams{ProgressToken: token, Progress: steps, Message: message}
				_ = request.Session.NotifyProgress(ctx, progress)
			}
		}
	}
}

func (s *server) startExchange(request *mcp.CallToolRequest, run work) *exchange {
	ctx, cancel := context.WithCancel(s.serverContext)
	e := &exchange{
		questions: make(chan tool.Question), answers: make(chan tool.Answer, 1),
		progress: make(chan string, 16), done: make(chan struct{}), cancel: cancel,
	}
	ask := e.ask
	if capabilities := request.ClientCapabilities(); capabilities == nil || capabilities.Elicitation == nil {
		ask = func(context.Context, tool.Question) (tool.Answer, error) { return tool.Answer{}, errCannotAsk }
	}
	go func() {
		defer close(e.done)
		defer cancel()
		e.result = run(ctx, ask, e.report)
	}()
	return e
}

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

func (e *exchange) report(update tool.Update) {
	if update.Progress != "" {
		select {
		case e.progress <- update.Progress:
		default: // no request is open to carry it
		}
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
