"""Making plain meshes fit for an engine: the triangle budget, UVs, baked materials and LODs."""

import math
from collections.abc import Callable
from typing import Any

import bpy

from ..delivery.baking import bake
from ..delivery.portability import has_images, loses_look
from ..delivery.reducing import reduce
from ..delivery.unwrapping import unwrap
from .contents import images_of, materials_of, triangles_of

Progress = Callable[[str], None]

# Up to this many linked copies each get maps of their own, since a material may look different on each.
_FEW_COPIES = 8
_SMALLEST_MAP = 64


def prepare(meshes: list[Any], budget: int, map_size: int, with_looks: bool, progress: Progress) -> list[str]:
    """Return the names of the materials that were baked."""
    crowds = _crowds(meshes)
    unportable = set(filter(loses_look, materials_of(meshes))) if with_looks else set()
    baked = {obj: [m.name for m in materials_of([obj]) if m in unportable] for obj in crowds}
    sources = {}
    if budget and triangles_of(meshes) > budget:
        progress(f"reducing to {budget} triangles")
        sources = {obj: _duplicate(obj) for obj in crowds if baked[obj]}
        _reduce(crowds, budget)
    if with_looks:
        progress("unwrapping")
        # Baking unwraps by itself, and an image texture may repeat on purpose.
        plain = [obj for obj in crowds if not baked[obj] and not any(map(has_images, materials_of([obj])))]
        unwrap(plain, only_if_needed=True)
    areas = {obj: _area(obj) for obj in crowds if baked[obj]}
    largest = max(areas.values(), default=0)
    for number, (obj, area) in enumerate(areas.items(), 1):
        progress(f"baking {obj.name} ({number} of {len(areas)})")
        _bake(obj, _map_size(map_size, area / largest if largest else 1), sources.get(obj))
    bpy.data.batch_remove(list(sources.values()))
    _share(crowds)
    return sorted({name for names in baked.values() for name in names})


def lower_detail(meshes: list[Any], budget: int) -> None:
    """The UVs stay, so every level uses the same maps."""
    crowds = _crowds(meshes)
    _reduce(crowds, budget)
    _share(crowds)


def named_levels(meshes: list[Any], budgets: list[int]) -> list[Any]:
    """Add lesser copies called NAME_LOD1 and so on, beside the originals as NAME_LOD0. Return the copies."""
    copies = []
    for level, budget in enumerate(budgets, 1):
        lesser = [_duplicate(obj) for obj in meshes]
        lower_detail(lesser, budget)
        for copy, obj in zip(lesser, meshes, strict=True):
            copy.name = f"{obj.name[:56]}_LOD{level}"
        copies += lesser
    for obj in meshes:
        obj.name = f"{obj.name[:56]}_LOD0"
    return copies


def _bake(obj: Any, size: int, source: Any) -> None:
    """The source borrows the object's name, from which shaders take the random number that places a wood's grain."""
    name = obj.name
    if source:
        obj.name, source.name = f"{name} reduced", name
    made = bake(obj, size=size, source=source)
    if source:
        for block in (*made, *images_of(made)):
            block.name = block.name.replace(obj.name, name, 1)
        source.name, obj.name = f"{name} full", name


def _duplicate(obj: Any) -> Any:
    copy = obj.copy()
    copy.data = obj.data.copy()
    bpy.context.scene.collection.objects.link(copy)
    return copy


def _crowds(meshes: list[Any]) -> dict[Any, list[Any]]:
    """The objects to work on, each with a mesh of its own, and the others that are to get that mesh afterwards."""
    users: dict[Any, list[Any]] = {}
    for obj in meshes:
        users.setdefault(obj.data, []).append(obj)
    crowds: dict[Any, list[Any]] = {}
    for group in users.values():
        crowds |= {group[0]: group[1:]} if len(group) > _FEW_COPIES else {obj: [] for obj in group}
    for obj in crowds:
        if obj.data.users > 1:
            obj.data = obj.data.copy()
    return crowds


def _share(crowds: dict[Any, list[Any]]) -> None:
    for obj, others in crowds.items():
        for other in others:
            other.data = obj.data


def _reduce(crowds: dict[Any, list[Any]], budget: int) -> None:
    share = budget / sum(triangles_of([obj]) * (1 + len(others)) for obj, others in crowds.items())
    for obj, others in crowds.items():
        if others:
            reduce([obj], max(4, int(triangles_of([obj]) * share)))
            budget -= triangles_of([obj]) * (1 + len(others))
    if singles := [obj for obj, others in crowds.items() if not others]:
        reduce(singles, max(4, budget))


def _area(obj: Any) -> float:
    scale = abs(obj.matrix_world.determinant()) ** (2 / 3)
    return float(scale * sum(face.area for face in obj.data.polygons))


def _map_size(largest: int, share_of_area: float) -> int:
    """A smaller part gets a smaller map, with at least as many pixels to the metre."""
    halvings = int(-math.log2(max(share_of_area, 1e-9)) / 2)
    return max(min(_SMALLEST_MAP, largest), largest >> halvings)
