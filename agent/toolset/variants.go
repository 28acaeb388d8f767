package toolset

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"burin/agent/chat"
	"burin/agent/picture"
	"burin/agent/recipe"
	"burin/agent/tool"
	"burin/agent/words"
	"burin/blenderlink"
)

const (
	maxLabel       = 60
	maxFailureText = 600
)

// variant is one item of revise's variants.
type variant struct {
	Label string
	change
}

// UnmarshalJSON is strict, since a constant that is put beside "values" would give a sheet of equal tiles.
func (v *variant) UnmarshalJSON(data []byte) error {
	type fields variant
	data = []byte(tool.Tool{ToolSpec: spec(Revise)}.Repair(string(data))) // its edits and values are those of revise
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode((*fields)(v)); err != nil {
		const form = `{"label": "…", "values": {"NAME": 1}, "edits": [{"old": "…", "new": "…"}]}`
		return words.Fault{
			ForModel: fmt.Sprintf(
				"the variant %s is not of the form %s",
				words.Clip(string(data), maxFailureText),
				form,
			),
			ForPerson: "nothing ran: one of the variants could not be read",
		}
	}
	return nil
}

// trial is a variant on its way to the sheet. Once it has a failure, it is left out.
type trial struct {
	tool.Variant
	failure error
}

// planVariants tries each variant on top of what the call itself changes.
func (s Setup) planVariants(name string, common change, variants []variant, end ending) (tool.Plan, error) {
	if !end.wantsPicture() {
		end.Picture = json.RawMessage("{}")
	}
	request, err := parsePicture(end.Picture)
	if err != nil {
		return tool.Plan{}, err
	}
	if request.View == "window" {
		return tool.Plan{}, errors.New("in picture, variants never show in the window: use another view")
	}
	return tool.Plan{Run: func(job *tool.Job) (tool.Result, error) {
		base, err := prepareRevision(job, name, common)
		if err != nil {
			return tool.Result{}, err
		}
		trials := make([]*trial, len(variants))
		for i, wanted := range variants {
			trials[i] = newTrial(i+1, base, common, wanted)
		}
		result, err := s.pictureTrials(job, trials, request)
		if final := strings.TrimSpace(end.Final); err == nil && final != "" {
			result.Final, result.Offer = final, offerOf(base, trials)
		}
		return result, err
	}}, nil
}

func newTrial(number int, base blenderlink.Revision, common change, wanted variant) *trial {
	t := &trial{Variant: tool.Variant{Number: number, Label: wanted.label(), Revision: base}}
	t.Revision.Code, t.failure = recipe.Apply(base.Code, wanted.Edits)
	t.Revision.Values = map[string]any{}
	maps.Copy(t.Revision.Values, common.Values)
	maps.Copy(t.Revision.Values, wanted.Values)
	t.Call = ReviseCall(base.Name, slices.Concat(common.Edits, wanted.Edits), t.Revision.Values)
	return t
}

// ReviseCall returns a call of revise, as a model would write it.
func ReviseCall(name string, edits []recipe.Edit, values map[string]any) chat.ToolCall {
	arguments, _ := json.Marshal(struct {
		Name   string         `json:"name,omitempty"`
		Edits  []recipe.Edit  `json:"edits,omitempty"`
		Values map[string]any `json:"values,omitempty"`
	}{name, edits, values}) // the values came from JSON
	return chat.ToolCall{Name: Revise, Arguments: string(arguments)}
}

// label falls back on what the variant changes.
func (v variant) label() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(v.Values)) {
		value, _ := json.Marshal(v.Values[name])
		parts = append(parts, name+"="+string(value))
	}
	for _, edit := range v.Edits {
		parts = append(parts, cmp.Or(edit.New, "without "+edit.Old))
	}
	label := cmp.Or(strings.TrimSpace(v.Label), strings.Join(parts, ", "), "as it is")
	return fmt.Sprintf("%.*s", maxLabel, strings.Join(strings.Fields(label), " "))
}

func (s Setup) pictureTrials(job *tool.Job, trials []*trial, request pictureRequest) (tool.Result, error) {
	reference, err := readReference(job, request.Reference)
	if err != nil {
		return tool.Result{}, err
	}
	if request.Box, err = sharedBox(job, trials, request); err != nil {
		return tool.Result{}, err
	}
	across := int(math.Ceil(math.Sqrt(float64(max(1, len(working(trials)))))))
	request.MaxSize = max(16, request.MaxSize/across)
	var tiles []picture.Tile
	var lines []string
	var last picture.Shot
	err = tryEach(job, trials, "picturing", request.call(), func(t *trial, shots []picture.Shot) error {
		drawn, notes, err := composeShots(shots, request, reference)
		last = shots[0]
		title := fmt.Sprintf("%d %s", t.Number, t.Label)
		tiles = append(tiles, picture.Tile{Label: title, Image: drawn})
		lines = append(lines, strings.TrimSpace(title+". "+strings.Join(notes, " ")))
		return err
	})
	if err != nil {
		return tool.Result{}, err
	}
	if tiles == nil {
		return tool.Result{}, errors.New(
			strings.Join(append([]string{"No variant worked."}, failures(trials)...), "\n"),
		)
	}
	result, err := s.storePicture(picture.TitledSheet(tiles, across), legend(&last))
	result = withShadingHint(result, &last)
	list := strings.Join(append(lines, failures(trials)...), "\n")
	result.Text += " Each variant was tried and taken back; revise with one's values or edits to keep it.\n" + list
	result.Report.Text += " Each variant was tried and taken back.\n" + list
	return result, err
}

// sharedBox returns points that enclose every variant, or none if the view does not depend on what it shows.
func sharedBox(job *tool.Job, trials []*trial, request pictureRequest) (points []picture.Vector, err error) {
	usersView := cmp.Or(request.View, "viewport") == "viewport" && !job.Status().Headless &&
		request.Objects == nil && request.Direction == nil && request.Distance == 0
	if usersView || request.View == "camera" || request.View == "uv" || request.Image != "" {
		return nil, nil
	}
	arguments := object{"view": request.View, "objects": request.Objects, "frames": request.Frames}
	measure := kitCall("pictures.view.reach", arguments)
	err = tryEach(job, trials, "measuring", measure, func(_ *trial, corners []picture.Vector) error {
		points = append(points, corners...)
		return nil
	})
	return points, err
}

// tryEach passes on what look sees of each variant that has not failed.
func tryEach[Seen any](
	job *tool.Job, trials []*trial, doing string, look blenderlink.Call, use func(*trial, Seen) error,
) error {
	for _, t := range working(trials) {
		job.Progress("%s variant %d of %d", doing, t.Number, len(trials))
		var seen Seen
		err := job.Try(t.Revision.Call(), look, &seen)
		if _, failed := errors.AsType[tool.TrialError](err); failed {
			t.failure = err
			continue
		}
		if err == nil {
			err = use(t, seen)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func working(trials []*trial) []*trial {
	return slices.DeleteFunc(slices.Clone(trials), func(t *trial) bool { return t.failure != nil })
}

func failures(trials []*trial) (lines []string) {
	for _, t := range trials {
		if t.failure != nil {
			reason := words.Clip(t.failure.Error(), maxFailureText)
			lines = append(lines, fmt.Sprintf("Variant %d (%s) failed: %s", t.Number, t.Label, reason))
		}
	}
	return lines
}

func offerOf(base blenderlink.Revision, trials []*trial) *tool.Offer {
	offer := &tool.Offer{Name: base.Name, Failures: failures(trials)}
	for _, t := range working(trials) {
		offer.Variants = append(offer.Variants, t.Variant)
	}
	return offer
}
