package main_test

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"burin/agent/chat"
	mock "burin/agent/provider/providertest"
	"burin/agent/tool"
	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

// median runs work several times, after prepare each time, and returns the middle time in milliseconds.
func median(runs int, prepare, work func()) float64 {
	times := make([]float64, runs)
	for i := range times {
		prepare()
		started := time.Now()
		work()
		times[i] = time.Since(started).Seconds() * 1000
	}
	slices.Sort(times)
	return times[runs/2]
}

func nothing() {}

// blenderLoop is how long an idle Blender sleeps between two looks at its timers.
const blenderLoop = 5 * time.Millisecond

// sleepExactly spins at the end, because sleeps come in whole milliseconds and would meet only five points of that loop.
func sleepExactly(duration time.Duration) {
	deadline := time.Now().Add(duration)
	time.Sleep(duration - 1500*time.Microsecond)
	for time.Now().Before(deadline) {
		runtime.Gosched()
	}
}

// oneAtATime speaks blender-mcp's socket protocol, which the baseline copies.
func oneAtATime(b *testing.B, port string) func([]string) {
	conn, err := net.Dial("tcp", "127.0.0.1:"+port)
	Must(b, err)
	b.Cleanup(func() { _ = conn.Close() })
	replies := json.NewDecoder(conn)
	return func(scripts []string) {
		for _, script := range scripts {
			request, _ := json.Marshal(mock.Object{"type": "execute_code", "params": mock.Object{"code": script}})
			_, err := conn.Write(request)
			var reply struct{ Status string }
			if err != nil || replies.Decode(&reply) != nil || reply.Status != "success" {
				b.Fatalf("the peer failed: %v %+v", err, reply)
			}
		}
	}
}

func asCalls(scripts ...string) (list []chat.ToolCall) {
	for _, script := range scripts {
		list = append(list, chat.ToolCall{Name: toolset.ExecuteCode, Arguments: mock.Code("bench", script).Arguments})
	}
	return list
}

func newRunner(t testing.TB, blender *Blender) *tool.Runner {
	return &tool.Runner{Link: blender.NewLink(t), Tools: toolset.All(toolset.Setup{})}
}

// BURIN_TEST_PEER_PORT is the port of a blender-mcp add-on in a window of 800x560, with a scene that can be spoiled.
func BenchmarkLinkBesidePeers(b *testing.B) {
	blender := Window(b)
	baseline, err := os.ReadFile("../../testdata/baseline.py")
	Must(b, err)
	blender.Script(b, string(baseline))
	turn, err := newRunner(b, blender).Begin(b.Context(), "bench")
	Must(b, err)
	contenders := map[string]func([]string){
		"baseline": oneAtATime(b, blender.Eval(b, "bpy.app.driver_namespace['baseline']")),
		"burin": func(scripts []string) {
			if results := turn.Run(
				asCalls(scripts...),
				func(tool.Update) {},
			); results[len(results)-1].Status != tool.OK {
				b.Fatal(results)
			}
		},
	}
	if port := os.Getenv("BURIN_TEST_PEER_PORT"); port != "" {
		contenders["blender-mcp"] = oneAtATime(b, port)
	}
	for _, work := range []struct {
		name, script string
		calls, runs  int
		pause        time.Duration
	}{
		{"ten-edits", "bpy.ops.mesh.primitive_cube_add()", 10, 11, time.Second},
		{"ten-reads", "print(len(bpy.data.objects))", 10, 201, 10 * time.Millisecond},
		{"lone-call", "pass", 1, 201, 10 * time.Millisecond},
	} {
		b.Run(work.name, func(b *testing.B) {
			for name, send := range contenders {
				// Each run meets an idle Blender with the factory scene, at another point of its loop.
				var scripts []string
				run := 0
				rest := func() {
					if scripts = nil; work.name == "ten-edits" {
						send(
							[]string{
								"bpy.data.batch_remove([b for b in (*bpy.data.objects, *bpy.data.meshes) if b.name.startswith('Cube.')])",
							},
						)
					}
					for range work.calls { // no two alike, so that no cache can help
						scripts = append(scripts, fmt.Sprint(work.script, " # ", rand.Int()))
					}
					run++
					sleepExactly(work.pause + blenderLoop*time.Duration(run)/time.Duration(work.runs))
				}
				time.Sleep(2 * time.Second)
				b.ReportMetric(median(work.runs, rest, func() { send(scripts) }), "ms-"+name)
			}
		})
	}
}

