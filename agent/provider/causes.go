package provider

import (
	"net/http"
	"regexp"
	"slices"
)

// cause is why a service refused a request.
type cause int

const (
	otherCause cause = iota
	badKey
	noCredit
	rateLimit
	outage
	overflow
	bodyTooLarge
	unknownModel
	noTools
	noVision
	pictureTooLarge
	unreadablePicture
	tooManyPictures
	staleReplay
	userAfterTool
)

// causeOfCode holds the codes and types of error that have one meaning.
var causeOfCode = map[string]cause{
	"invalid_api_key":                   badKey,
	"authentication_error":              badKey,
	"API_KEY_INVALID":                   badKey,
	"insufficient_quota":                noCredit,
	"credit_balance_exhausted":          noCredit,
	"exceeded_current_quota_error":      noCredit,
	"billing_error":                     noCredit,
	"organization_spend_limit_exceeded": noCredit,
	"project_spend_limit_exceeded":      noCredit,
	"enforced_spend_limit_reached":      noCredit,
	"contract_spend_limit_reached":      noCredit,
	"rate_limit_exceeded":               rateLimit,
	"rate_limit_error":                  rateLimit,
	"overloaded_error":                  outage,
	"context_length_exceeded":           overflow,
	"exceed_context_size_error":         overflow,
	"too_many_prompt_tokens":            overflow,
	"request_too_large":                 bodyTooLarge,
	"model_not_found":                   unknownModel,
	"model_decommissioned":              unknownModel,
	"image_dimensions_too_large":        pictureTooLarge,
	"image_too_large":                   pictureTooLarge,
	"image_file_too_large":              pictureTooLarge,
	"invalid_image":                     unreadablePicture,
	"invalid_image_format":              unreadablePicture,
	"image_parse_error":                 unreadablePicture,
	"invalid_encrypted_content":         staleReplay,
	"content_filter":                    otherCause,
	"content_policy_violation":          otherCause,
	"image_content_policy_violation":    otherCause,
	"invalid_prompt":                    otherCause,
	"tool_use_failed":                   otherCause,
}

// badRequestCodes stand for status 400 where an error has no status, as in the middle of a stream.
var badRequestCodes = []string{"invalid_request_error", "INVALID_ARGUMENT", "BadRequestError", "permission_error"}

func phrase(pattern string) *regexp.Regexp { return regexp.MustCompile("(?i)" + pattern) }

// causeOfPhrase serves where a service gives one code for every bad request. The first match counts.
var causeOfPhrase = []struct {
	cause  cause
	phrase *regexp.Regexp
}{
	{badKey, phrase(`api[_ ]key[_ ](not valid|invalid)|(pass a valid|invalid|incorrect).api.key`)},
	{noCredit, spentCredit},
	{overflow, phrase(`(exceed\w*|(longer|greater) than) (the )?(model's |available |maximum )?` +
		`(context|model (length|token limit))|maximum (context|prompt) length|(prompt|input) (is )?too long|` +
		`(token count|context (window|length)).{0,40}exceed|reduce the length of the messages|` +
		`range of input length|context length of only`)},
	{noTools, phrase(`not support tool|support tool use|--enable-auto-tool-choice`)},
	{noVision, phrase(`at most 0 image`)},
	{tooManyPictures, phrase(`too many images|(at most|up to|more than|maximum of) \d+ image|number of images`)},
	{pictureTooLarge, phrase(`\bimages?\b.{0,60}(too (large|big)|exceed|larger than|(below|smaller than) \d)|` +
		`(exceeds?|max\w*) .{0,30}\bimage (size|dimension|resolution)`)},
	{unreadablePicture, phrase(`(not|n't|unable to|failed to) (process|decode|load|read) (the |input )?image|` +
		`(unsupported|invalid) image\b( (format|type|data)|[.:]|$)|\bimage (format|type)|base64 encoded image`)},
	{noVision, phrase(`(not|n't) (support|accept)s? .{0,20}\b(image|vision|multi-?modal)|` +
		`\b(images?|image_url|vision)\b.{0,30}(not|only) (supported|enabled)|` +
		`not an? (multi-?modal|vision)|unknown variant .?image_url|no endpoints .{0,30}image input|\bmmproj\b|` +
		`missing data required for image input|content.? must be a string`)},
	{staleReplay, phrase(`invalid.{0,20}signature|signature.{0,20}(invalid|not valid)|corrupted thought signature|` +
		`thinking. blocks .{0,40}cannot be modified`)},
	{userAfterTool, phrase(`role .user. after role .tool.`)},
	{unknownModel, phrase(`\bmodel.{0,80}(not found|not exist)|(invalid|unknown|not a valid) model|^model: \S+$`)},
}

var (
	spentCredit = phrase(`insufficient[_ ](quota|balance|credits)|credit.balance|limit: 0\b`)
	// overRate is a request that is larger than a whole minute's allowance, so that no wait helps.
	overRate = phrase(`^request too large for`)
	// badSetup is what local servers report with status 500, although it lasts until they are set up otherwise.
	badSetup = phrase(`requires --jinja|requires more system memory|does not support tools`)
)

// cause goes by the error's code, then by its status, and by its text only where those leave the cause open.
func (e *serviceError) cause() cause {
	if e.status == http.StatusTooManyRequests && overRate.MatchString(e.message) {
		return overflow
	}
	for _, code := range e.codes {
		// Groq gives its rate limit's code to a request that is too large ever to pass, with status 413.
		if known, found := causeOfCode[code]; found && e.status != http.StatusRequestEntityTooLarge {
			return known
		}
	}
	switch e.status {
	case http.StatusUnauthorized:
		return badKey
	case http.StatusPaymentRequired:
		if e.retryAfter > 0 {
			return rateLimit
		}
		return noCredit
	case http.StatusTooManyRequests:
		if spentCredit.MatchString(e.message) { // Gemini has one code for a rate and for a plan without the model
			return noCredit
		}
		return rateLimit
	case http.StatusRequestEntityTooLarge:
		return bodyTooLarge
	case http.StatusRequestTimeout, http.StatusConflict:
		return outage
	case http.StatusNotImplemented, http.StatusHTTPVersionNotSupported:
		return otherCause
	}
	if e.status > http.StatusInternalServerError {
		return outage
	}
	return e.causeInText()
}

func (e *serviceError) causeInText() cause {
	// Local servers report some bad requests as their own failure.
	mayPass := e.status == http.StatusInternalServerError || (e.status == 0 && !e.isBadRequest())
	for _, row := range causeOfPhrase {
		believable := !mayPass || row.cause == overflow || row.cause == noVision
		if believable && row.phrase.MatchString(e.message) {
			return row.cause
		}
	}
	if mayPass && !badSetup.MatchString(e.message) {
		return outage
	}
	return otherCause
}

func (e *serviceError) isBadRequest() bool {
	if e.status == 0 {
		return slices.ContainsFunc(e.codes, func(code string) bool { return slices.Contains(badRequestCodes, code) })
	}
	return e.status == http.StatusBadRequest || e.status == http.StatusUnprocessableEntity
}
