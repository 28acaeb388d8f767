"""Joints by name: moving them where the caller says, and listing them. A joint is named after the bone it starts."""

import math
import re
from typing import Any

from mathutils import Vector

from ..base.measure import brief, enclose
from .skeletons import Bone

_COMMON_NAMES = {"hip": "thigh", "knee": "shin", "ankle": "foot", "elbow": "forearm", "wrist": "hand"}


def moved(bones: list[Bone], joints: Any) -> list[Bone]:
    """The bones with these joints moved. Bones that meet at a joint stay together."""
    if not isinstance(joints, dict):
        raise ValueError('joints must map names to places, such as {"shin.L": [0.1, 0, 0.5]}')
    places = {_plain(bone.name): bone.head for bone in bones} | {_plain(f"{b.name}.end"): b.tail for b in bones}
    moves = {}
    for name, place in joints.items():
        if _plain(name) not in places:
            names = ", ".join(bone.name for bone in bones)
            raise ValueError(f"there is no joint {name!r}: use {names}, or NAME.end for a bone's far end")
        moves[places[_plain(name)][:]] = a_point(place, f"the joint {name}")
    bones = [b._replace(head=moves.get(b.head[:], b.head), tail=moves.get(b.tail[:], b.tail)) for b in bones]
    for bone in bones:
        if (bone.tail - bone.head).length < 1e-6:
            raise ValueError(f"{bone.name} would have no length: put its two ends at different places")
    return bones


def a_point(given: Any, what: str) -> Any:
    try:
        point = Vector(given)
    except (TypeError, ValueError):
        point = Vector((0, 0))
    if len(point) != 3 or not all(map(math.isfinite, point[:])):
        raise ValueError(f"{what} must be three numbers in world space, not {given!r}")
    return point


def _plain(name: str) -> tuple[str, ...]:
    """The same for shin.L, Knee_l and "left knee"."""
    words = re.findall(r"[a-z0-9]+", str(name).lower())
    return tuple(sorted({"left": "l", "right": "r", **_COMMON_NAMES}.get(word, word) for word in words))


def listed(bones: list[Bone]) -> str:
    """Each bone's head, to about a hundredth of the body's size."""
    low, high = enclose(bone.head for bone in bones)
    digits = max(0, 2 - round(math.log10(max(high - low) or 1)))
    return ", ".join(f"{bone.name} {brief(bone.head, digits).replace(' ', '')}" for bone in bones)
