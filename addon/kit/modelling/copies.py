"""Copies of objects with their children."""

import itertools
from collections.abc import Callable
from typing import Any

import bpy
from mathutils import Matrix

from ..looks import materials
from ..placement import space
from ..placement.carrying import carry, copy_path
from ..placement.keyed import show_keyed, unshare_action
from ..placement.space import family, objects, triple, turn, world
from ..placement.surfaces import solids

_MAX_OBJECTS = 20_000
_POINTERS = ("object", "target", "mirror_object", "offset_object")


def check_count(count: Any, members: list[Any]) -> None:
    if count != int(count) or not 1 <= count * len(members) <= _MAX_OBJECTS:
        raise ValueError(f"cannot make {count} copies: give a whole number, for 1 to {_MAX_OBJECTS} objects in all")


def _duplicate(members: list[Any], share_data: bool = True) -> list[Any]:
    """Copy a family. Parents, modifiers and constraints that point into it point into the copy."""
    copies = {obj: obj.copy() for obj in members}
    for obj, made in copies.items():
        if made.data and not share_data:
            made.data = made.data.copy()
        if not share_data:
            unshare_action(made)
        if obj.parent in copies:
            made.parent, made.parent_type = copies[obj.parent], obj.parent_type
            made.matrix_parent_inverse = obj.matrix_parent_inverse
        for part, name in itertools.product((*made.modifiers, *made.constraints), _POINTERS):
            if getattr(part, name, None) in copies:
                setattr(part, name, copies[getattr(part, name)])
    return list(copies.values())


def copier(obj: Any) -> Callable[..., Any]:
    """A function that makes one more copy, transformed in world space. The scene is searched only once."""
    members, before = family(obj), world(obj)
    homes = [member.users_collection or [bpy.context.collection] for member in members]

    def make(change: Any, share_data: bool = True, parent: Any = None) -> Any:
        made = _duplicate(members, share_data)
        for member, collections in zip(made, homes, strict=True):
            for collection in collections:
                collection.objects.link(member)
        if parent:
            space.reparent(made[0], parent)
        copy_path(made[0])
        carry(made[0], before, change)
        return made[0]

    return make


def copy(
    obj: Any, name: str = "", at: Any = None, rot: Any = None, scale: Any = 1, material: Any = None, parent: Any = None
) -> Any:
    """An independent copy with its origin at `at`, turned further by `rot`."""
    if not isinstance(name, str):
        name, at = "", name
    (obj,) = objects(obj)
    show_keyed(obj)
    here, rotation, _ = world(obj).decompose()
    axes = rotation.to_matrix().to_4x4()
    stretch = axes @ Matrix.Diagonal((*triple(scale, "scale"), 1)) @ axes.transposed()
    there = here if at is None else triple(at, "at")
    change = Matrix.Translation(there) @ turn(rot) @ stretch @ Matrix.Translation(-here)
    made = copier(obj)(change, share_data=False, parent=objects(parent)[0] if parent else None)
    if name:
        made.name = name
    for member in solids(family(made)) if material else ():
        member.data.materials.clear()
        member.data.materials.append(materials.wanted(material))
    return made
