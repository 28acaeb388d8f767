"""Giving grain to the wooden meshes that any call has made or changed, however they got their material."""

import time
from typing import Any

import bpy

from ...runtime.common.datablocks import with_uids
from ...runtime.common.host import ChangeSummary
from . import grain, groups

_MAX_SECONDS = 1.0  # The meshes that are left keep their longest axis.


def follow_changed_parts(changes: dict[int, ChangeSummary]) -> list[Any]:
    """Return the meshes whose grain was written."""
    concerned = {key: change.kind for key, change in changes.items() if _may_need_grain(change)}
    wooden = set(filter(groups.follows_parts, bpy.data.materials)) if concerned else set()
    if not wooden:
        return []
    blocks = set(with_uids(concerned).values())
    # A new object that shares an old mesh is no reason to change that mesh.
    meshes = {block.data for block in blocks if isinstance(block, bpy.types.Object) and _has_own_mesh(block)} | blocks
    wearers = {
        obj.data: obj
        for obj in bpy.data.objects
        if obj.type == "MESH" and obj.data in meshes and any(slot.material in wooden for slot in obj.material_slots)
    }
    deadline = time.monotonic() + _MAX_SECONDS
    return [mesh for mesh, obj in wearers.items() if time.monotonic() < deadline and grain.follow(obj)]


def _has_own_mesh(obj: Any) -> bool:
    return bool(obj.type == "MESH" and obj.data.users == 1)


def _may_need_grain(change: ChangeSummary) -> bool:
    if change.kind == "Object" and change.verb != "added":
        return any(path.startswith(("material", "data")) for path in change.paths)
    return change.kind in ("Object", "Mesh")
