package provider

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"regexp"
	"slices"
	"strings"

	"burin/agent/chat"
)

// claudeRequest writes a conversation in the Messages format.
//
// A signed thinking block is valid only after the very system prompt, tools and messages that it was made after. So
// each reply keeps a digest of those, and its blocks go back only while the digest still matches. A compaction thus
// costs the blocks that follow its first change, and no others.
type claudeRequest struct {
	encoder
	model claudeModel

	messages []claudeMessage
	digest   hash.Hash
	// callIDs maps the stored ids of the latest calls to those that were sent.
	callIDs map[string]string
	usedIDs map[string]bool
	// startsUnreasoned says that the model is in the middle of a turn that it began with no thinking block.
	startsUnreasoned bool
	inTurn           bool
}

type claudeMessage struct {
	role   chat.Role
	blocks [][]byte
}

// encodeClaude returns the request's body, and the reader of its reply. The caller holds the lock.
func (c *Client) encodeClaude(request chat.Request) (*claudeStream, []byte) {
	r := &claudeRequest{encoder: c.encoder(), model: c.claudeModel, digest: sha256.New(), usedIDs: map[string]bool{}}
	tools, system := claudeTools(request.Tools), textBlocks(request.System)
	r.digest.Write(bytes.Join(slices.Concat(tools, system), nil))

	kept := make(map[*chat.Message][]byte, len(request.Messages))
	for _, message := range request.Messages {
		if message.Role == chat.Assistant {
			r.addReply(message)
			continue
		}
		content, known := c.encoded[message]
		if !known {
			content = r.content(message)
		}
		kept[message] = content
		r.addInput(message, content)
	}
	c.encoded = kept

	// A request without tools, such as one for a summary, is never continued, and writing to the cache costs extra.
	if len(tools) > 0 {
		markForCache(tools)
		markForCache(system)
		r.markTail()
	}
	options := r.model.options(c.effortToSend(), r.inTurn && r.startsUnreasoned)
	options["model"], options["stream"] = c.Model, true
	return &claudeStream{prefix: r.prefix()}, r.body(options, tools, system)
}

func (r *claudeRequest) prefix() string { return hex.EncodeToString(r.digest.Sum(nil)[:16]) }

// add joins neighbours of one role, since all the results of a reply's calls must be in one message.
func (r *claudeRequest) add(role chat.Role, blocks ...[]byte) {
	if len(r.messages) == 0 || r.messages[len(r.messages)-1].role != role {
		r.messages = append(r.messages, claudeMessage{role: role})
		r.digest.Write([]byte(role))
	}
	last := &r.messages[len(r.messages)-1]
	for _, block := range blocks {
		last.blocks = append(last.blocks, block)
		r.digest.Write(block)
	}
}

// content returns the blocks of a prompt or a result, with commas between them. The last one is always text.
func (r *claudeRequest) content(message *chat.Message) []byte {
	urls, note := r.pictures(message.Images)
	var blocks [][]byte
	for _, url := range urls {
		kind, data, _ := strings.Cut(strings.TrimPrefix(url, "data:"), ";base64,")
		source := fields{"type": "base64", "media_type": kind, "data": data}
		blocks = append(blocks, encodeBlock(fields{"type": "image", "source": source}))
	}
	text := textBlocks(message.Text + note)
	if text == nil {
		text = textBlocks("(no text)")
	}
	return bytes.Join(append(blocks, text...), []byte(","))
}

func (r *claudeRequest) addInput(message *chat.Message, content []byte) {
	if message.Role == chat.Tool {
		const result = `{"type":"tool_result","tool_use_id":%q,"content":[%s]}`
		content = fmt.Appendf(nil, result, r.callIDs[message.CallID], content)
	}
	r.add(chat.User, content)
}

