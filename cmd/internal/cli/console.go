package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"text/tabwriter"

	"github.com/charmbracelet/x/term"

	"burin/agent/session"
	"burin/agent/textfile"
	"burin/blenderlink"
	"burin/tui/plain"
)

// console is a command's standard streams. Its methods filter what they write, which may be other people's text.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	// redact blanks out the keys in a text.
	redact func(string) string
}

func newConsole(stdin io.Reader, stdout, stderr io.Writer) *console {
	return &console{stdin: stdin, stdout: stdout, stderr: stderr, redact: func(text string) string { return text }}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(file.Fd())
}

// canAsk reports whether a person is there to see a question and to answer it.
func (c *console) canAsk() bool { return isTerminal(c.stdin) && isTerminal(c.stderr) }

// print writes a command's result to standard output.
func (c *console) print(lines ...string) {
	for _, line := range lines {
		fmt.Fprintln(c.stdout, plain.Text(line))
	}
}

// tell writes progress to standard error.
func (c *console) tell(format string, args ...any) {
	fmt.Fprintln(c.stderr, plain.Text(fmt.Sprintf(format, args...)))
}

// printJSON writes a value as one line. It also escapes DEL and the C1 controls, which terminals would act on.
func (c *console) printJSON(value any) {
	var line, safe strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Burin's own types always encode
	for _, r := range line.String() {
		if r >= 0x7F && plain.Text(string(r)) == "" {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	fmt.Fprint(c.stdout, safe.String())
}

// printTable writes rows in aligned columns.
func (c *console) printTable(rows [][]string) error {
	table := tabwriter.NewWriter(c.stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = plain.Line(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

// argumentOrInput returns the argument, or standard input if the argument is "-".
func (c *console) argumentOrInput(argument string, limit int) (string, error) {
	if argument != "-" {
		return argument, nil
	}
	text, err := textfile.Decode(c.stdin, "standard input", limit)
	return strings.TrimSpace(text), err
}

// explainWaits says why Blender is not answering, whenever the reason changes, until stop is called.
func (c *console) explainWaits(work *session.Session) (stop func()) {
	var mu sync.Mutex
	previous := ""
	return work.Watch(func(status blenderlink.Status) {
		reason := ""
		if status.Busy {
			reason = "Blender is reachable but busy; waiting"
		} else if status.Waiting != "" {
			reason = "Waiting until the user finishes in Blender (" + status.Waiting + ")"
		}
		mu.Lock()
		defer mu.Unlock()
		if reason != "" && reason != previous {
			c.tell("%s", reason)
		}
		previous = reason
	})
}
