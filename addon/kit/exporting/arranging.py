"""Giving the asset its origin and units, with its transforms applied."""

from typing import Any

import bpy
from mathutils import Matrix, Vector

from ...runtime.common.datablocks import fcurves
from ..base.measure import bounds
from ..base.shading import transform_mesh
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
    return not obj.parent and not _moves(obj) and not _is_scale(obj.matrix_basis.to_3x3(), 1)


def _is_scale(matrix: Any, factor: float) -> bool:
    """Whether it does nothing but scale by this factor."""
    return all((matrix[row] / factor - Matrix.Identity(3)[row]).length < 1e-4 for row in range(3))


def _foot_of(objects: list[Any]) -> Any:
    """The middle of the underside, or a lone root's origin if that already lies there, as a door's hinge does."""
    low, high = bounds(*(obj for obj in objects if obj.type == "MESH"))
    roots, margin = [obj for obj in objects if not obj.parent], (high - low).length * 1e-3
    if len(roots) == 1:
        at = roots[0].matrix_world.translation
        if abs(at.z - low.z) <= margin and all(
            low[axis] - margin <= at[axis] <= high[axis] + margin for axis in (0, 1)
        ):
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
    _carry(outsiders, change, "Outside")  # a rig may aim at them
    has_one_rig = sum(obj.type == "ARMATURE" for obj in objects) == 1
    carried = []
    for root, family in families.items():
        rigs = [obj for obj in family if obj.type == "ARMATURE"]
        # Rigs may share actions, whose keys can be scaled for only one of them.
        if not any(map(_moves, family)) and all(has_one_rig and _keeps_angles(worlds[rig]) for rig in rigs):
            _apply(family, worlds, at_origin=len(families) == 1)
        elif abs(scale - 1) > 1e-6:
            carried.append(root)
        elif not travels:
            root.matrix_world = worlds[root]
    carriers = [_carry(carried, change, "Root")] if carried else []
    bpy.context.view_layer.update()
    return change, objects + carriers


def _transform_mesh(obj: Any, matrix: Any) -> None:
    if obj.data.users > 1:
        obj.data = obj.data.copy()
    transform_mesh(obj.data, matrix)
    obj.data.update()


def _transform_rig(rig: Any, matrix: Any) -> None:
    """Bones move in their rig's units, so their keys grow with it."""
    rig.data = rig.data.copy() if rig.data.users > 1 else rig.data
    rig.data.transform(matrix)
    factor = matrix.median_scale
    paths = {bone.path_from_id("location") for bone in rig.pose.bones}
    for bone in rig.pose.bones:
        bone.location *= factor
    for curve in (curve for action in bpy.data.actions for curve in _curves_of(action) if curve.data_path in paths):
        for key in curve.keyframe_points:
            for point in (key.co, key.handle_left, key.handle_right):
                point.y *= factor


def _curves_of(action: Any) -> list[Any]:
    if bpy.app.version < (4, 4):
        return list(action.fcurves)
    bags = [bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags]
    return [curve for bag in bags for curve in bag.fcurves]


def _keeps_angles(matrix: Any) -> bool:
    turn = matrix.to_3x3()
    return bool(turn.determinant() > 0 and _is_scale(turn @ turn.transposed(), turn.median_scale**2))


def _apply(family: list[Any], worlds: dict[Any, Any], at_origin: bool) -> None:
    """Parts keep their pivots, so that a wheel can still be turned. A skin shares its rig's."""
    pivots = {obj: Vector() if at_origin and not obj.parent else worlds[obj].translation for obj in family}
    pivots |= {obj: pivots[obj.parent] for obj in family if obj.parent and _is_skin(obj)}
    for obj in family:
        own = Matrix.Translation(-pivots[obj]) @ worlds[obj]
        if obj.type == "MESH":
            _transform_mesh(obj, own)
        elif obj.type == "ARMATURE":
            _transform_rig(obj, own)
            for target in (child for child in obj.children if child not in pivots and child.parent_type == "OBJECT"):
                target.matrix_parent_inverse = own @ target.matrix_parent_inverse
        obj.constraints.clear()
        obj.delta_location, obj.delta_rotation_euler, obj.delta_scale = (0, 0, 0), (0, 0, 0), (1, 1, 1)
        obj.delta_rotation_quaternion = (1, 0, 0, 0)
        obj.matrix_parent_inverse = Matrix()
        obj.matrix_basis = Matrix.Translation(pivots[obj] - pivots.get(obj.parent, Vector()))
        if obj.parent_type not in ("BONE", "ARMATURE"):
            obj.parent_type = "OBJECT"
    if on_bones := [obj for obj in family if obj.parent and obj.parent_type == "BONE"]:
        bpy.context.view_layer.update()
        for obj in on_bones:
            obj.matrix_world = Matrix.Translation(pivots[obj])


def _carry(roots: list[Any], change: Any, name: str) -> Any:
    carrier = bpy.data.objects.new(name, None)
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


def _is_skin(obj: Any) -> bool:
    return any(modifier.type == "ARMATURE" for modifier in obj.modifiers)


def _moves(obj: Any) -> bool:
    """Whether the object itself may move, as opposed to its bones."""
    drivers = obj.animation_data.drivers if obj.animation_data else ()
    curves = [*drivers, *(fcurves(obj) if actions_of(obj) else ())]
    in_strips = obj.type != "ARMATURE" and obj.animation_data and obj.animation_data.nla_tracks
    targets = [getattr(constraint, "target", None) for constraint in obj.constraints]
    follows = any(actions_of(one) for target in targets if target for one in (*_lineage(target), target.data))
    return bool(in_strips or follows) or any(curve.data_path.startswith(_PLACING) for curve in curves)
