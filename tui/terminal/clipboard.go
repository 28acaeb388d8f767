package terminal

import (
	"bytes"
	"context"
	"errors"
	"image"
	"io"
	"os"
	"os/exec"
	"runtime"
	"time"
)

const (
	clipboardPatience = 5 * time.Second
	maxClipboardBytes = 100 << 20
)

// ErrNoClipboard says that the clipboard is empty or that no program could read it.
var ErrNoClipboard = errors.New("nothing came from the clipboard: use the terminal's own paste key, or /attach FILE. " +
	"On Linux, Ctrl+V needs wl-paste or xclip, and a desktop")

// Clipboard holds an image file's content, or else text.
type Clipboard struct {
	Image []byte
	Text  string
}

// clipboardReader holds the commands that print the clipboard's text and its image.
type clipboardReader struct{ text, image []string }

const (
	macImage = `ObjC.import('AppKit');
const board = $.NSPasteboard.generalPasteboard, png = board.dataForType('public.png');
const data = png.isNil() ? board.dataForType('public.tiff') : png;
if (!data.isNil()) $.NSFileHandle.fileHandleWithStandardOutput.writeData(data);`
	windowsText  = `[Console]::OutputEncoding = [Text.UTF8Encoding]::new(); [Console]::Write((Get-Clipboard -Raw))`
	windowsImage = `Add-Type -AssemblyName System.Windows.Forms, System.Drawing;
$image = [Windows.Forms.Clipboard]::GetImage();
if ($image) { $png = [IO.MemoryStream]::new(); $image.Save($png, [Drawing.Imaging.ImageFormat]::Png);
$png.WriteTo([Console]::OpenStandardOutput()) }`
)

func clipboardReaders() (readers []clipboardReader) {
	if runtime.GOOS == "darwin" {
		return []clipboardReader{{[]string{"pbpaste"}, []string{"osascript", "-l", "JavaScript", "-e", macImage}}}
	}
	if runtime.GOOS == "windows" || os.Getenv("WSL_DISTRO_NAME") != "" {
		run := func(code string) []string { return []string{"powershell.exe", "-NoProfile", "-STA", "-Command", code} }
		readers = append(readers, clipboardReader{run(windowsText), run(windowsImage)})
	}
	if os.Getenv("WAYLAND_DISPLAY") != "" {
		paste := func(kind string) []string { return []string{"wl-paste", "--no-newline", "--type", kind} }
		readers = append(readers, clipboardReader{paste("text"), paste("image")})
	}
	if os.Getenv("DISPLAY") != "" {
		paste := func(kind string) []string { return []string{"xclip", "-selection", "clipboard", "-o", "-t", kind} }
		readers = append(readers, clipboardReader{paste("UTF8_STRING"), paste("image/png")})
	}
	return readers
}

// ReadClipboard prefers an image, since a browser copies an image's address along with it.
func ReadClipboard(ctx context.Context) (Clipboard, error) {
	for _, reader := range clipboardReaders() {
		// Some owners of the clipboard answer with their text whatever is asked for.
		if data := output(ctx, reader.image); isImage(data) {
			return Clipboard{Image: data}, nil
		}
		if text := output(ctx, reader.text); len(text) > 0 {
			return Clipboard{Text: string(text)}, nil
		}
	}
	return Clipboard{}, ErrNoClipboard
}

func isImage(data []byte) bool {
	_, _, err := image.DecodeConfig(bytes.NewReader(data))
	return err == nil
}

// output returns what a command prints, or nothing if it fails, hangs or prints too much.
func output(ctx context.Context, command []string) []byte {
	ctx, cancel := context.WithTimeout(ctx, clipboardPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	pipe, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		return nil
	}
	context.AfterFunc(ctx, func() { _ = pipe.Close() }) // a child of the command may hold it open
	data, err := io.ReadAll(io.LimitReader(pipe, maxClipboardBytes))
	_ = pipe.Close()
	if errors.Join(err, cmd.Wait()) != nil {
		return nil
	}
	return data
}
