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
			const reason = "Not run, because an earlier call of this reply did not succeed."
			report := &Report{Text: "Not run, because a step before it did not succeed."}
			b.finish(next, Result{Status: Skipped, Text: reason, Report: report})
		case next.invalid != nil:
			b.finish(next, b.turn.runner.failure(next.invalid))
		case next.mustRunAlone():
			next.start()
			b.finish(next, next.runAlone())
		default:
			b.sendTogether()
		}
	}
	return b.results
}

// sendTogether sends the next jobs to Blender in one go, up to the first that must run alone, and collects the results.
func (b *batch) sendTogether() {
	var jobs []*Job
	var calls []blenderlink.Call
	for _, job := range b.jobs[len(b.results):] {
		if job.invalid != nil || job.mustRunAlone() {
			break
		}
		jobs = append(jobs, job)
		calls = append(calls, job.prepare(job.plan.Call))
	}
	for i, pending := range b.turn.Send(calls...) {
		jobs[i].start()
		outcome, err := pending.Wait()
		b.finish(jobs[i], jobs[i].conclude(outcome, err))
		if err != nil || outcome.Status != blenderlink.OK {
			// Blender skipped the remaining calls. If this one only needed approval and got it, run sends them again.
			return
		}
	}
}

func (b *batch) finish(job *Job, result Result) {
	runner := b.turn.runner
	result.Text = runner.WithoutSecrets(result.Text)
	result.Receipt = runner.redactReceipt(result.Receipt)
	result.Report = runner.redactReport(result.Report)
	if result.Script != nil {
		runner.redactScript(result.Script)
	}
	for i := range result.Rebuilds {
		runner.redactScript(&result.Rebuilds[i])
	}
	result.Duration = job.elapsed()
	b.results = append(b.results, result)
	b.report(Update{Call: job.call, Result: &result})
}
