"""Giving the asset its origin and units, with its transforms applied."""

from typing import Any

import bpy
from mathutils import Matrix, Vector

from ...runtime.common.datablocks import fcurves
from ..base.measure import bounds
from .flattening import Losses
from .formats import actions_of

_PLACING = ("location", "rotation", "scale", "delta_", "constraints")


def with_carriers(objects: list[Any], lost: Losses) -> list[Any]:
    """Add the rigs and the empties that these hang from, and free them from any other parent."""
    members = dict.fromkeys(objects)
    waiting = list(objects)
    while waiting:
        obj = waiting.pop()
        rigs = [modifier.object for modifier in obj.modifiers if modifier.type == "ARMATURE" and modifier.object]
        parent = obj.parent
        if parent and parent not in members and parent.type not in ("EMPTY", "ARMATURE"):
            if any(map(_moves, _lineage(parent))):
                lost["parent_motion"].append(obj.name)
            _unparent(obj)
        for carrier in (*rigs, obj.parent):
            if carrier and carrier not in members:
                members[carrier] = None
                waiting.append(carrier)
    return list(members)


def hold_still(objects: list[Any]) -> None:
    """For a file without motion: each object stays where this frame has it."""
    worlds = [obj.matrix_world.copy() for obj in objects]
    for obj, world in zip(objects, worlds, strict=True):
        obj.animation_data_clear()
        obj.parent = None
        _apply([obj], {obj: world}, at_origin=False)
    bpy.context.view_layer.update()


def is_turned_or_scaled(obj: Any) -> bool:
    """Its own transform, unless a bone or its keys set that."""
    axes = zip(obj.matrix_basis.to_3x3(), Matrix.Identity(3), strict=True)
    return not obj.parent and not _moves(obj) and any((own - plain).length > 1e-4 for own, plain in axes)


def _foot_of(objects: list[Any]) -> Any:
    """The middle of the underside, or a lone root's origin if that already lies there, as a door's hinge does."""
    low, high = bounds(*(obj for obj in objects if obj.type == "MESH"))
    roots, margin = [obj for obj in objects if not obj.parent], (high - low).length * 1e-3
    if len(roots) == 1:
        at = roots[0].matrix_world.translation
        if abs(at.z - low.z) <= margin and all(low[axis] - margin <= at[axis] <= high[axis] + margin for axis in (0, 1)):
            return at.copy()
    return Vector(((low.x + high.x) / 2, (low.y + high.y) / 2, low.z))


def arrange(objects: list[Any], scale: float) -> tuple[Any, list[Any]]:
    """Return the change of place and size, and the objects to write. Keyed motion keeps its place in the world."""
    families: dict[Any, list[Any]] = {}
    for obj in objects:
        families.setdefault(_lineage(obj)[-1], []).append(obj)
    travels = any(_moves(root) for root in families)
    change = Matrix.Scale(scale, 4) @ Matrix.Translation(Vector() if travels else -_foot_of(objects))
    worlds = {obj: change @ obj.matrix_world for obj in objects}
    outsiders = [obj for obj in bpy.context.scene.objects if not obj.parent and obj not in families]
    _carry(outsiders, change)  # a rig may aim at them
    carried = []
    for root, family in families.items():
        if not any(_moves(obj) or _is_rigged(obj) for obj in family):
            _apply(family, worlds, at_origin=len(families) == 1)
        elif abs(scale - 1) > 1e-6:
            carried.append(root)
        elif not travels:
            root.matrix_world = worlds[root]
    carriers = [_carry(carried, change)] if carried else []
    bpy.context.view_layer.update()
    return change, objects + carriers


def _transform_mesh(obj: Any, matrix: Any) -> None:
    if obj.data.users > 1:
        obj.data = obj.data.copy()
    obj.data.transform(matrix, shape_keys=True)
    if matrix.is_negative:
        obj.data.flip_normals()
    obj.data.update()


def _apply(family: list[Any], worlds: dict[Any, Any], at_origin: bool) -> None:
    """Parts keep their pivots, so that a wheel can still be turned."""
    pivots = {obj: Vector() if at_origin and not obj.parent else worlds[obj].translation for obj in family}
    for obj in family:
        if obj.type == "MESH":
            _transform_mesh(obj, Matrix.Translation(-pivots[obj]) @ worlds[obj])
        obj.constraints.clear()
        obj.parent_type = "OBJECT"
        obj.delta_location, obj.delta_rotation_euler, obj.delta_scale = (0, 0, 0), (0, 0, 0), (1, 1, 1)
        obj.delta_rotation_quaternion = (1, 0, 0, 0)
        obj.matrix_parent_inverse = Matrix()
        obj.matrix_basis = Matrix.Translation(pivots[obj] - pivots.get(obj.parent, Vector()))


def _carry(roots: list[Any], change: Any) -> Any:
    carrier = bpy.data.objects.new("Root", None)
    bpy.context.scene.collection.objects.link(carrier)
    carrier.matrix_world = change
    for root in roots:
        if not root.library:
            root.parent = carrier
    return carrier


def _unparent(obj: Any) -> None:
    world = obj.matrix_world.copy()
    obj.parent = None
    obj.matrix_world = world


def _lineage(obj: Any) -> list[Any]:
    line = [obj]
    while line[-1].parent:
        line.append(line[-1].parent)
    return line


def _is_rigged(obj: Any) -> bool:
    return bool(obj.type == "ARMATURE" or any(modifier.type == "ARMATURE" for modifier in obj.modifiers))


def _moves(obj: Any) -> bool:
    """Whether the object itself may move, as opposed to its bones."""
    drivers = obj.animation_data.drivers if obj.animation_data else ()
    curves = [*drivers, *(fcurves(obj) if actions_of(obj) else ())]
    in_strips = obj.type != "ARMATURE" and obj.animation_data and obj.animation_data.nla_tracks
    targets = [getattr(constraint, "target", None) for constraint in obj.constraints]
    follows = any(actions_of(one) for target in targets if target for one in (*_lineage(target), target.data))
    return bool(in_strips or follows) or any(curve.data_path.startswith(_PLACING) for curve in curves)