// mcpClient is just enough of a client to time a server.
type mcpClient struct {
	b   *testing.B
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func startMCP(b *testing.B, cmd *exec.Cmd) *mcpClient {
	cmd.Stdin = nil
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	Must(b, cmd.Start())
	c := &mcpClient{b, cmd, in, bufio.NewReader(out)}
	b.Cleanup(c.close)
	c.ask(
		"initialize",
		`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`,
	)
	fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return c
}

func (c *mcpClient) ask(method, params string) {
	fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)
	if line, err := c.out.ReadString(
		'\n',
	); err != nil || !strings.Contains(line, `"result"`) ||
		strings.Contains(line, `"isError":true`) {
		c.b.Fatalf("%v %.500s", err, line)
	}
}

func (c *mcpClient) call(name, arguments string) {
	c.ask("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, arguments))
}

func (c *mcpClient) close() {
	_ = c.cmd.Process.Kill()
	_ = c.cmd.Wait()
}

func peerServer(program, home string) *exec.Cmd {
	cmd := exec.Command(program)
	cmd.Env = append(
		os.Environ(),
		"HOME="+home,
		"DISABLE_TELEMETRY=true",
		"BLENDERMCP_NO_UPDATE_CHECK=1",
		"BLENDER_HOST=127.0.0.1",
		"BLENDER_PORT="+cmp.Or(os.Getenv("BURIN_TEST_PEER_PORT"), "1"),
	)
	return cmd
}

// Through MCP on both sides, one call after another as clients send them. The peer needs both of its variables.
func BenchmarkMCPBesidePeer(b *testing.B) {
	u := newUser(b, Window(b))
	clients := map[string]*mcpClient{"burin": startMCP(b, u.command("mcp"))}
	if peer := os.Getenv("BURIN_TEST_PEER_MCP"); peer != "" {
		clients["peer"] = startMCP(b, peerServer(peer, u.home))
	}
	repeat := func(count int, script string) func(string, *mcpClient) {
		return func(_ string, client *mcpClient) {
			for range count {
				client.call(toolset.ExecuteCode, fmt.Sprintf(`{"code":"import bpy; %s # %d"}`, script, rand.Int()))
			}
		}
	}
	const edit = "bpy.ops.mesh.primitive_cube_add()"
	tidy := repeat(
		1,
		"D = bpy.data; D.batch_remove([b for b in (*D.objects, *D.meshes) if b.name.startswith('Cube.')])",
	)
	for _, work := range []struct {
		name string
		do   func(name string, client *mcpClient)
	}{
		{"one-edit", repeat(1, edit)},
		{"ten-edits", repeat(10, edit)},
		{"ten-reads", repeat(10, "print(len(bpy.data.objects))")},
		{"four-views", func(name string, client *mcpClient) {
			if name == "peer" {
				client.call("look", `{"mode":"angles","max_size":800}`)
			} else {
				client.call(toolset.Screenshot, `{"view":"sheet","max_size":800}`)
			}
		}},
	} {
		b.Run(work.name, func(b *testing.B) {
			for name, client := range clients {
				rest := func() {
					tidy(name, client)
					time.Sleep(500*time.Millisecond + rand.N(50*time.Millisecond))
				}
				b.ReportMetric(median(9, rest, func() { work.do(name, client) }), "ms-"+name)
			}
		})
	}
}

// BURIN_TEST_PEER_MCP is the path of the mcp-for-blender program.
func BenchmarkMCPStart(b *testing.B) {
	u := newUser(b)
	servers := map[string]func() *exec.Cmd{"burin": func() *exec.Cmd { return u.command("mcp") }}
	if peer := os.Getenv("BURIN_TEST_PEER_MCP"); peer != "" {
		servers["mcp-for-blender"] = func() *exec.Cmd { return peerServer(peer, u.home) }
	}
	binary()
	for name, command := range servers {
		var client *mcpClient
		b.ReportMetric(median(9, nothing, func() { client = startMCP(b, command()) }), "ms-"+name)
		b.ReportMetric(megabytes(b, client.cmd.Process.Pid), "MB-"+name)
	}
}

func BenchmarkMCPCallOverhead(b *testing.B) {
	blender := Headless(b)
	client, runner, call := startMCP(b, newUser(b, blender).command("mcp")), newRunner(b, blender), asCalls("pass")[0]
	link := median(501, nothing, func() { runner.Once(b.Context(), call, func(tool.Update) {}) })
	b.ReportMetric(link, "ms-link")
	b.ReportMetric(median(501, nothing, func() { client.call(call.Name, call.Arguments) })-link, "ms-added")
}
