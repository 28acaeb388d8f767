// Command tasks gives the jobs in testdata/tasks to whatever model is set up, and reports how it did.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/rogpeppe/go-internal/txtar"

	"burin/blenderlink"
)

var (
	burin   = flag.String("burin", "bin/burin", "the `program` to measure")
	source  = flag.String("tasks", "testdata/tasks", "the `folder` of the tasks")
	results = flag.String("out", "dist/tasks", "the `folder` for each task's scenes and events")
)

// score is how one task went.
type score struct {
	rounds int
	// codeBytes counts scripts and revisions. writtenBytes counts all that the model wrote, except its reasoning.
	codeBytes, writtenBytes int
	failure                 error
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	files, _ := filepath.Glob(filepath.Join(*source, "*.txtar"))
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "task\trounds\tcode bytes\tbytes written\tresult")
	var total score
	ran, passed := 0, 0
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".txtar")
		if flag.NArg() > 0 && !slices.Contains(flag.Args(), name) {
			continue
		}
		log.Printf("Running %s", name)
		s := runTask(file, filepath.Join(*results, name))
		verdict := "passed"
		if s.failure != nil {
			verdict = "failed: " + s.failure.Error()
		} else {
			passed++
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%s\n", name, s.rounds, s.codeBytes, s.writtenBytes, verdict)
		ran++
		total.rounds += s.rounds
		total.codeBytes += s.codeBytes
		total.writtenBytes += s.writtenBytes
	}
	if ran == 0 {
		log.Fatalf("no such task in %s: name a file there, without .txtar", *source)
	}
	rounds := float64(total.rounds) / float64(ran)
	fmt.Fprintf(
		table,
		"all\t%.2f each\t%d\t%d\t%d of %d passed\n",
		rounds,
		total.codeBytes,
		total.writtenBytes,
		passed,
		ran,
	)
	_ = table.Flush()
}

// runTask builds the starting scene, has Burin work on it, and checks the result. A task's comment is its prompt.
func runTask(file, folder string) score {
	task, err := txtar.ParseFile(file)
	if err != nil {
		return score{failure: err}
	}
	folder, _ = filepath.Abs(folder)
	if err := errors.Join(os.MkdirAll(folder, 0o755), txtar.Write(task, emptied(folder))); err != nil {
		return score{failure: err}
	}
	start, result := filepath.Join(folder, "start.blend"), filepath.Join(folder, "result.blend")
	save := fmt.Sprintf("import bpy; bpy.ops.wm.save_as_mainfile(filepath=%q)", start)
	if err := inBlender(nil, filepath.Join(folder, "scene.py"), "--python-expr", save); err != nil {
		return score{failure: fmt.Errorf("its scene cannot be built: %w", err)}
	}

	prompt := strings.TrimSpace(string(task.Comment))
	var complaint bytes.Buffer
	run := exec.Command(*burin, "run", "--json", "--file", start, "--save-as", result, prompt)
	run.Stderr = &complaint
	events, err := run.Output()
	s := count(events)
	if err != nil {
		s.failure = errors.New(cmp.Or(blenderlink.LastLines(complaint.String()), err.Error()))
		return s
	}
	s.failure = errors.Join(
		os.WriteFile(filepath.Join(folder, "events.jsonl"), events, 0o644),
		inBlender([]string{result}, filepath.Join(folder, "check.py")),
	)
	return s
}

// emptied removes what an earlier run of a task left in its folder.
func emptied(folder string) string {
	for _, name := range []string{"scene.py", "check.py", "start.blend", "result.blend", "events.jsonl"} {
		_ = os.Remove(filepath.Join(folder, name))
	}
	return folder
}

// inBlender runs common.py and then a task's script, in a Blender without Burin.
func inBlender(open []string, script string, more ...string) error {
	blender, err := blenderlink.Executable()
	if err != nil {
		return err
	}
	const both = "space = {}\nfor path in (%q, %q): exec(compile(open(path).read(), path, 'exec'), space)"
	options := []string{
		"--python-exit-code",
		"1",
		"--python-expr",
		fmt.Sprintf(both, filepath.Join(*source, "common.py"), script),
	}
	var complaint bytes.Buffer
	cmd := exec.Command(blender, slices.Concat([]string{"-b", "--factory-startup"}, open, options, more)...)
	cmd.Stderr = &complaint
	if err := cmd.Run(); err != nil {
		return errors.New(cmp.Or(blenderlink.LastLines(complaint.String()), err.Error()))
	}
	return nil
}

// count reads the events of `burin run --json`.
func count(events []byte) (s score) {
	counted := map[string]bool{} // a call is announced again after a question
	for line := range bytes.Lines(events) {
		var event struct {
			Type, Text, ID, Arguments string
			Final                     bool
		}
		_ = json.Unmarshal(line, &event) // a line that is no event counts for nothing
		switch {
		case event.Type == "reply" && !event.Final:
			s.rounds++
			s.writtenBytes += len(event.Text)
		case event.Type == "call" && !counted[event.ID]:
			counted[event.ID] = true
			var arguments struct {
				Code                    string
				Edits, Values, Variants json.RawMessage
			}
			_ = json.Unmarshal([]byte(event.Arguments), &arguments)
			s.codeBytes += len(arguments.Code) + len(arguments.Edits) + len(arguments.Values) + len(arguments.Variants)
			s.writtenBytes += len(event.Arguments)
		}
	}
	return s
}
