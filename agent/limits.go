package agent

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"burin/agent/chat"
	"burin/agent/tool"
	"burin/agent/words"
)

// DefaultRounds is the round limit of a turn, unless set otherwise.
const DefaultRounds = 40

// Limits end a turn early. Zero means no limit, or for Rounds the default.
type Limits struct {
	Rounds int
	Tokens int
	USD    float64
	Time   time.Duration
}

// LimitError ends a turn that can be continued with another prompt.
type LimitError struct{ Limit, Setting string }

func (e *LimitError) Error() string {
	return fmt.Sprintf(
		"the turn reached its limit of %s: send \"continue\" to go on, or raise %s in the settings",
		e.Limit,
		e.Setting,
	)
}

// checkEnforceable refuses a limit on cost that would never be reached, because every reply would count as free.
func (l Limits) checkEnforceable(model chat.Info) error {
	if l.USD > 0 && model.Unpriced {
		return fmt.Errorf("max_cost cannot be enforced, because the prices of %s are not known: "+
			"set price_input and price_output in the settings, or use max_tokens in place of max_cost", model.Name)
	}
	return nil
}

var errUncounted = errors.New("the service does not count tokens, so max_tokens and max_cost cannot be enforced: " +
	"use max_rounds or max_time in their place")

func (t *turnLoop) overLimit(round int) error {
	limits := t.Limits
	switch rounds := cmp.Or(limits.Rounds, DefaultRounds); {
	case round >= rounds:
		return &LimitError{words.Count(rounds, "round"), "max_rounds"}
	case (limits.Tokens > 0 || limits.USD > 0) && t.uncounted:
		return errUncounted
	case limits.Tokens > 0 && t.spent.Input+t.spent.Output >= limits.Tokens:
		return &LimitError{words.Count(limits.Tokens, "token"), "max_tokens"}
	case limits.USD > 0 && t.spent.USD >= limits.USD:
		return &LimitError{fmt.Sprintf("$%g", limits.USD), "max_cost"}
	}
	return nil
}

const maxSameFailures = 3

// repeatedFailures notices a model that is going in circles.
type repeatedFailures struct {
	failure string
	count   int
}

func (r *repeatedFailures) check(calls []chat.ToolCall, results []tool.Result) error {
	for i, result := range results {
		switch {
		case result.Err != nil:
			return result.Err
		case result.Status == tool.OK && !result.Receipt.Empty():
			*r = repeatedFailures{} // only an edit counts as progress, not a look-up
		case result.Status == tool.Failed || result.Status == tool.Declined:
			if failure := calls[i].Name + ": " + result.Text; failure != r.failure {
				*r = repeatedFailures{failure: failure}
			}
			r.count++
			if r.count >= maxSameFailures {
				return fmt.Errorf(
					"a call failed the same way %d times (%.200s): reword the request, or try another model",
					r.count,
					strings.Join(strings.Fields(r.failure), " "),
				)
			}
		}
	}
	return nil
}
