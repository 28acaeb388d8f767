// Package providertest is a scripted model service on loopback. Its replies are model-written.
package providertest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Object is decoded JSON.
type Object = map[string]any

// Call is a tool call in a scripted reply.
type Call struct{ Name, Arguments string }

// Code returns a call that runs Python.
func Code(purpose, code string) Call {
	arguments, _ := json.Marshal(struct {
		Purpose string `json:"purpose"`
		Code    string `json:"code"`
	}{purpose, code})
	return Call{"execute_blender_code", string(arguments)}
}

// Reply is one scripted answer.
type Reply struct {
	Reasoning, Text string
	Calls           []Call
	// Finish replaces the finish reason; "cut" ends the stream without one.
	Finish string
	// Gate holds the reply back after its reasoning and text until it is closed.
	Gate <-chan struct{}
	// Status, if set, is sent with Header and Body instead of a stream.
	Status int
	Header map[string]string
	Body   string
}

// Request is what the server received.
type Request struct {
	Header http.Header
	Raw    []byte
	At     time.Time
	// Answered is when the reply's last event was written.
	Answered *time.Time
}

// Body returns the decoded request.
func (r Request) Body() (body Object) {
	_ = json.Unmarshal(r.Raw, &body)
	return body
}

// Messages returns the conversation in the request.
func (r Request) Messages() []Object {
	body := r.Body()
	if body["input"] != nil {
		return objects(body["input"])
	}
	return objects(body["messages"])
}

// Last returns the content of the last n messages as text.
func (r Request) Last(n int) (text string) {
	messages := r.Messages()
	for _, message := range messages[len(messages)-n:] {
		text += fmt.Sprintln(message["content"])
	}
	return text
}

func objects(value any) (list []Object) {
	items, _ := value.([]any)
	for _, item := range items {
		object, _ := item.(Object)
		list = append(list, object)
	}
	return list
}

// Server answers as the named provider would, and refuses the requests that it would refuse.
type Server struct {
	URL string
	// Pages holds the bodies of other paths, such as "/v1/models".
	Pages map[string]string
	// Otherwise answers once the script has run out.
	Otherwise func(Request) Reply
	// Unchecked skips the checks, for benchmarks.
	Unchecked bool

	dialect string
	mu      sync.Mutex
	script  []Reply
	seen    []Request
	// cached holds the prefixes in Claude's prompt cache.
	cached map[string]bool
}

// New starts a server that lives as long as the test.
func New(t testing.TB, dialect string, script ...Reply) *Server {
	s := &Server{
		dialect: dialect,
		script:  script,
		cached:  map[string]bool{},
		Pages:   map[string]string{"/v1/models": `{"data":[{"id":"small"},{"id":"large"}]}`},
	}
	web := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(func() {
		web.CloseClientConnections()
		web.Close()
	})
	s.URL = web.URL + "/v1"
	return s
}

// Add appends replies to the script.
func (s *Server) Add(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, replies...)
}

// Requests returns the requests for replies so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.seen)
}

// Forget drops the recorded requests.
func (s *Server) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seen = nil
}

// Latest returns the last request for a reply.
func (s *Server) Latest() Request {
	all := s.Requests()
	return all[len(all)-1]
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	isClaude := s.dialect == "anthropic" && r.URL.Path == "/v1/messages"
	isOpenAI := strings.HasSuffix(r.URL.Path, "/chat/completions") || strings.HasSuffix(r.URL.Path, "/responses")
	if !isClaude && !isOpenAI {
		if page, ok := s.Pages[r.URL.Path]; ok {
			fmt.Fprint(w, page)
		} else {
			http.NotFound(w, r)
		}
		return
	}
	request := Request{Header: r.Header, At: time.Now(), Answered: new(time.Time)}
	request.Raw, _ = io.ReadAll(r.Body)
	reply, number := s.next(request, r.URL.Path)
	if reply.Status != 0 {
		for name, value := range reply.Header {
			w.Header().Set(name, value)
		}
		w.WriteHeader(reply.Status)
		fmt.Fprint(w, reply.Body)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	out := stream{w: w, dialect: s.dialect, number: number, inputTokens: len(request.Raw) / 4, gone: r.Context().Done()}
	switch {
	case isClaude:
		out.messages(reply, request.Body(), s.claudeUsage(request.Body()))
	case s.dialect == "openai":
		out.responses(reply)
	default:
		out.completions(reply)
	}
	*request.Answered = time.Now()
}

func (s *Server) next(request Request, path string) (Reply, int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seen = append(s.seen, request)
	problem := ""
	if !s.Unchecked {
		problem = objection(s.dialect, path, request)
	}
	if problem == "" && len(s.script) == 0 && s.Otherwise == nil {
		problem = "the script has run out"
	}
	if problem != "" {
		body, _ := json.Marshal(Object{"error": Object{"type": "invalid_request_error", "message": problem}})
		return Reply{Status: http.StatusBadRequest, Body: string(body)}, 0
	}
	if len(s.script) == 0 {
		return s.Otherwise(request), len(s.seen)
	}
	reply := s.script[0]
	s.script = s.script[1:]
	return reply, len(s.seen)
}
