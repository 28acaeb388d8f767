"""Sorting a scene's objects into rows, so that repeated parts take one row and what matters comes first."""

from collections import defaultdict
from typing import Any

import bpy

_FEWEST_FOLDED = 4
# Namesakes that differ, such as Cube.001 to Cube.012, keep their own rows up to this number.
_MOST_UNLIKE = 12
# Above this many objects, namesakes are folded without being compared. Above as many rows, size decides nothing.
_MOST_COMPARED = 400
_CROWD = 50
_NUMBERING = "0123456789._- "


def fold(objects: list[Any], types: list[str], selected: list[Any]) -> list[list[Any]]:
    """The selection comes first, with the active object on a row of its own."""
    leading = leading_object(selected)
    apart = {*selected, *leading}
    compare = len(objects) <= _MOST_COMPARED
    namesakes = defaultdict(list)
    for obj, name, kind in zip(objects, bpy.context.scene.objects.keys(), types, strict=True):
        namesakes[stem(name), kind, obj in apart].append(obj)
    first, key_rows, rest = [], [], []
    for (_, kind, is_apart), group in namesakes.items():
        if is_apart:
            first += _split([obj for obj in group if obj not in leading], compare)
        elif kind in ("CAMERA", "ARMATURE") or len(group) >= _CROWD:
            key_rows += _split(group, compare)
        else:
            rest += _split(group, compare)
    rows = key_rows + rest
    if len(rows) <= _MOST_COMPARED:
        rows.sort(key=_rank)
    return [[obj] for obj in leading] + first + rows


def leading_object(selected: list[Any]) -> list[Any]:
    """The active object, if it is selected or being edited, as a list of one or none."""
    active = bpy.context.view_layer.objects.active
    return [active] if active and (active in selected or active.mode != "OBJECT") else []


def stem(name: str) -> str:
    return name.rstrip(_NUMBERING)


def likeness(obj: Any) -> tuple[Any, ...]:
    """Equal for parts that one description fits."""
    size = tuple(f"{length:.3g}" for length in obj.dimensions)
    return size, obj.active_material, obj.parent, obj.instance_collection, obj.visible_get(), obj.hide_render


def _split(group: list[Any], compare: bool) -> list[list[Any]]:
    if len(group) < _FEWEST_FOLDED:
        return [[obj] for obj in group]
    if not compare:
        return [group]
    alike = defaultdict(list)
    for obj in group:
        alike[likeness(obj)].append(obj)
    rows = [members for members in alike.values() if len(members) >= _FEWEST_FOLDED]
    others = [obj for members in alike.values() if len(members) < _FEWEST_FOLDED for obj in members]
    return rows + ([others] if len(others) > _MOST_UNLIKE else [[obj] for obj in others])


def _rank(row: list[Any]) -> tuple[Any, ...]:
    """Visible before hidden; then the camera, rigs and crowds; then the rest from large to small."""
    obj = row[0]
    is_key = obj == bpy.context.scene.camera or obj.type == "ARMATURE" or len(row) >= _CROWD
    size = max(obj.dimensions)
    if obj.type == "LIGHT" or obj.instance_collection or (obj.type == "EMPTY" and not obj.parent):
        size = 1.0  # these have no size of their own, and matter about as much as a prop
    return not obj.visible_get(), not is_key, -size
