"""How the subjects sit in the camera's frame."""

from typing import Any

import bpy

from ..base.cameras import corners, in_frame
from ..base.measure import subjects
from .contacts import Part, parts_of
from .report import Report, finding

SMALL_IN_FRAME = 0.15
_MAX_PROBES = 2000

# Across and up the frame, from 0 to 1, and the depth.
Place = tuple[float, float, float]


def check() -> Report:
    scene: Any = bpy.context.scene
    camera = scene.camera
    if not camera or camera.type != "CAMERA":  # any object can stand in for one
        return Report(findings=[finding("no camera", scene.name)], checked={"cameras": 1})
    if camera.data.type == "PANO":
        return Report(findings=[], checked={"panoramas": 1})
    place, lens, eye = in_frame(), camera.data, camera.matrix_world.translation
    parts = parts_of(subjects([]))
    findings, spans = [], []
    seen: list[Part] = []
    has_scenery = False
    for part in parts:
        places = list(map(place, corners((part.low, part.high))))
        if _is_outside(places, lens):
            findings.append(finding("outside", part.obj.name))
            continue
        if not all(map(_is_inside, places)):
            # A room or a landscape is meant to run out of the frame.
            if part.box_holds(eye) or _is_ground(part):
                has_scenery = True
                continue
            places = list(map(place, _outline(part)))
            if not all(map(_is_inside, places)):
                findings.append(finding("outside" if _is_outside(places, lens) else "cropped", part.obj.name))
        seen.append(part)
        spans += places
    if seen and not (has_scenery and len(seen) > 1) and all(depth > 0 for _, _, depth in spans):
        span = max(max(p[axis] for p in spans) - min(p[axis] for p in spans) for axis in (0, 1))
        findings += [finding("small", part.obj.name) for part in seen if span < SMALL_IN_FRAME]
    return Report(findings=findings, checked={"objects": len(parts), "cameras": 1})


def _is_inside(place: Place) -> bool:
    x, y, depth = place
    return depth > 0 and -0.01 <= x <= 1.01 and -0.01 <= y <= 1.01


def _is_outside(places: list[Place], lens: Any) -> bool:
    """Whether all lie beyond the same side of what the camera sees."""
    depths = [depth for _, _, depth in places]
    if max(depths) < lens.clip_start or min(depths) > lens.clip_end:
        return True
    # Behind a perspective camera, left and right change places.
    signs = [-1 if depth < 0 else 1 for depth in depths] if lens.type == "PERSP" else [1] * len(depths)
    for axis in (0, 1):
        offsets = [((p[axis] - 0.5) * sign, 0.5 * sign) for p, sign in zip(places, signs, strict=True)]
        if all(offset > edge for offset, edge in offsets) or all(offset < -edge for offset, edge in offsets):
            return True
    return False


def _is_ground(part: Part) -> bool:
    return bool(part.size.z < min(part.size.xy) / 2 and part.topology and part.topology.is_sheet)


def _outline(part: Part) -> list[Any]:
    """Real vertices where they are known, since a box's corners stick out beyond a round object."""
    if part.has_instances or not part.topology:
        return corners((part.low.lerp(part.high, 0.1), part.low.lerp(part.high, 0.9)))
    points = part.topology.points
    return [part.matrix @ point for point in points[:: 1 + len(points) // _MAX_PROBES]]
