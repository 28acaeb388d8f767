"""Where to break a text into lines."""

import re
from collections.abc import Callable

# The indent of a line, with the mark of a list item or of a receipt's line.
_LEAD = re.compile(r" {0,12}(?:(?:[•+~!?−-]|\d{1,3}\.) )?")
# In Blender's font, a mark is about as wide as this.
_MARK_AS_SPACES = "  "


def wrap(text: str, fits: Callable[[str], bool]) -> list[str]:
    """The further lines of a list item start under its text."""
    lines: list[str] = []
    for paragraph in text.splitlines():
        lead = match[0] if (match := _LEAD.match(paragraph)) else ""
        indent = re.sub(r"\S", _MARK_AS_SPACES, lead)
        line, is_empty = lead, True
        for word in re.findall(r"\s*\S+", paragraph[len(lead) :]):
            for piece in _pieces(word, indent, fits):
                if is_empty or fits(line + piece):
                    line += piece
                else:
                    lines.append(line)
                    line = indent + piece.lstrip()
                is_empty = False
        lines.append(line)
    return lines


def _pieces(word: str, indent: str, fits: Callable[[str], bool]) -> list[str]:
    """A long path breaks after a slash. What is still too long, like a script without spaces, breaks anywhere."""
    if fits(indent + word.lstrip()):
        return [word]
    pieces: list[str] = []
    for part in re.findall(r"\s*[/\\]*[^/\\]+[/\\]*", word) or [word]:
        pieces += [part] if fits(indent + part.lstrip()) else re.findall(r"\s*\S", part)
    return pieces
