package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"burin/agent/chat"
	"burin/agent/history"
	"burin/agent/tool"
)

const (
	assumedContext = 128_000
	// Pictures count little in tokens but much in bytes, which services also limit.
	maxImages = 40
	// maxSummary is in bytes.
	maxSummary = 4000
)

const summaryRequest = `Summarise this conversation between a user and a Blender assistant, so that the assistant can carry on.
Keep: the user's goals and preferences, the latest request in full, the names of objects and materials and what they are,
what was undone, what failed and why, and what remains to do. At most 300 words, no code.`

func checkContext(info chat.Info) error {
	if info.ContextTokens == 0 || info.ContextTokens >= minContext {
		return nil
	}
	return fmt.Errorf(
		"the model's context of %d tokens is too small (Burin needs %d, and works best with 32000): %s",
		info.ContextTokens,
		minContext,
		contextRemedy(info),
	)
}

// fitContext compacts a conversation that nears the model's limit. It aims for half, so that this is seldom needed.
func (t *turnLoop) fitContext(ctx context.Context) error {
	info := t.Model.Info(ctx)
	if err := checkContext(info); err != nil {
		return err
	}
	t.window.dress(t.outfitFor(info))
	t.tellOfSmallContext(info)
	limit := cmp.Or(info.ContextTokens, assumedContext)
	if full := limit * 4 / 5; t.window.tokens() > full {
		t.compact(ctx, max(limit/2, (t.window.outfit.tokens()+full)/2), t.emit)
	} else if t.window.images > maxImages {
		t.trim(0)
	}
	// A local server may cut a request that is too long without saying so.
	if needed := t.window.tokens(); t.window.outfit.textBytes > 0 && needed > limit && ctx.Err() == nil {
		const text = "the request needs about %d tokens, and the model's context has %d: " +
			"shorten the prompt or the standing instructions, or %s"
		return fmt.Errorf(text, needed, limit, contextRemedy(info))
	}
	return context.Cause(ctx)
}

// Compact replaces all but the latest exchange with a summary, for the model only.
func (a *Agent) Compact(ctx context.Context, emit func(Event)) error {
	if a.Model == nil {
		return ErrNoModel
	}
	a.Conversation()
	a.window.dress(a.outfitFor(a.Model.Info(ctx)))
	if !a.compact(ctx, 0, emit) {
		return cmp.Or(context.Cause(ctx), errors.New("there is nothing to compact yet"))
	}
	return nil
}

// compact drops old pictures and large results, and if that is not enough, summarises. It reports any gain.
func (a *Agent) compact(ctx context.Context, target int, emit func(Event)) bool {
	before, estimated := a.window.tokens(), a.window.estimate
	if len(a.window.messages) < 2 {
		return false
	}
	kept := (target - a.window.outfit.tokens()) / 2
	a.trim(kept)
	if cut := a.window.cut(kept); a.window.tokens() > target && cut > 0 {
		summary := a.summarise(ctx, a.window.messages[:cut], emit)
		if ctx.Err() != nil {
			return false
		}
		compaction := a.conversation.Compaction
		compaction.Summary, compaction.Summarised = summary, a.window.marks[cut]
		a.applyCompaction(compaction)
	}
	if a.window.estimate >= estimated {
		return false
	}
	const text = "Compacted the conversation from about %d to %d tokens. The stored history stays whole."
	emit(Notice{fmt.Sprintf(text, before, a.window.tokens())})
	return true
}

func (a *Agent) trim(kept int) {
	compaction := a.conversation.Compaction
	compaction.Trimmed = a.window.marks[a.window.cut(kept)]
	a.applyCompaction(compaction)
}

func (a *Agent) applyCompaction(compaction history.Compaction) {
	_ = a.conversation.Append(history.Record{Compaction: &compaction}) // the turn's next record reports a full disk
	old := a.window
	a.window = newWindow(a.conversation)
	a.window.dress(old.outfit)
	if old.estimate > 0 {
		a.window.correction = old.correction * a.window.estimate / old.estimate
	}
}

func (a *Agent) summarise(ctx context.Context, messages []*chat.Message, emit func(Event)) string {
	var transcript strings.Builder
	for _, message := range messages {
		fmt.Fprintf(&transcript, "%s: %.4000s\n", message.Role, message.Text)
		for _, call := range message.Calls {
			fmt.Fprintf(&transcript, "call: %s\n", tool.Purpose(call))
		}
	}
	room := min(cmp.Or(a.Model.Info(ctx).ContextTokens, assumedContext), a.window.tokens()) * bytesPerToken / 2
	text := dropMiddle(transcript.String(), room)
	request := chat.Request{System: summaryRequest, Messages: []*chat.Message{{Role: chat.User, Text: text}}}
	reply, err := a.Model.Stream(ctx, request, ShowNotices(emit))
	a.spent.Add(reply.Usage)
	longest := min(cmp.Or(a.window.outfit.textBytes, maxSummary), maxSummary)
	if err != nil || strings.TrimSpace(reply.Text) == "" {
		if ctx.Err() == nil {
			emit(Notice{"The model gave no summary, so it keeps the start and the end of the earlier turns."})
		}
		return dropMiddle(text, longest/2)
	}
	return dropMiddle(reply.Text, longest)
}

func dropMiddle(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit/3]+"\n[…]\n"+text[len(text)-limit*2/3:], "")
}
