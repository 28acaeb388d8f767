"""Drawing text over several lines, since a label in Blender has only one."""

import functools
from typing import Any

import blf
import bpy

from .line_breaks import wrap

# What a box, its margins and the tabs take of the sidebar's width, and what an icon takes, at a scale of 1.
_MARGIN_PIXELS = 80
_ICON_PIXELS = 22
_FONT = 0
_LINE_HEIGHT = 0.8


def text_column(layout: Any) -> Any:
    column = layout.column(align=True)
    column.scale_y = _LINE_HEIGHT
    return column


def draw_wrapped(layout: Any, context: Any, text: str, icon: str = "NONE") -> None:
    """Draw text as wide as the region allows. Further lines are indented like the one with the icon."""
    for line in lines_of(context, text, taken=0 if icon == "NONE" else _ICON_PIXELS):
        layout.label(text=line, icon=icon, translate=False)
        icon = "NONE" if icon == "NONE" else "BLANK1"


def lines_of(context: Any, text: str, taken: float) -> list[str]:
    """Taken is how many pixels of each line something else needs, at a scale of 1."""
    scale = context.preferences.system.ui_scale
    pixels = context.region.width - scale * (_MARGIN_PIXELS + taken)
    return _wrap_in_font(text, pixels, context.preferences.ui_styles[0].widget.points * scale)


@functools.lru_cache(maxsize=256)
def _wrap_in_font(text: str, pixels: float, size: float) -> list[str]:
    if bpy.app.version < (3, 5):
        blf.size(_FONT, size, 72)  # type: ignore[call-arg]
    else:
        blf.size(_FONT, size)
    return wrap(text, lambda line: blf.dimensions(_FONT, line)[0] <= pixels)
