"""Copies of objects with their children."""

import itertools
from collections.abc import Callable
from typing import Any

import bpy
from mathutils import Matrix

from ..looks import materials
from ..placement import space
from ..placement.space import family, objects, set_world, triple, turn, world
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
        if obj.parent in copies:
            made.parent, made.parent_type = copies[obj.parent], obj.parent_type
            made.matrix_parent_inverse = obj.matrix_parent_inverse
        for part, name in itertools.product((*made.modifiers, *made.constraints), _POINTERS):
            if getattr(part, name, None) in copies:
                setattr(part, name, copies[getattr(part, name)])
    return list(copies.values())


def copier(obj: Any) -> Callable[..., Any]:
    """A function that makes one more copy at a world matrix. The scene is searched once, and not for each copy."""
    members = family(obj)
    homes = [member.users_collection or [bpy.context.collection] for member in members]

    def make(matrix: Any, share_data: bool = True) -> Any:
        made = _duplicate(members, share_data)
        for member, collections in zip(made, homes, strict=True):
            for collection in collections:
                collection.objects.link(member)
        set_world(made[0], matrix)
        return made[0]

    return make


def copy(
    obj: Any, name: str = "", at: Any = None, rot: Any = None, scale: Any = 1, material: Any = None, parent: Any = None
) -> Any:
    """An independent copy with its origin at `at`, turned further by `rot`."""
    if not isinstance(name, str):
        name, at = "", name
    (obj,) = objects(obj)
    matrix = world(obj) @ Matrix.Diagonal((*triple(scale), 1))
    if rot is not None:
        matrix = space.about(matrix.translation, turn(rot)) @ matrix
    if at is not None:
        matrix.translation = triple(at)
    made = copier(obj)(matrix, share_data=False)
    if name:
        made.name = name
    for member in solids(family(made)) if material else ():
        member.data.materials.clear()
        member.data.materials.append(materials.wanted(material))
    if parent:
        space.reparent(made, objects(parent)[0])
    return made
