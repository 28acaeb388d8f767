package assets

import (
	"burin/agent/words"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	longestJob = 30 * time.Minute
	// A stop waits this long for a submission's answer, without which the job could not be collected.
	submitGrace   = 3 * time.Second
	maxPollErrors = 5
)

// Order asks for a model. Images are JPEG files' bytes.
type Order struct {
	Service, Prompt string
	Images          [][]byte
}

// generator is one row of the table of services that make models.
type generator struct {
	name, title string
	needs       []string
	paid        bool
	maxImages   int
	maxPrompt   int
	submit      func(context.Context, *Client, Order) (handle, error)
	check       func(context.Context, *Client, handle) (jobState, error)
}

// handle is what a service needs to find a job again.
type handle struct {
	ID  string `json:"id,omitempty"`
	Key string `json:"key,omitempty"`
}

// jobState is done once it has a URL or the model itself.
type jobState struct {
	status, url string
	model       []byte
}

// failedJob is a job that will never finish.
type failedJob struct{ error }

var generators = []generator{
	{
		name: "rodin", title: "Hyper3D Rodin", needs: []string{"HYPER3D_API_KEY"},
		paid: true, maxImages: 5, maxPrompt: 1024, submit: submitRodin, check: checkRodin,
	},
	{
		name: "fal", title: "Rodin on fal.ai", needs: []string{"FAL_KEY"},
		paid: true, maxImages: 5, maxPrompt: 1024, submit: submitFal, check: checkFal,
	},
	{
		name: "tencent", title: "Hunyuan3D on Tencent Cloud",
		needs: []string{"TENCENTCLOUD_SECRET_ID", "TENCENTCLOUD_SECRET_KEY"},
		paid:  true, maxImages: 1, maxPrompt: 1024, submit: submitTencent, check: checkTencent,
	},
	{
		name: "local", title: "Hunyuan3D server", needs: []string{"HUNYUAN3D_API_URL"},
		maxImages: 1, submit: submitLocal, check: checkLocal,
	},
}

func (c *Client) isSetUp(g generator) bool {
	return !slices.ContainsFunc(g.needs, func(name string) bool { return !c.Has(name) })
}

// CanGenerate reports whether any generator is set up.
func (c *Client) CanGenerate() bool { return slices.ContainsFunc(generators, c.isSetUp) }

// Job is an order in progress. Its file is created before the order is sent, so that no order is paid for twice.
type Job struct {
	client    *Client
	generator generator
	order     Order
	file      string
	handle    handle
}

type jobFile struct {
	Format int `json:"format"`
	handle
}

// Job checks an order, and finds its job if it was submitted before.
func (c *Client) Job(order Order) (*Job, error) {
	at := slices.IndexFunc(generators, func(g generator) bool {
		return c.isSetUp(g) && (order.Service == "" || order.Service == g.name)
	})
	if at < 0 {
		return nil, fmt.Errorf("the service %q is not set up: `burin doctor` shows what each needs", order.Service)
	}
	g := generators[at]
	switch {
	case len(order.Images) > g.maxImages:
		return nil, fmt.Errorf("%s takes at most %d images", g.title, g.maxImages)
	case len(order.Images) == 0 && g.maxPrompt == 0:
		return nil, fmt.Errorf("the %s works from an image only: give one", g.title)
	case len(order.Images) == 0 && (order.Prompt == "" || len([]rune(order.Prompt)) > g.maxPrompt):
		return nil, fmt.Errorf("give images, or a prompt of at most %d characters", g.maxPrompt)
	}
	order.Service = g.name
	identity, _ := json.Marshal(order)
	return &Job{
		client:    c,
		generator: g,
		order:     order,
		file:      filepath.Join(c.Jobs, fmt.Sprintf("%.12x.json", sha256.Sum256(identity))),
	}, nil
}

