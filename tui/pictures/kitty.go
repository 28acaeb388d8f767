package pictures

import (
	"fmt"
	"image"
	"strings"

	"github.com/charmbracelet/x/ansi/kitty"
)

// Image ids travel as a 256-colour code, which survives tmux; the first 16 would be remapped.
const (
	firstID = 16
	ids     = 240
	// queryID marks the terminal's answer to the question whether it has kitty's graphics.
	queryID = 31337
)

// U=1 keeps a kitty from before placeholders from agreeing.
var kittyQuery = fmt.Sprintf("\x1b_Gi=%d,s=1,v=1,a=q,t=d,f=24,U=1;AAAA\x1b\\", queryID)

// placeholders are ordinary text cells that the terminal fills with the picture, so tmux can move and clip them.
func (v *Viewer) placeholders(picture image.Image, columns, rows int) []string {
	id := firstID + v.drawn%ids
	_ = kitty.EncodeGraphics(&v.outbox, picture, &kitty.Options{ // a strings.Builder cannot fail
		Action: kitty.TransmitAndPut, Transmission: kitty.Direct, Format: kitty.PNG, ID: id, Quiet: 2,
		Columns: columns, Rows: rows, VirtualPlacement: true, Chunk: true, ChunkFormatter: v.wrap,
	})
	lines := make([]string, rows)
	for y := range lines {
		first := string([]rune{kitty.Placeholder, kitty.Diacritic(y), kitty.Diacritic(0)})
		lines[y] = fmt.Sprintf(
			"\x1b[38;5;%dm%s%s\x1b[m",
			id,
			first,
			strings.Repeat(string(kitty.Placeholder), columns-1),
		)
	}
	return lines
}
