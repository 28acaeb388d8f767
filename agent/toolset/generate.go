package toolset

import (
	"burin/agent/assets"
	"burin/agent/picture"
	"burin/agent/tool"
	"burin/blenderlink"
)

// orderImageSize is the longest side, in pixels, of an image that generators accept.
const orderImageSize = 2048

type orderArguments struct {
	placement
	Prompt, Service string
	Images          []string
	Again           bool
}

func (s Setup) generateModel() tool.Tool {
	return tool.Tool{
		ToolSpec: spec("generate_model"),
		Access:   tool.Edits,
		Plan: tool.Typed(func(a orderArguments) (tool.Plan, error) {
			return tool.Plan{Run: func(job *tool.Job) (tool.Result, error) { return s.generate(job, a) }}, nil
		}),
	}
}

func (s Setup) generate(job *tool.Job, a orderArguments) (result tool.Result, err error) {
	order := assets.Order{Service: a.Service, Prompt: a.Prompt}
	for _, path := range a.Images {
		data, err := picture.ReadAsJPEG(localPath(path, job.Status().File), orderImageSize)
		if err != nil {
			return result, err
		}
		order.Images = append(order.Images, data)
	}
	remote, err := s.Assets.Job(order)
	if err != nil {
		return result, err
	}
	effect := blenderlink.Effect{Kind: "job", Detail: remote.String()}
	submitted, err := remote.Submit(job.Context(), a.Again, func() error { return job.Approve(effect) })
	if submitted {
		job.Record(effect)
	}
	if err != nil {
		return result, err
	}
	download, err := remote.Collect(job.Context(), job.Progress)
	if err == nil {
		result, err = s.importDownload(job, download, a.placement)
	}
	if err == nil {
		remote.Close()
	} else if remote.Open() {
		job.AddFootnotes(
			"The job goes on. Calling generate_model with the same arguments collects it, at no further cost.",
			"The job goes on. Asking for the same model again collects it, at no further cost.",
		)
	}
	return result, err
}