func (r *claudeRequest) addReply(message *chat.Message) {
	if strings.TrimSpace(message.Text) == "" && len(message.Calls) == 0 {
		return // the service refuses an empty message
	}
	if len(r.messages) == 0 {
		r.add(chat.User, textBlocks("(The start of the conversation is left out.)")...)
	}
	r.callIDs = map[string]string{}
	parts := r.partsOf(message)
	if !r.inTurn {
		r.startsUnreasoned = parts[0].Thinking == nil
	}
	r.inTurn = len(message.Calls) > 0
	text, calls := message.Text, message.Calls
	for _, part := range parts {
		switch {
		case part.Thinking != nil:
			r.add(chat.Assistant, encodeBlock(part.Thinking))
		case part.Call:
			r.add(chat.Assistant, r.callBlock(calls[0]))
			calls = calls[1:]
		default:
			r.add(chat.Assistant, textBlocks(text[:part.TextBytes])...)
			text = text[part.TextBytes:]
		}
	}
}

// partsOf returns the reply's blocks in their order, with its thinking if the service will still accept that.
func (r *claudeRequest) partsOf(message *chat.Message) []claudePart {
	var replay claudeReplay
	if r.canReplay(message) && json.Unmarshal(message.Replay, &replay) == nil && replay.fits(message) {
		// Models from before adaptive thinking do not check what precedes a block.
		if replay.Prefix == r.prefix() || r.model.budgeted {
			return replay.Parts
		}
	}
	calls := slices.Repeat([]claudePart{{Call: true}}, len(message.Calls))
	return append([]claudePart{{TextBytes: len(message.Text)}}, calls...)
}

var (
	claudeCallID  = regexp.MustCompile(`^[\w-]{1,64}$`)
	notInToolName = regexp.MustCompile(`[^\w-]`)
)

// callBlock replaces an id that the service would refuse: other services use dots and colons, and repeat their ids.
func (r *claudeRequest) callBlock(call chat.ToolCall) []byte {
	id := call.ID
	for number := len(r.usedIDs); r.usedIDs[id] || !claudeCallID.MatchString(id); number++ {
		id = fmt.Sprint("call_", number)
	}
	r.usedIDs[id], r.callIDs[call.ID] = true, id
	name := fmt.Sprintf("%.64s", notInToolName.ReplaceAllString(call.Name, "_"))
	input := json.RawMessage(validArguments(call))
	return encodeBlock(fields{"type": "tool_use", "id": id, "name": name, "input": input})
}

// markTail marks the end of the conversation, and the end of the request before it. The service looks back only 20
// blocks from a mark, so after a reply with many calls it would not find that one by itself.
func (r *claudeRequest) markTail() {
	marks := 0
	for _, message := range slices.Backward(r.messages) {
		if message.role == chat.User && marks < 2 {
			markForCache(message.blocks)
			marks++
		}
	}
}

// markForCache asks the service to cache the request up to the last of these blocks.
func markForCache(blocks [][]byte) {
	if last := len(blocks) - 1; last >= 0 {
		open := bytes.TrimSuffix(blocks[last], []byte("}"))
		blocks[last] = slices.Concat(open, []byte(`,"cache_control":{"type":"ephemeral"}}`))
	}
}

func (r *claudeRequest) body(options fields, tools, system [][]byte) []byte {
	comma := []byte(",")
	body := bytes.TrimSuffix(encodeBlock(options), []byte("}"))
	if len(tools) > 0 {
		body = fmt.Appendf(body, `,"tools":[%s]`, bytes.Join(tools, comma))
	}
	if len(system) > 0 {
		body = fmt.Appendf(body, `,"system":[%s]`, bytes.Join(system, comma))
	}
	body = append(body, `,"messages":[`...)
	for _, message := range r.messages {
		body = fmt.Appendf(body, `{"role":%q,"content":[%s]},`, message.role, bytes.Join(message.blocks, comma))
	}
	return append(bytes.TrimSuffix(body, comma), "]}"...)
}

func claudeTools(specs []chat.ToolSpec) (tools [][]byte) {
	for _, spec := range specs {
		tools = append(tools, encodeBlock(fields{
			"name":         spec.Name,
			"description":  spec.Description,
			"input_schema": spec.Schema,
			// Otherwise a script would arrive in one piece, after a long silence.
			"eager_input_streaming": true,
		}))
	}
	return tools
}

// textBlocks returns one block, or none for a blank text, which the service refuses.
func textBlocks(text string) [][]byte {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return [][]byte{encodeBlock(fields{"type": "text", "text": text})}
}

func encodeBlock(block fields) []byte {
	data, _ := json.Marshal(block) // cannot fail: blocks hold only strings and JSON that is known to be valid
	return data
}
