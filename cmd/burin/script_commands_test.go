package main_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	mock "burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

// scriptCommands holds the state of one script. testdata/script/README.md describes the commands.
type scriptCommands struct {
	t        *testing.T
	user     *user
	blender  *Blender
	captured map[string]bool
}

func (c *scriptCommands) byName() map[string]func(*testscript.TestScript, bool, []string) {
	commands := map[string]func(*testscript.TestScript, bool, []string){}
	for name, run := range map[string]func(*testscript.TestScript, []string){
		"exits":           exits,
		"eventually":      eventually,
		"interrupt-job":   interruptJob,
		"job-exits":       jobExits,
		"capture":         c.capture,
		"blender":         c.useBlender,
		"display":         c.display,
		"model":           c.model,
		"forwarder":       c.forwarder,
		"fill-disk":       c.fillDisk,
		"unpack-released": c.unpackReleased,
	} {
		commands[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			if negated {
				ts.Fatalf("%s cannot be negated", name)
			}
			run(ts, args)
		}
	}
	return commands
}

func exits(ts *testscript.TestScript, args []string) {
	if err := ts.Exec(args[1], args[2:]...); fmt.Sprint(err) != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

func eventually(ts *testscript.TestScript, args []string) {
	Eventually(scriptFailer{ts}, strings.Join(args, " "), func() bool { return ts.Exec(args[0], args[1:]...) == nil })
}

// scriptFailer makes a failure name the script's line.
type scriptFailer struct{ *testscript.TestScript }

func (scriptFailer) Helper() {}

func latestJob(ts *testscript.TestScript) *exec.Cmd {
	jobs := ts.BackgroundCmds()
	return jobs[len(jobs)-1]
}

func interruptJob(ts *testscript.TestScript, _ []string) {
	ts.Check(latestJob(ts).Process.Signal(os.Interrupt))
}

// jobExits prepares a check for the script's end, because testscript's own wait tells only success from failure.
func jobExits(ts *testscript.TestScript, args []string) {
	job := latestJob(ts)
	ts.Defer(func() {
		if got := strconv.Itoa(job.ProcessState.ExitCode()); got != args[0] {
			ts.Fatalf("%v ended with %v, want exit status %s", job.Args, job.ProcessState, args[0])
		}
	})
}

func (c *scriptCommands) capture(ts *testscript.TestScript, args []string) {
	name, stdout := args[0], ts.ReadFile("stdout")
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(stdout)
	if match == nil {
		ts.Fatalf("no match for %#q in:\n%s", args[1], stdout)
	}
	if c.captured == nil {
		c.captured = map[string]bool{}
	}
	c.captured[name] = match[1] != ""
	ts.Setenv(name, match[1])
}

func (c *scriptCommands) useBlender(ts *testscript.TestScript, args []string) {
	switch args[0] {
	case "open":
		c.blender = Headless(c.t)
		c.user.borrow(c.blender)
	case "run":
		c.blender.Script(scriptFailer{ts}, args[1])
	case "afterwards":
		c.t.Cleanup(func() { c.blender.Script(c.t, args[1]) })
	case "user-step":
		c.blender.User(scriptFailer{ts}, args[1], args[2])
	case "expect":
		c.blender.Expect(scriptFailer{ts}, args[1], args[2])
	default:
		ts.Fatalf("blender has no verb %q", args[0])
	}
}

func (c *scriptCommands) display(ts *testscript.TestScript, args []string) {
	ts.Setenv(args[0], Window(c.t).Display)
}

func (c *scriptCommands) model(ts *testscript.TestScript, args []string) {
	switch args[0] {
	case "imitates":
		c.user.model = mock.New(c.t, args[1])
		ts.Setenv(strings.ToUpper(args[1])+"_API_URL", c.user.model.URL)
	case "replies":
		var replies []struct {
			Reasoning, Text string
			Calls           []struct{ Purpose, Code string }
		}
		ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[1])), &replies))
		for _, written := range replies {
			reply := mock.Reply{Reasoning: written.Reasoning, Text: written.Text}
			for _, call := range written.Calls {
				reply.Calls = append(reply.Calls, mock.Code(call.Purpose, call.Code))
			}
			c.user.model.Add(reply)
		}
	case "request":
		request := c.user.model.Latest()
		fmt.Fprintf(ts.Stdout(), "%s\n", request.Raw)
		fmt.Fprintf(ts.Stderr(), "%s", request.Header.Get("Authorization"))
	default:
		ts.Fatalf("model has no verb %q", args[0])
	}
}

func (c *scriptCommands) forwarder(ts *testscript.TestScript, _ []string) {
	near, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	ts.Defer(func() { _ = near.Close() })
	far, err := net.Listen("tcp", "127.0.0.1:0") // only to find a free port
	ts.Check(err)
	ts.Check(far.Close())
	ts.Setenv("NEAR_ADDRESS", near.Addr().String())
	ts.Setenv("FAR_PORT", strconv.Itoa(far.Addr().(*net.TCPAddr).Port))
	pipe := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go func() {
		for client, err := near.Accept(); err == nil; client, err = near.Accept() {
			if blender, err := net.DialTimeout("tcp", far.Addr().String(), time.Minute); err == nil {
				go pipe(client, blender)
				go pipe(blender, client)
			}
		}
	}()
}

// fillDisk mounts a full disk, which only root can do. For others, a file in the folder's place fails every write too.
func (c *scriptCommands) fillDisk(ts *testscript.TestScript, folders []string) {
	for _, folder := range folders {
		path := c.user.path(folder)
		ts.Check(os.Mkdir(path, 0o700))
		if exec.Command("mount", "-t", "tmpfs", "-o", "size=4k", "full", path).Run() == nil {
			c.t.Cleanup(func() { _ = exec.Command("umount", "-l", path).Run() })
			c.user.write(folder+"/filler", strings.Repeat("x", 4096))
		} else {
			ts.Check(os.Remove(path))
			c.user.write(folder, "")
		}
	}
}

func (c *scriptCommands) unpackReleased(ts *testscript.TestScript, _ []string) {
	unpackReleased(c.t, c.user.home, ts.Getenv("WORK"))
}
