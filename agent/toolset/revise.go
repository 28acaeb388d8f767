package toolset

import (
	"errors"

	"burin/agent/recipe"
	"burin/agent/tool"
	"burin/blenderlink"
)

// Revise is the name of the tool that changes a script and runs it in place of its old result.
const Revise = "revise"

// change is what a call wants different in a script.
type change struct {
	Edits  []recipe.Edit
	Values map[string]any
}

func (s Setup) revise() tool.Tool {
	type arguments struct {
		Name string
		change
		ending
		Variants []variant
	}
	return tool.Tool{
		ToolSpec: spec(Revise),
		Access:   tool.Edits,
		Plan: tool.Typed(func(a arguments) (tool.Plan, error) {
			if len(a.Variants) > 0 {
				return s.planVariants(a.Name, a.change, a.Variants, a.ending)
			}
			return s.planScript(a.ending, func(job *tool.Job) (blenderlink.Outcome, error) {
				revision, err := prepareRevision(job, a.Name, a.change)
				if err != nil {
					return blenderlink.Outcome{}, err
				}
				return job.Blender(revision.Call())
			})
		}),
	}
}

// prepareRevision makes the edits, and shows a stranger's recipe to the user before it may run.
func prepareRevision(job *tool.Job, name string, wanted change) (blenderlink.Revision, error) {
	versions, err := job.Versions(name)
	if refusal, ok := errors.AsType[*blenderlink.Refusal](err); ok && refusal.Code == "no_script" {
		err = errors.New(refusal.Message) // the caller can mend this, so the turn goes on
	}
	if err != nil {
		return blenderlink.Revision{}, err
	}
	script, code, err := editFirstThatFits(versions, wanted.Edits)
	if err != nil {
		return blenderlink.Revision{}, err
	}
	job.Source = code
	if script.Unknown {
		err = job.ApproveRecipe(script.Name)
	}
	return blenderlink.Revision{Name: script.Name, Code: code, Values: wanted.Values, Of: script.Source}, err
}

// editFirstThatFits lets the caller either mend a revision that failed, or start again from the version before it.
func editFirstThatFits(versions []blenderlink.Script, edits []recipe.Edit) (blenderlink.Script, string, error) {
	var firstErr error
	for _, version := range versions {
		code, err := recipe.Apply(version.Source, edits)
		if err == nil && code == "" {
			err = errors.New("nothing ran, because the script would be empty: to take its result away, revert its turn")
		}
		if err == nil {
			return version, code, nil
		}
		if firstErr == nil {
			firstErr = err
		}
	}
	return blenderlink.Script{}, "", firstErr
}
