"""Breaking text into lines, since a label in Blender has only one."""

import functools
import re
from collections.abc import Callable
from typing import Any

import blf
import bpy

# What a box, its margins and the tabs take of the sidebar's width, and what an icon takes, at a scale of 1.
_MARGIN_PIXELS = 80
_ICON_PIXELS = 22
_FONT = 0


def draw_wrapped(layout: Any, context: Any, text: str, icon: str = "NONE") -> None:
    """Draw text as wide as the region allows. Further lines are indented like the one with the icon."""
    scale = context.preferences.system.ui_scale
    pixels = context.region.width - scale * (_MARGIN_PIXELS + (0 if icon == "NONE" else _ICON_PIXELS))
    size = context.preferences.ui_styles[0].widget.points * scale
    for line in _wrap_in_font(text, pixels, size):
        layout.label(text=line, icon=icon, translate=False)
        icon = "NONE" if icon == "NONE" else "BLANK1"


@functools.lru_cache(maxsize=256)
def _wrap_in_font(text: str, pixels: float, size: float) -> list[str]:
    if bpy.app.version < (3, 5):
        blf.size(_FONT, size, 72)  # type: ignore[call-arg]
    else:
        blf.size(_FONT, size)
    return wrap(text, lambda line: blf.dimensions(_FONT, line)[0] <= pixels)


def wrap(text: str, fits: Callable[[str], bool]) -> list[str]:
    lines: list[str] = []
    for paragraph in text.splitlines():
        line = ""
        for word in re.findall(r"\s*\S+", paragraph):
            # A path, or text in a script without spaces, breaks between letters.
            for piece in [word] if fits(word.lstrip()) else word:
                if line and not fits(line + piece):
                    lines.append(line)
                    line = piece.lstrip()
                else:
                    line += piece
        lines.append(line)
    return lines