// Submit starts the job unless it is already under way. Before anything is paid for or sent, approve must agree.
func (j *Job) Submit(ctx context.Context, again bool, approve func() error) (submitted bool, err error) {
	var stored jobFile
	if data, err := os.ReadFile(j.file); err == nil && !again {
		if json.Unmarshal(data, &stored) != nil || stored.ID == "" {
			return false, words.Remedies(
				"this order was sent to "+j.generator.title+" before, and its outcome is unknown",
				"check the account there, and pass again=true only to pay for a new job",
				"check your account there before you ask for a new job, which is paid for again",
			)
		}
		j.handle = stored.handle
		return false, nil
	}
	if err := approve(); err != nil {
		return false, err
	}
	if again {
		j.Close()
	}
	if err := os.MkdirAll(j.client.Jobs, 0o700); err != nil {
		return false, err
	}
	file, err := os.OpenFile(j.file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return false, err
	}
	defer file.Close()
	// After a stop the request gets a little more time, since its answer holds the only id of a job that is paid for.
	graceful, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	stopWatching := context.AfterFunc(ctx, func() { time.AfterFunc(submitGrace, cancel) })
	defer stopWatching()
	j.handle, err = j.generator.submit(graceful, j.client, j.order)
	if err != nil {
		if surelyNotStarted(err) {
			j.Close()
		}
		return false, err
	}
	return true, json.NewEncoder(file).Encode(jobFile{Format: 1, handle: j.handle})
}

// surelyNotStarted reports whether a submission's error proves that there is no job: the service refused the order, or
// could not be reached at all.
func surelyNotStarted(err error) bool {
	if refused, ok := errors.AsType[*refusal](err); ok && refused.status < http.StatusInternalServerError {
		return true
	}
	networkErr, ok := errors.AsType[*net.OpError](err)
	return ok && networkErr.Op == "dial"
}

func (j *Job) String() string {
	text := "a job on " + j.generator.title
	if j.generator.paid {
		text = "a paid job on " + j.generator.title
	}
	if n := len(j.order.Images); n > 0 {
		text += fmt.Sprintf(", sending %d of this machine's images", n)
	}
	return text
}

// Close forgets the job, so that the same order would start a new one.
func (j *Job) Close() { _ = os.Remove(j.file) }

// Collect waits for the model and downloads it.
func (j *Job) Collect(ctx context.Context, progress Progress) (Download, error) {
	g := j.generator
	download := Download{
		Asset: Asset{
			Title:   fmt.Sprintf("%.40s", cmp.Or(j.order.Prompt, "Generated model")),
			Source:  g.title,
			Author:  "a generative model",
			Licence: "under the service's terms",
		},
	}
	dir, err := j.client.cached(g.name+j.handle.ID, func(root *os.Root) error {
		state, err := j.wait(ctx, progress)
		if err != nil {
			return err
		}
		if state.model != nil {
			return root.WriteFile("model.glb", state.model, 0o600)
		}
		return fetchModel(ctx, root, remoteFile{URL: state.url}, progress)
	})
	if _, failed := errors.AsType[failedJob](err); failed {
		j.Close()
	}
	download.Dir = dir
	if err == nil {
		download.Main, err = findModel(dir)
	}
	return download, err
}

// Open reports whether the job can still be collected.
func (j *Job) Open() bool {
	_, err := os.Stat(j.file)
	return err == nil && j.handle.ID != ""
}

func (j *Job) wait(ctx context.Context, progress Progress) (jobState, error) {
	tooSlow := words.Remedies(
		fmt.Sprintf("%s has not finished after %v", j.generator.title, longestJob),
		"pass again=true if it never does",
		"ask for a new job if it never does",
	)
	ctx, cancel := context.WithTimeoutCause(ctx, longestJob, tooSlow)
	defer cancel()
	interval := cmp.Or(j.client.Poll, 5*time.Second)
	pause, failures := interval, 0
	for {
		select {
		case <-ctx.Done():
			return jobState{}, context.Cause(ctx)
		case <-time.After(pause):
		}
		state, err := j.generator.check(ctx, j.client, j.handle)
		_, failed := errors.AsType[failedJob](err)
		pause = interval
		if err == nil {
			failures = 0
			progress("%s: %s", j.generator.title, state.status)
		} else if no, ok := errors.AsType[*refusal](err); ok {
			pause = max(pause, no.retryAfter)
		}
		failures++
		finished := state.url != "" || state.model != nil
		if failed || finished || failures > maxPollErrors {
			return state, err
		}
	}
}
