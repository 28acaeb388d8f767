package blenderlink_test

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

func TestMain(m *testing.M) { os.Exit(Main(m)) }

func frame(message map[string]any) []byte {
	body, _ := json.Marshal(message)
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...)
}

func hello(token string) []byte {
	return frame(map[string]any{"op": "hello", "protocol": 2, "token": token})
}

func edit(b *Blender, code string) []byte {
	return append(frame(map[string]any{"op": "begin", "turn": "t", "prompt": "raw"}),
		frame(map[string]any{"op": "call", "turn": "t", "kit": b.Link.Build.Files.Hash(), "code": code})...)
}

func dial(t *testing.T, b *Blender) net.Conn {
	conn, err := net.Dial("tcp", b.Address())
	Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	Must(t, conn.SetDeadline(time.Now().Add(Patience)))
	return conn
}

// serve hands each connection to handle, and closes it afterwards.
func serve(t *testing.T, handle func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				handle(conn)
			}()
		}
	}()
	return listener.Addr().String()
}

func TestAnotherProtocolIsNamedQuickly(t *testing.T) {
	foreignFrame := string(frame(map[string]any{"hi": 1}))
	for _, answer := range []string{"", "HTTP/1.1 400 Bad Request\r\n\r\n", `{"status": "error"}`, foreignFrame} {
		link := blenderlink.New(blenderlink.Address{HostPort: serve(t, func(conn net.Conn) {
			_, _ = io.WriteString(conn, answer)
			_, _ = io.Copy(io.Discard, conn)
		})})
		Contains(t, fmt.Sprint(link.Connect(t.Context())), "this is not Burin's add-on")
		link.Close()
	}
}

func TestARequestMayArriveAByteAtATime(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		conn := dial(t, b)
		addObject := edit(b, "C.scene.collection.objects.link(D.objects.new('椅子🪑', None))")
		for _, one := range append(hello(b.Token), addObject...) {
			_, err := conn.Write([]byte{one})
			Must(t, err)
			b.Eval(t, "0") // Blender has had a tick
		}
		b.Expect(t, "names()", "Camera Cube Light 椅子🪑")
	})
}

func TestNothingRunsWithoutTheToken(t *testing.T) {
	b := Headless(t)
	attack := edit(b, "D.objects.remove(D.objects['Cube'])")
	webRequest := []byte("POST / HTTP/1.1\r\nHost: localhost\r\n\r\n")
	for _, opening := range [][]byte{hello("wrong"), hello(""), nil, webRequest} {
		conn := dial(t, b)
		_, _ = conn.Write(append(opening, attack...))
		if _, err := io.ReadAll(conn); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Fatalf("the connection stayed open after %q", opening)
		}
	}
	b.Expect(t, "names()", "Camera Cube Light")
	link := blenderlink.New(blenderlink.Address{HostPort: b.Address(), Token: "wrong"})
	defer link.Close()
	Contains(t, fmt.Sprint(link.Connect(t.Context())), "BURIN_TOKEN")
}

func TestAnOldAddonNamesTheUpdate(t *testing.T) {
	link := blenderlink.New(blenderlink.Address{HostPort: serve(t, func(conn net.Conn) {
		var request struct{ ID string }
		_, _ = io.CopyN(io.Discard, conn, 4)
		_ = json.NewDecoder(conn).Decode(&request)
		refusal := map[string]any{"code": "protocol", "protocol": 1}
		_, _ = conn.Write(frame(map[string]any{"id": request.ID, "error": refusal}))
	})})
	defer link.Close()
	Contains(t, fmt.Sprint(link.Connect(t.Context())), "`burin install` one last time")
}

func TestAStuckBlenderIsBusyNotGone(t *testing.T) {
	b := Headless(t)
	gate := filepath.Join(t.TempDir(), "gate")
	// An undo handler runs outside any call's watch, as a stuck add-on would.
	b.Script(t, fmt.Sprintf(`import os, time
def stuck(*_):
  bpy.app.handlers.undo_post.remove(stuck)
  while not os.path.exists(%q): time.sleep(0.01)
bpy.app.handlers.undo_post.append(stuck)`, gate))
	link := b.NewLink(t)
	turn, err := link.Begin(t.Context(), "test")
	Must(t, err)
	_, err = turn.Send(blenderlink.Call{Code: "D.objects['Cube'].location.x = 1"})[0].Wait()
	Must(t, err)
	go link.KeepAlive()
	go func() { _, _ = b.Link.Undo(t.Context(), 1, false) }()
	Eventually(t, "the status says busy", func() bool { return link.Status().Busy && link.Status().Connected })
	Must(t, os.WriteFile(gate, nil, 0o600))
	Eventually(t, "the status clears", func() bool { return !link.Status().Busy })
}

