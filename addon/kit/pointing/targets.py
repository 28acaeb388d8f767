"""The objects and the spot that a mark lies on."""

from collections import Counter
from typing import Any, NamedTuple

import bpy
from mathutils import Vector

from ...runtime.common.link import Message
from .outlines import Outline
from .rays import Caster, caster_for, into_scene

_PATH_POINTS = 24
_MOST_SKIPPED_SURFACES = 16
_CURSOR_REACH = 0.005


class Hit(NamedTuple):
    name: str
    point: Any
    normal: Any


def target(mark: Message) -> Message:
    """It is kept with the mark, so that what a script then builds there does not become the target."""
    if "target" not in mark:
        mark["target"] = _of_stroke(mark) if mark.get("view") else _of_point(mark)
    found: Message = mark["target"]
    return found


def _of_point(mark: Message) -> Message:
    point = Vector(mark["points"][len(mark["points"]) // 2])
    headings = [Vector(axis) * sign for axis in ((0, 0, 1), (0, 1, 0), (1, 0, 0)) for sign in (-1, 1)]
    hits = (_cast(into_scene, point - heading * _CURSOR_REACH, heading, 2 * _CURSOR_REACH) for heading in headings)
    hit = next(filter(None, hits), None)
    return {
        "kind": "cursor" if mark["kind"] == "cursor" else "line",
        "objects": [hit.name] if hit else [],
        "enclosed": [],
        "point": point[:],
        "normal": hit and hit.normal[:],
        "path": [point[:]],
        "radius": 0.0,
    }


def _of_stroke(mark: Message) -> Message:
    outline = Outline(mark)
    caster = caster_for(outline)
    line = _hits(caster, outline, outline.along())
    covered = _hits(caster, outline, outline.inside()) if outline.is_closed else line
    names = [name for name, _ in Counter(hit.name for _, hit in covered).most_common()]
    # A loop around a cup is about the cup, although it holds more of the table.
    crossed = {hit.name for _, hit in line}
    enclosed = [name for name in names if name not in crossed]
    names = list(dict.fromkeys(enclosed + names))
    on_first = [(spot, hit) for spot, hit in covered if hit.name == names[0]]
    path = [hit.point for _, hit in line] or list(map(Vector, mark["points"]))
    if on_first:
        _, point, normal = _middle(caster, outline, on_first)
        extent = [hit.point for _, hit in on_first + line if hit.name == names[0]]
    else:
        point, normal, extent = sum(path, Vector()) / len(path), None, path
    return {
        "kind": "loop" if outline.is_closed else "line",
        "objects": names,
        "enclosed": enclosed,
        "point": point[:],
        "normal": normal and normal[:],
        "path": [spot[:] for spot in path[: -1 : len(path) // _PATH_POINTS + 1] + path[-1:]],
        "radius": max((spot - point).length for spot in extent),
    }


def _middle(caster: Caster, outline: Outline, hits: list[tuple[Any, Hit]]) -> Hit:
    if not outline.is_closed:
        return hits[len(hits) // 2][1]
    centre = sum((spot for spot, _ in hits), Vector((0, 0))) / len(hits)
    exact = _cast(caster, *outline.ray(centre))
    if exact and exact.name == hits[0][1].name and outline.holds(centre):
        return exact
    return min(hits, key=lambda pair: (pair[0] - centre).length)[1]


def _hits(caster: Caster, outline: Outline, spots: list[Any]) -> list[tuple[Any, Hit]]:
    return [(spot, hit) for spot in spots if (hit := _cast(caster, *outline.ray(spot)))]


def _cast(caster: Caster, origin: Any, heading: Any, distance: float = 1e9) -> Hit | None:
    """The first surface that the user sees, which leaves out cutters that show as wire."""
    view: Any = bpy.context.space_data
    in_view: Any = {"viewport": view} if getattr(view, "local_view", None) else {}
    for _ in range(_MOST_SKIPPED_SURFACES):
        if not (surface := caster(origin, heading, distance)):
            break
        point, normal, obj, matrix = surface
        is_instance = matrix != obj.matrix_world  # its source is often hidden
        if is_instance or (obj.visible_get(**in_view) and obj.display_type not in ("WIRE", "BOUNDS")):
            return Hit(obj.name, point, normal)
        origin = point + heading * 1e-4 * max(1.0, point.length)
    return None
