package provider

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"burin/agent/chat"
)

// optionalFields are the parts of a request that a reply can do without, each with what the user loses by that.
// A dot leads into an object.
var optionalFields = []struct{ path, loss string }{
	{"reasoning.summary", "the model's reasoning is not shown"},
	{"stream_options", "tokens and cost may not be counted"},
	{"include", "the model does not get its earlier reasoning back"},
	{"cache_control", "repeated input may cost more"},
	{"extra_body", "the model's reasoning is not shown, and its effort is the default"},
	{"reasoning", "the model's reasoning is not shown, and its effort is the default"},
}

var (
	effortField  = phrase(`reasoning[_. ]?effort|thinking[_ ]level|not support thinking|think value`)
	refusesField = phrase(`unknown|unrecognized|unsupported|not support|not (permitted|allowed)|unexpected|invalid`)
)

// adapt changes how requests are encoded if that may cure the refusal, and holds a notice of it for the user.
func (c *Client) adapt(refusal *serviceError, request chat.Request) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := c.quirks
	var topic, notice string
	sent := c.quirks.limits.sentPictures(request)
	switch why := refusal.cause(); why {
	case noVision, pictureTooLarge, unreadablePicture, tooManyPictures, bodyTooLarge:
		if len(sent) == 0 || c.quirks.textOnly {
			return false
		}
		if why == noVision {
			c.quirks.textOnly = true // tellDowngrades tells of it
		} else {
			c.quirks.limits, notice = c.quirks.limits.tighten(why, sent)
			topic = fmt.Sprint("pictures ", why == tooManyPictures)
		}
	case staleReplay:
		c.quirks.retired = c.quirks.retired.with(request)
		notice = "The service refused the model's earlier reasoning, so Burin leaves that out. New reasoning is kept."
	case userAfterTool:
		c.quirks.noUserAfterTool = true // nothing is lost
	case otherCause:
		if !c.speaksClaude() {
			notice = c.omitRefusedField(refusal, request)
		} else if lacksMessagesAPI(refusal) {
			c.quirks.noMessagesAPI = true
			notice = "The service has no Messages API, so Burin uses Chat Completions, without caching or reasoning."
		}
	default:
	}
	if c.quirks == before {
		return false
	}
	c.hold(topic, notice)
	c.encoded = nil
	return true
}

// omitRefusedField stops sending the optional field that a refusal names, if the request had it.
func (c *Client) omitRefusedField(refusal *serviceError, request chat.Request) (notice string) {
	if !refusal.isBadRequest() {
		return ""
	}
	named := refusal.param
	if named == "" && refusesField.MatchString(refusal.message) {
		named = refusal.message
	}
	if effortField.MatchString(named) && c.effortToSend() != "" {
		c.quirks.noEffort = true
		return fmt.Sprintf("The service refused the effort level %q, so Burin uses the model's default.", c.Effort)
	}
	body, _, _ := c.envelope(c.dialect(), request)
	for _, field := range optionalFields {
		if namesField(named, field.path) && removeField(body, field.path) {
			c.quirks.omitted += " " + field.path
			return fmt.Sprintf("The service refused the field %s, so Burin leaves it out: %s.", field.path, field.loss)
		}
	}
	for _, field := range c.Provider.echo {
		if namesField(named, field) {
			c.quirks.noEcho = true
			return "The service refused the field " + field + ", so the model does not get its earlier reasoning back."
		}
	}
	return ""
}

// namesField reports whether a parameter or a message names the field. A plain word must be in quotes to count.
func namesField(text, path string) bool {
	if strings.ContainsAny(path, "._") {
		return strings.Contains(text, path)
	}
	return text == path || regexp.MustCompile("['\"`]"+path+"['\"`]").MatchString(text)
}

// removeField reports whether the field was there.
func removeField(body fields, path string) bool {
	name, rest, nested := strings.Cut(path, ".")
	if nested {
		inner, _ := body[name].(fields)
		return removeField(inner, rest)
	}
	_, found := body[name]
	delete(body, name)
	return found
}

// omittedFields returns the fields that the service has refused, or that the model is known not to take.
func (c *Client) omittedFields() []string {
	paths := strings.Fields(c.quirks.omitted)
	if c.facts.NoReasoning {
		return slices.Concat(paths, []string{"reasoning", "include"})
	}
	return paths
}

// restore takes back adaptations that did not cure a refusal.
func (c *Client) restore(earlier quirks, held []heldNotice) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.quirks != earlier {
		c.quirks, c.encoded, c.held = earlier, nil, held
	}
}
