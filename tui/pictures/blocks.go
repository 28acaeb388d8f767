package pictures

import (
	"fmt"
	"image"
	"math/bits"
	"strings"
)

// A glyph table is indexed by a mask of the cell's parts. These lie in two columns, and bit 0 is the top left one.
var (
	quadrantGlyphs = []rune(" ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█")
	sextantGlyphs  = glyphTable(64, 0x1FB00, map[int]rune{0: ' ', 0b010101: '▌', 0b101010: '▐', 63: '█'})
	octantGlyphs   = glyphTable(256, 0x1CD00, olderOctants())
)

// glyphTable follows Unicode, which numbers the shapes in order and leaves out those that it already had.
func glyphTable(size int, next rune, older map[int]rune) []rune {
	glyphs := make([]rune, size)
	for mask := range glyphs {
		glyph, exists := older[mask]
		if !exists {
			glyph = next
			next++
		}
		glyphs[mask] = glyph
	}
	return glyphs
}

func olderOctants() map[int]rune {
	older := map[int]rune{
		0x01: 0x1CEA8, 0x02: 0x1CEAB, 0x40: 0x1CEA3, 0x80: 0x1CEA0, // the corners
		0x03: 0x1FB82, 0x3F: 0x1FB85, 0xC0: '▂', 0xFC: '▆', // quarters of the height
		0x14: 0x1FBE6, 0x28: 0x1FBE7, // the middle of each side
	}
	for quadrants, glyph := range quadrantGlyphs {
		top, bottom := quadrants&3, quadrants>>2
		older[top|top<<2|bottom<<4|bottom<<6] = glyph
	}
	return older
}

// blocks draws the picture in characters, each with the two colours that come closest to its parts.
func blocks(picture image.Image, columns, rows int, method Method) []string {
	glyphs := quadrantGlyphs
	switch method {
	case Sextants:
		glyphs = sextantGlyphs
	case Octants:
		glyphs = octantGlyphs
	default:
	}
	parts := make([]colour, bits.Len(uint(len(glyphs)-1)))
	partsDown := len(parts) / 2
	small := scaled(picture, image.Pt(2*columns, partsDown*rows))
	lines := make([]string, rows)
	for y := range lines {
		var line strings.Builder
		for x := range columns {
			for i := range parts {
				pixel := small.RGBAAt(2*x+i%2, partsDown*y+i/2)
				parts[i] = colour{int(pixel.R), int(pixel.G), int(pixel.B)}
			}
			mask, ink, paper := bestSplit(parts)
			fmt.Fprintf(&line, "\x1b[38;2;%d;%d;%d;48;2;%d;%d;%dm%c",
				ink.r, ink.g, ink.b, paper.r, paper.g, paper.b, glyphs[mask])
		}
		lines[y] = line.String() + "\x1b[m"
	}
	return lines
}

// colour is one colour, or a sum of several.
type colour struct{ r, g, b int }

func (c colour) plus(d colour) colour { return colour{c.r + d.r, c.g + d.g, c.b + d.b} }
func (c colour) over(n int) colour    { return colour{c.r / n, c.g / n, c.b / n} }
func (c colour) squared() float64     { return float64(c.r*c.r + c.g*c.g + c.b*c.b) }

// bestSplit tries each way to divide the parts in two, and returns the one with the least squared error.
func bestSplit(parts []colour) (mask int, ink, paper colour) {
	all := 1<<len(parts) - 1
	var sums [256]colour
	for m := 1; m <= all; m++ {
		sums[m] = sums[m&(m-1)].plus(parts[bits.TrailingZeros(uint(m))])
	}
	count := func(m int) int { return bits.OnesCount(uint(m)) }
	// The error is a constant less this.
	fit := func(m int) float64 {
		return sums[m].squared()/float64(count(m)) + sums[all^m].squared()/float64(count(all^m))
	}
	mask = 0b11 // a plain cell gets a level edge
	best := fit(mask)
	for m := 1; m <= all/2; m++ { // the other half only swaps the colours
		if score := fit(m); score > best {
			mask, best = m, score
		}
	}
	return mask, sums[mask].over(count(mask)), sums[all^mask].over(count(all ^ mask))
}
