"""Dropping from the scene's copy the objects that cannot shape the export, so that its cost follows what is exported.

This runs before Blender first evaluates the copy. In doubt an object stays, which only costs time.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import bpy

from ..worker.driver_functions import drivers_of, runs_python

# These act on objects that do not point to them: metaballs melt together, nodes ask for the active camera, and
# exporters count the rigs.
_REACHING_TYPES = {"META", "CAMERA", "ARMATURE"}
_REACHING_MODIFIERS = {"COLLISION", "DYNAMIC_PAINT", "FLUID", "PARTICLE_SYSTEM"}


def remove(wanted: Iterable[Any]) -> None:
    """Keep the wanted objects, those that act at a distance, and all that either kind depends on."""
    if _scene_may_read_any_object():
        return
    objects = list(bpy.data.objects)
    needed = _with_dependencies([*wanted, *filter(_acts_at_a_distance, objects)])
    if not any(map(_may_read_any_object, needed)):
        bpy.data.batch_remove([obj for obj in objects if obj not in needed])


def _scene_may_read_any_object() -> bool:
    """A handler finds its objects by name, and the scene's drivers may set gravity or time from any object."""
    handlers = bpy.app.handlers
    on_frames = handlers.frame_change_pre or handlers.frame_change_post
    return bool(on_frames or any(text.use_module for text in bpy.data.texts) or any(map(drivers_of, bpy.data.scenes)))


def _acts_at_a_distance(obj: Any) -> bool:
    return bool(
        obj.type in _REACHING_TYPES
        or obj.rigid_body
        or obj.rigid_body_constraint
        or (obj.field and obj.field.type != "NONE")
        or (obj.parent and obj.parent.instance_type in ("VERTS", "FACES"))
        or any(modifier.type in _REACHING_MODIFIERS for modifier in obj.modifiers)
    )


def _with_dependencies(roots: list[Any]) -> set[Any]:
    """A driver that reads a scene thus keeps all objects of that scene."""
    data: Any = bpy.data
    uses = defaultdict(list)
    for block, users in data.user_map().items():
        for user in users:
            uses[user].append(block)
    found, waiting = set(roots), list(roots)
    while waiting:
        new = set(uses[waiting.pop()]) - found
        found |= new
        waiting += new
    return found


def _may_read_any_object(block: Any) -> bool:
    """Whether it can reach an object by name, which leaves no pointer to follow."""
    if isinstance(block, bpy.types.TextCurve) and block.family:
        return True
    return any(
        runs_python(curve) or any(variable.type == "CONTEXT_PROP" for variable in curve.driver.variables)
        for curve in drivers_of(block)
    )
