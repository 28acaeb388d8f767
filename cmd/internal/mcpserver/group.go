package mcpserver

import (
	"context"

	"burin/agent/chat"
	"burin/agent/tool"
	"burin/blenderlink"
)

// group is a named turn that several calls share. After a stop or an undo, the next call starts it afresh.
type group struct {
	name   string
	runner *tool.Runner
	turn   *tool.RunningTurn
	stop   context.CancelFunc
}

func (g *group) close() (receipt *blenderlink.Receipt) {
	if g != nil && g.turn != nil {
		summary, _ := g.turn.Close() // if Blender is gone, so is the step
		g.stop()
		receipt, g.turn = summary.Receipt, nil
	}
	return receipt
}

// setGroup ends the open group and returns its receipt. With a name, it opens the next.
func (s *server) setGroup(name string) *blenderlink.Receipt {
	s.dropBlockingQuestions()
	s.mu.Lock()
	defer s.mu.Unlock()
	receipt := s.group.close()
	s.grouping.Store(name != "")
	s.group = nil
	if name != "" {
		s.group = &group{name: name, runner: s.runner.WithApprover(nil)}
	}
	return receipt
}

func (s *server) callInGroup(
	ctx context.Context,
	call chat.ToolCall,
	ask tool.Approver,
	report func(tool.Update),
) (result tool.Result, grouped bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	g := s.group
	if g == nil {
		return result, false
	}
	if g.turn != nil && g.turn.Context().Err() != nil {
		g.close()
	}
	g.runner.Ask = ask
	if g.turn == nil {
		turnContext, stop := context.WithCancel(s.serverContext)
		turn, err := g.runner.Begin(turnContext, g.name)
		if err != nil {
			stop()
			return tool.Result{Status: tool.Failed, Text: err.Error()}, true
		}
		g.turn, g.stop = turn, stop
	}
	detach := context.AfterFunc(ctx, g.stop) // cancelling a request stops the whole group's turn
	defer detach()
	return s.runInTurn(g.turn, call, report), true
}
