"""How the subjects sit in the camera's frame."""

from collections.abc import Iterator
from typing import Any

import bpy

from ..base.cameras import corners, in_frame
from ..base.measure import boxes, subjects
from .report import Finding, Report, finding

SMALL_IN_FRAME = 0.15


def check() -> Report:
    return Report(findings=list(_framing()), checked={"objects": len(subjects([]))})


def _framing() -> Iterator[Finding]:
    scene: Any = bpy.context.scene
    if not scene.camera or scene.camera.type != "CAMERA":  # any object can stand in for one
        yield finding("no camera", scene.name)
        return
    seen, place, reach = [], in_frame(), scene.camera.data.clip_end
    for obj, box in boxes(subjects([])).items():
        points = list(map(place, corners(box)))
        ahead = [p for p in points if 0 < p[2] < reach]
        if not ahead or any(max(p[i] for p in ahead) < 0 or min(p[i] for p in ahead) > 1 for i in (0, 1)):
            yield finding("outside", obj.name)
            continue
        seen += [(p, obj.name) for p in ahead]
        # A box's corners stick out beyond a round object.
        if len(ahead) < len(points) or any(not -0.1 <= p[i] <= 1.1 for p in ahead for i in (0, 1)):
            yield finding("cropped", obj.name)
    if seen and all(max(p[i] for p, _ in seen) - min(p[i] for p, _ in seen) < SMALL_IN_FRAME for i in (0, 1)):
        yield from (finding("small", name) for name in dict.fromkeys(name for _, name in seen))
