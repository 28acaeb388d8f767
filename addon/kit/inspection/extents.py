"""World bounds that are quick enough for every prompt. No instances are walked, as a scene may have millions."""

from typing import Any, NamedTuple

import bpy
from mathutils import Matrix, Vector

from ..base.measure import SOLID_TYPES, Box, boxes, enclose

# How many vertices one survey may read to get tight bounds, and what a curve or a text counts as.
_VERTEX_ALLOWANCE = 30_000
_CURVE_COST = 1500
_MOST_INSTANCED_OBJECTS = 50
_INSTANCING_NODES = ("Instance", "ObjectInfo", "CollectionInfo", "StringToCurves")


class Extent(NamedTuple):
    box: Box
    # A loose box is the one around a rotated box, so the object may not reach its sides.
    is_loose: bool = False


class Measurer:
    """Gives tight bounds until its allowance of vertices is spent, so ask first for what matters most."""

    def __init__(self, exact: dict[Any, Box]) -> None:
        """Bounds that are already known, instances included, are used as they are."""
        self._exact = exact
        self._depsgraph = bpy.context.evaluated_depsgraph_get()
        self._allowance = _VERTEX_ALLOWANCE
        self._instancing: dict[Any, bool] = {}

    def extent(self, obj: Any) -> Extent | None:
        """None for an object without a size, such as a light."""
        if obj in self._exact:
            return Extent(self._exact[obj])
        evaluated = obj.evaluated_get(self._depsgraph)
        matrix = evaluated.matrix_world
        corners = _corners(evaluated, matrix, depth=2)
        if not corners:
            return None
        is_tilted = any(sum(abs(value) > 1e-6 for value in row[:3]) > 1 for row in matrix)
        # The box that Blender keeps for a curve includes its handles and radii.
        is_loose = is_tilted or obj.type in ("CURVE", "SURFACE")
        walks_instances = obj.instance_type != "NONE" or any(modifier.type == "NODES" for modifier in obj.modifiers)
        if is_loose and obj.type in SOLID_TYPES and not walks_instances:
            cost = max(len(evaluated.data.vertices), len(obj.data.vertices)) if obj.type == "MESH" else _CURVE_COST
            if cost <= self._allowance:
                self._allowance -= cost
                return Extent(boxes([obj])[obj])
        return Extent(enclose(corners), is_loose)

    def makes_instances(self, obj: Any) -> bool:
        """Whether the object may show instances that its extent leaves out."""
        if obj in self._exact:
            return False
        scatters = any(system.settings.render_type in ("OBJECT", "COLLECTION") for system in obj.particle_systems)
        groups = [getattr(modifier, "node_group", None) for modifier in obj.modifiers]
        return obj.instance_type in ("VERTS", "FACES") or scatters or any(map(self._instances, groups))

    def _instances(self, group: Any) -> bool:
        if group is None:
            return False
        if group not in self._instancing:
            self._instancing[group] = any(
                any(word in node.bl_idname for word in _INSTANCING_NODES)
                or self._instances(getattr(node, "node_tree", None))
                for node in group.nodes
            )
        return self._instancing[group]


def _corners(obj: Any, matrix: Any, depth: int) -> list[Any] | None:
    """None if the object instances a collection that is too large or too deeply nested to measure here."""
    group = obj.instance_collection if obj.instance_type == "COLLECTION" else None
    if group is None:
        box = obj.bound_box
        return [matrix @ Vector(corner) for corner in box] if box[0][:] != box[6][:] else []
    members = group.all_objects
    if depth == 0 or len(members) > _MOST_INSTANCED_OBJECTS:
        return None
    placed = matrix @ Matrix.Translation(-group.instance_offset)
    corners = []
    for member in members:
        found = _corners(member, placed @ member.matrix_world, depth - 1)
        if found is None:
            return None
        corners += found
    return corners
