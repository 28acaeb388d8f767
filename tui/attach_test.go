package tui

import (
	"image"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	tea "charm.land/bubbletea/v2"

	"burin/agent/picture"
	. "burin/blenderlink/blendertest"
)

// pressAndFollow handles a key and the messages that come of it.
func pressAndFollow(m *model, key tea.KeyPressMsg) {
	for cmd := m.key(key); cmd != nil; {
		cmd = m.handle(cmd())
	}
}

// chatWithPicture returns a chat whose working folder holds one image, and that image's path.
func chatWithPicture(t *testing.T) (*model, string) {
	t.Chdir(t.TempDir())
	path, err := filepath.Abs("My maps/Oak wood.png")
	Must(t, err)
	data, err := picture.PNG(image.NewGray(image.Rect(0, 0, 2000, 10)))
	Must(t, err)
	Must(t, os.Mkdir("My maps", 0o700))
	Must(t, os.WriteFile(path, data, 0o600))
	Must(t, os.WriteFile("My maps/Oak.txt", nil, 0o600))
	m := offline(t, 100, 30)
	m.Pictures = picture.Store{Dir: t.TempDir()}
	return m, path
}

func TestFileNamesComplete(t *testing.T) {
	m, path := chatWithPicture(t)
	write := func(text string) {
		for _, letter := range text {
			pressAndFollow(m, tea.KeyPressMsg{Code: letter, Text: string(letter)})
		}
	}
	tab, enter := tea.KeyPressMsg{Code: tea.KeyTab}, tea.KeyPressMsg{Code: tea.KeyEnter}
	write("/attach my")
	pressAndFollow(m, tab)
	Equal(t, len(m.composer.Menu.Choices), 1)
	pressAndFollow(m, tab)
	pressAndFollow(m, enter)
	Equal(t, m.attachments.ready[0].Source, path)

	write("/attach ")
	pressAndFollow(m, enter)
	Equal(t, len(m.attachments.ready), 0)

	write("read @my")
	pressAndFollow(m, tab)
	write("oak.")
	pressAndFollow(m, tab)
	Equal(t, m.composer.Text(), `read @"My maps/Oak.txt" `)
}

func TestCtrlVTakesAnImageOrText(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the stand-in for the clipboard is wl-paste")
	}
	m, path := chatWithPicture(t)
	programs := t.TempDir()
	const paste = "#!/bin/sh\nif [ $3 = image ]; then cat \"$IMAGE\"; else printf %s \"$TEXT\"; fi\n"
	Must(t, os.WriteFile(filepath.Join(programs, "wl-paste"), []byte(paste), 0o700))
	t.Setenv("PATH", programs+":"+os.Getenv("PATH"))
	t.Setenv("WAYLAND_DISPLAY", "test")
	t.Setenv("DISPLAY", "")
	t.Setenv("WSL_DISTRO_NAME", "")
	ctrlV := func(image, text string) {
		t.Setenv("IMAGE", image)
		t.Setenv("TEXT", text)
		pressAndFollow(m, tea.KeyPressMsg{Code: 'v', Mod: tea.ModCtrl})
	}
	ctrlV(path, "its address")
	whole, err := picture.Read(m.attachments.ready[0].Source)
	Must(t, err)
	Equal(t, whole.Bounds().Dx(), 2000)
	ctrlV("", "two\r\nlines")
	ctrlV("", "")
	Equal(t, m.composer.Text(), "two\nlines")
	Equal(t, m.attachments.reading, 0)
	Contains(t, screen(m), "nothing came from the clipboard")
}
