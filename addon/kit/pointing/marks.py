"""The user's marks, as scripts and the summary of the scene get them."""

from typing import Any, NamedTuple

import bpy
from mathutils import Vector

from ...runtime.common import host
from ...runtime.common.link import Message
from ...runtime.common.remedies import fault
from ..base.measure import rounded
from .regions import marked_faces
from .targets import target

# The summary names no faces if the objects under a mark have more than this many.
_QUICK_FACES = 60_000
_MOST_INDICES = 12


class Mark(NamedTuple):
    """In world space. A mark in empty space has no object and no normal."""

    kind: str
    object: Any
    point: Any
    normal: Any
    radius: float
    path: list[Any]
    objects: list[Any]


def marks() -> list[Mark]:
    """The user's latest annotation strokes in the order of drawing, and then the 3D cursor if they placed it."""
    return [_for_script(target(mark)) for mark in _latest()]


def faces_under_marks(obj: Any) -> set[int]:
    latest = _latest()
    if found := marked_faces(obj, latest):
        return found
    names = dict.fromkeys(name for mark in latest for name in target(mark)["objects"])
    raise ValueError(f"no face of {obj.name} is marked: the marks lie on {', '.join(names) or 'no object'}")


def _latest() -> list[Message]:
    pointing = host.pointing()
    if pointing and (latest := _meant(pointing.for_scripts())):
        return latest
    raise fault(
        "nothing is marked",
        for_model="ask the user to draw on the place with D held, or give coordinates",
        for_person="hold D and draw on the place in the viewport",
    )


def _meant(found: list[Message]) -> list[Message]:
    """A cursor that was left in empty space at some earlier time points at nothing."""
    return [mark for mark in found if mark["kind"] != "cursor" or mark["watched"] or target(mark)["objects"]]


def _for_script(found: Message) -> Mark:
    objects = [obj for name in found["objects"] if (obj := bpy.data.objects.get(name))]
    normal = found["normal"] and Vector(found["normal"])
    path = list(map(Vector, found["path"]))
    first = objects[0] if objects else None
    return Mark(found["kind"], first, Vector(found["point"]), normal, found["radius"], path, objects)


def survey() -> list[Message]:
    """The marks that no turn has dealt with yet."""
    pointing = host.pointing()
    shown = pointing.show() if pointing else []
    for mark in shown:
        mark.pop("target", None)  # the scene may have changed since
    return list(map(_facts, _meant(shown)))


def spend() -> None:
    """The model has answered a prompt that came with the marks."""
    if pointing := host.pointing():
        pointing.spend()


def _facts(mark: Message) -> Message:
    found = target(mark)
    objects = _for_script(found).objects
    is_quick = sum(len(obj.data.polygons) for obj in objects if obj.type == "MESH") <= _QUICK_FACES
    faces = sorted(marked_faces(objects[0], [mark])) if objects and objects[0].type == "MESH" and is_quick else []
    return {
        "kind": found["kind"],
        "objects": found["objects"],
        "enclosed": len(found["enclosed"]),
        "faces": {"count": len(faces), "first": list(map(str, faces[:_MOST_INDICES]))},
        "point": rounded(found["point"]),
        "normal": found["normal"] and rounded(found["normal"], 2),
        "radius": round(found["radius"], 3),
        "ends": [rounded(found["path"][0]), rounded(found["path"][-1])],
        "watched": mark["watched"],
    }