func TestAnEditSurvivesACutLinkExactlyOnce(t *testing.T) {
	b := Headless(t)
	var cut sync.Once
	address := serve(t, func(client net.Conn) {
		blender, _ := net.Dial("tcp", b.Address())
		defer blender.Close()
		go func() {
			_, _ = io.Copy(blender, client)
			_ = blender.Close()
		}()
		buffer := make([]byte, 1<<16)
		for n, err := blender.Read(buffer); err == nil; n, err = blender.Read(buffer) {
			if strings.Contains(string(buffer[:n]), `"receipt"`) {
				cut.Do(func() { n, err = n/2, io.EOF })
			}
			if _, _ = client.Write(buffer[:n]); err != nil {
				return
			}
		}
	})
	link := blenderlink.New(blenderlink.Address{HostPort: address, Token: b.Token})
	defer link.Close()
	turn, err := link.Begin(t.Context(), "test")
	Must(t, err)
	for range 2 {
		outcome, err := turn.Send(blenderlink.Call{Code: "D.objects['Cube'].location.x += 1"})[0].Wait()
		Must(t, err)
		Contains(t, fmt.Sprint(outcome.Status, outcome.Receipt.Changed), "ok", "Cube")
	}
	b.Expect(t, "D.objects['Cube'].location.x, steps().count('|')", "(2.0, 0)")
}

func TestAClientThatNeverReadsFreezesNothing(t *testing.T) {
	b := Headless(t)
	deaf := dial(t, b)
	flood := hello(b.Token)
	for range 200 {
		flood = append(flood, frame(map[string]any{
			"op":        "call",
			"kit":       b.Link.Build.Files.Hash(),
			"function":  "user.evaluate",
			"arguments": map[string]string{"source": "'x' * 1000000"},
		})...)
	}
	_, err := deaf.Write(flood)
	Must(t, err)
	var wg sync.WaitGroup
	for i := range 8 {
		link := b.NewLink(t)
		wg.Go(func() {
			turn, _ := link.Begin(t.Context(), "test")
			outcome, err := turn.Send(blenderlink.Call{Code: fmt.Sprintf("D.texts.new('T%d')", i)})[0].Wait()
			if err != nil || len(outcome.Receipt.Added) != 1 || outcome.Receipt.Added[0].Name != fmt.Sprint("T", i) {
				t.Errorf("client %d got %+v, %v", i, outcome, err)
			}
		})
	}
	wg.Wait()
	b.Expect(t, "len(D.texts), steps().count('|')", "(8, 7)")
}

func TestOnlyTheChosenBlenderIsUsed(t *testing.T) {
	file := filepath.Join(t.TempDir(), "-ship one.blend")
	Headless(t).Script(t, fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q, copy=True)", file))
	first, second := Own(t, blenderlink.Launch{File: file}), Own(t, blenderlink.Launch{})
	_, err := blenderlink.Choose(blenderlink.Discover(), "")
	Contains(t, fmt.Sprint(err), "--blender", file, fmt.Sprint(second.PID))
	listing, _ := os.Stat(filepath.Join(blenderlink.StateDir(), "blenders", first.ID+".json"))
	Contains(t, listing.Mode().String(), "-rw-------")

	link := blenderlink.New(&blenderlink.Found{Machine: blenderlink.ThisMachine{}, Selector: fmt.Sprint(first.PID)})
	defer link.Close()
	go link.KeepAlive()
	Eventually(t, "the link is up", func() bool { return link.Status().File == file })
	first.Kill()
	Eventually(t, "the loss is noticed", func() bool { return !link.Status().Connected })
	if err := link.Connect(t.Context()); !errors.Is(err, blenderlink.ErrNotRunning) {
		t.Fatalf("connecting gave %v, with the status %+v", err, link.Status())
	}
	Equal(t, len(blenderlink.Discover()), 1)
	third := Own(t, blenderlink.Launch{File: file})
	Eventually(t, "the successor is found", func() bool {
		return link.Status().Connected && link.Status().PID == third.PID
	})
}

// Flatpak gives its programs another XDG_STATE_HOME, and process ids of their own.
func TestASandboxedBlenderStartsAndIsFound(t *testing.T) {
	t.Setenv("BURIN_HOME", "")
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	launch := blenderlink.Launch{
		Executable: Newest(t),
		Headless:   true,
		Args:       []string{"--python-expr", "import os; os.getpid = lambda: 2**31 - 1"},
		Env:        append(os.Environ(), "XDG_STATE_HOME="+t.TempDir(), "FLATPAK_ID=org.blender.Blender"),
	}
	process, err := launch.Start(t.Context())
	Must(t, err)
	defer process.Kill()
	Equal(t, len(blenderlink.Discover()), 1)
	process.Kill()
	Equal(t, len(blenderlink.Discover()), 0)
}
