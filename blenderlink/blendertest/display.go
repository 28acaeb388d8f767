package blendertest

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func startDisplay(t testing.TB, later func(func())) string {
	t.Helper()
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "800x560x24", "-nolisten", "tcp", "-noreset")
	output, err := server.StdoutPipe()
	Must(t, err)
	Must(t, server.Start())
	later(func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(output).ReadString('\n')
	Must(t, err)
	return ":" + strings.TrimSpace(number)
}

// Xdotool sends real input to the window.
func (b *Blender) Xdotool(t Failer, args ...string) {
	t.Helper()
	cmd := exec.Command("xdotool", args...)
	cmd.Env = append(os.Environ(), "DISPLAY="+b.Display)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("xdotool %v: %v\n%s", args, err, output)
	}
}

// Press presses keys, such as "ctrl+z", with the pointer over the 3D view.
func (b *Blender) Press(t Failer, keys ...string) {
	t.Helper()
	b.Xdotool(t, "mousemove", "300", "250", "mousemove", "310", "260")
	// Blender finds the area under the pointer only once it has handled the move.
	b.Settle(t)
	b.Xdotool(t, append([]string{"key"}, keys...)...)
}
