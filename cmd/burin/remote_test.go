package main_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	. "burin/blenderlink/blendertest"
)

// checkRemote uses pictures, a render and an import. The client's home is not Blender's.
func checkRemote(u *user, flags ...string) {
	u.says(0, code("kit.add('cube', 'Far')", flags...), `"name":"Far"`)
	u.says(0, append(argv("undo"), flags...), "Undid")
	u.burin(0, code("C.scene.render.engine = 'CYCLES'; C.scene.cycles.samples = 1", flags...)...)
	u.says(
		0,
		append(argv("call", "render", `{"path": "here.png", "size": 32}`), flags...),
		u.path("here.png"),
		u.path("recent-pictures"),
	)
	u.says(
		0,
		append(argv("call", "make_material", `{"image": "here.png", "objects": ["Cube"]}`), flags...),
		"sending file 1 of 1",
		"material here",
	)
}

func TestConnectThroughAForwarder(t *testing.T) {
	far, near := newUser(t), newUser(t)
	listen := func() net.Listener {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		Must(t, err)
		return listener
	}
	free, forwarder := listen(), listen()
	defer forwarder.Close()
	Must(t, free.Close())
	said, _ := far.burin(0, "install", "--keep-port", fmt.Sprint(free.Addr().(*net.TCPAddr).Port))
	near.env = append(near.env, strings.Fields(strings.Split(said, "\n")[1])[0])
	go func() {
		for client, err := forwarder.Accept(); err == nil; client, err = forwarder.Accept() {
			if blender, err := net.Dial("tcp", free.Addr().String()); err == nil {
				for _, ends := range [][2]net.Conn{{client, blender}, {blender, client}} {
					go func() {
						_, _ = io.Copy(ends[0], ends[1])
						_ = ends[0].Close()
					}()
				}
			}
		}
	}()
	far.burin(0, "launch")
	checkRemote(near, "--connect", forwarder.Addr().String())

	first, _ := os.FindProcess(far.started()[0].PID)
	Must(t, first.Kill())
	Eventually(t, "the port is free", func() bool { return far.command("stop").Run() != nil })
	far.burin(0, "launch")
	near.says(0, argv("call", "get_scene_info", "--connect", forwarder.Addr().String()), "Cube MESH")
}

func TestSSHNeedsNoPortOrToken(t *testing.T) {
	far, near := newUser(t, Headless(t)), newUser(t)
	ssh, err := exec.LookPath("ssh")
	Must(t, err)
	_ = os.Mkdir("/run/sshd", 0o755) // sshd wants it when it runs as root
	output(t, exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", far.path("key")))
	server := far.write(
		"sshd_config",
		fmt.Sprintf(
			"HostKey %[1]s\nAuthorizedKeysFile %[1]s.pub\nStrictModes no\nSetEnv BURIN_HOME=%s\n",
			far.path("key"),
			far.home,
		),
	)
	client := near.write(
		"ssh_config",
		fmt.Sprintf(
			"Host studio\nProxyCommand /usr/sbin/sshd -i -f %s\nIdentityFile %s\nStrictHostKeyChecking no\nUserKnownHostsFile /dev/null\nHost *\nProxyCommand false\n",
			server,
			far.path("key"),
		),
	)
	Must(t, os.WriteFile(near.path("ssh"), fmt.Appendf(nil, "#!/bin/sh\nexec %s -F %s \"$@\"\n", ssh, client), 0o700))
	near.env = append(near.env, "PATH="+near.home+":"+os.Getenv("PATH"))
	checkRemote(near, "--ssh", "studio")
	near.says(1, argv("undo", "--ssh", "elsewhere"), "ssh failed", "without asking for a password")
}

func TestBatchRunsUseTheirOwnBlender(t *testing.T) {
	open := Headless(t)
	u := newUser(t, open)
	u.burin(0, code("kit.add('cube', 'First')", "--save-as", "in.blend")...)
	original := u.read("in.blend")
	var wg sync.WaitGroup
	for i := range 3 {
		wg.Go(func() {
			if err := u.command(code(fmt.Sprintf("D.objects['First'].name = 'N%d'", i), "--file", "in.blend", "--save-as", fmt.Sprint(i, ".blend"))...).
				Run(); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	u.says(0, argv("call", "get_scene_info", "--file", "2.blend"), "N2 MESH")
	u.says(1, code("pass", "--file", "1.blend", "--save-as", "in.blend"), "exists", "--yes")
	u.says(1, code("kit.add('cube'); 1/0", "--file", "1.blend", "--save-as", "in.blend", "--yes"), "ZeroDivisionError")
	u.says(1, code("pass", "--file", u.write("broken.blend", "text")), "broken.blend")
	if u.read("in.blend") != original {
		t.Fatal("a failed run changed the file")
	}
	u.model.Add(calls(addHull), done)
	u.burin(0, "run", "--file", "1.blend", "--save-as", "in.blend", "--yes", "add a hull")
	u.says(0, argv("call", "get_scene_info", "--file", "in.blend"), "N1 MESH", "Hull MESH")
	open.Expect(t, "names()", "Camera Cube Light")

	killed := u.command(
		code(
			fmt.Sprintf(
				"import os; print(os.getpid(), file=open(%q, 'w'), flush=True)\nwhile True: pass",
				u.path("pid"),
			),
			"--yes",
			"--save-as",
			"never.blend",
		)...)
	Must(t, killed.Start())
	Eventually(t, "the script runs", func() bool { return strings.HasSuffix(u.read("pid"), "\n") })
	Must(t, killed.Process.Kill())
	_ = killed.Wait()
	Eventually(t, "its Blender is gone", func() bool {
		state, _ := exec.Command("ps", "-o", "stat=", "-p", strings.TrimSpace(u.read("pid"))).Output()
		return len(state) == 0 || state[0] == 'Z'
	})
}
