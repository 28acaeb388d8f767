package tool

import "burin/blenderlink"

// batch runs the calls of one reply, sending as many together as it can.
type batch struct {
	turn    *RunningTurn
	report  func(Update)
	jobs    []*Job
	results []Result
}

func (b *batch) run() []Result {
	for len(b.results) < len(b.jobs) {
		next := b.jobs[len(b.results)]
		switch {
		case len(b.results) > 0 && b.results[len(b.results)-1].Status != OK:
			b.finish(
				next,
				Result{Status: Skipped, Text: "Not run, because an earlier call of this reply did not succeed."},
			)
		case next.invalid != nil:
			b.finish(next, b.turn.runner.failure(next.invalid))
		case next.needsTripOfItsOwn():
			next.start()
			b.finish(next, next.runAlone())
		default:
			b.pipeline()
		}
	}
	return b.results
}

func (b *batch) pipeline() {
	var jobs []*Job
	var calls []blenderlink.Call
	for _, job := range b.jobs[len(b.results):] {
		if job.invalid != nil || job.needsTripOfItsOwn() {
			break
		}
		jobs, calls = append(jobs, job), append(calls, job.prepare(job.plan.Call))
	}
	for i, pending := range b.turn.Send(calls...) {
		jobs[i].start()
		outcome, err := pending.Wait()
		b.finish(jobs[i], jobs[i].conclude(outcome, err))
		if err != nil || outcome.Status != blenderlink.OK {
			return // Blender skipped the rest; after a question and its yes they are sent again
		}
	}
}

func (b *batch) finish(job *Job, result Result) {
	runner := b.turn.runner
	result.Text = runner.WithoutSecrets(result.Text)
	result.Receipt = runner.redactReceipt(result.Receipt)
	result.Duration = job.elapsed()
	b.results = append(b.results, result)
	b.report(Update{Call: job.call, Result: &result})
}
