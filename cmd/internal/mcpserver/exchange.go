package mcpserver

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"burin/agent/tool"
)

// DefaultWait is how long a request waits for its work. Most clients give a request up after 60 seconds.
const DefaultWait = 45 * time.Second

// stillRunning is the status of a call whose result has yet to be collected.
const stillRunning tool.Status = "running"

// exchange is a call that may span several requests. A request ends early with a question, or because the work
// takes long, and the client sends it again. The call goes on meanwhile, so that nothing runs twice and an answer
// reaches only the question that was shown.
type exchange struct {
	// key is the same for the requests that name the same tool and arguments.
	key       string
	started   time.Time
	questions chan tool.Question
	answers   chan tool.Answer
	progress  chan string
	// latestProgress is kept for the answer that says that the work is still running.
	latestProgress atomic.Value
	done           chan struct{}
	result         tool.Result
	// editsAtEnd is the server's count of edits when the work ended.
	editsAtEnd int64
	cancel     context.CancelFunc
	// blocksOthers says that no other call can run until the open question is answered.
	blocksOthers bool
	expiry       *time.Timer
}

type work func(ctx context.Context, ask tool.Approver, report func(tool.Update)) tool.Result

// respond starts the work, takes it up again, or gives it the answer that it waits for.
// It returns the work's result, its next question, or that it is still running.
func (s *server) respond(ctx context.Context, request *mcp.CallToolRequest, run work) *mcp.CallToolResult {
	if state := request.Params.RequestState; state != "" {
		e := s.takeExchange(state)
		if e == nil {
			text := "The question was dropped before its answer came, which counts as a no."
			return toMCP(tool.Result{Status: tool.Declined, Text: text})
		}
		result, _ := request.Params.InputResponses[approvalID].(*mcp.ElicitResult)
		e.answers <- readAnswer(result)
		return s.follow(ctx, request, e, false)
	}
	s.dropBlockingQuestions()
	if e := s.pending.collect(callKey(request.Params)); e != nil {
		return s.follow(ctx, request, e, true)
	}
	return s.follow(ctx, request, s.startExchange(request, run), false)
}

// follow stays with an exchange for the length of one request.
func (s *server) follow(
	ctx context.Context,
	request *mcp.CallToolRequest,
	e *exchange,
	collecting bool,
) *mcp.CallToolResult {
	id := requestID(request)
	s.pending.hold(id, e)
	timeUp := time.After(s.wait)
	for steps := 1.0; ; steps++ {
		select {
		case <-e.done:
			s.pending.delivered(id, e)
			return toMCP(s.resultOf(e, collecting))
		case <-timeUp:
			s.pending.setAside(id)
			return toMCP(e.stillRunning(request.Params.Name))
		case <-ctx.Done():
			if s.pending.release(id, e) { // after a timeout, the request no longer holds the work
				e.cancel()
				<-e.done
			}
			return toMCP(tool.Result{Status: tool.Stopped, Text: "The request was cancelled."})
		case question := <-e.questions:
			if request.ProtocolVersion() < firstProtocolWithInputRequests {
				e.elicit(ctx, request.Session, question)
			} else if s.pending.release(id, e) {
				form := mcp.InputRequestMap{approvalID: formFor(question)}
				return &mcp.CallToolResult{InputRequests: form, RequestState: s.parkExchange(e, question)}
			} else {
				go e.askAgain(question)
				<-ctx.Done() // the client has given this request up
			}
		case message := <-e.progress:
			if token := request.Params.GetProgressToken(); token != nil {
				progress := &mcp.ProgressNotificationParams{ProgressToken: token, Progress: steps, Message: message}
				_ = request.Session.NotifyProgress(ctx, progress)
			}
		}
	}
}

func (s *server) startExchange(request *mcp.CallToolRequest, run work) *exchange {
	ctx, cancel := context.WithCancel(s.workContext)
	e := &exchange{
		key: callKey(request.Params), started: time.Now(),
		questions: make(chan tool.Question), answers: make(chan tool.Answer, 1),
		progress: make(chan string, 16), done: make(chan struct{}), cancel: cancel,
	}
	ask := e.ask
	if capabilities := request.ClientCapabilities(); capabilities == nil || capabilities.Elicitation == nil {
		ask = func(context.Context, tool.Question) (tool.Answer, error) { return tool.Answer{}, errCannotAsk }
	}
	s.working.Go(func() {
		defer close(e.done)
		defer cancel()
		e.result = run(ctx, ask, e.report)
		if !e.result.Receipt.Empty() || request.Params.Name == undoName {
			s.edits.Add(1)
		}
		e.editsAtEnd = s.edits.Load()
	})
	return e
}

// resultOf keeps a result that has lain uncollected from passing for one about the present scene.
func (s *server) resultOf(e *exchange, collecting bool) tool.Result {
	result := e.result
	if collecting && s.edits.Load() != e.editsAtEnd {
		result.Text = "This is the result of your earlier call with these arguments, from before your later edits. " +
			"The same call would now run anew.\n" + result.Text
	}
	return result
}

func (e *exchange) stillRunning(name string) tool.Result {
	elapsed := time.Since(e.started)
	text := fmt.Sprintf("Still running after %.0f s", elapsed.Seconds())
	if progress, known := e.latestProgress.Load().(string); known {
		text += " (" + progress + ")"
	}
	text += ". Call " + name + " again with the same arguments to wait for its result; that does not run it twice. " +
		"Other calls may have to wait for it. To give it up, call " + stopName + "."
	return tool.Result{Status: stillRunning, Text: text, Duration: elapsed}
}

func (e *exchange) report(update tool.Update) {
	if update.Progress != "" {
		e.latestProgress.Store(update.Progress)
		select {
		case e.progress <- update.Progress:
		default: // no request is open to carry it
		}
	}
}
