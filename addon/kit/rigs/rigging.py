"""Giving a character an armature, weights and IK."""

import contextlib
from collections.abc import Iterator
from typing import Any

import bpy
from mathutils import Matrix, Vector

from ...runtime.common.remedies import answer, fault
from ..base.find import an_object, listing, some_objects
from ..base.measure import brief
from .ik import add_targets, constrain, remove_targets
from .joints import a_point, listed, moved
from .orientation import orient
from .skeletons import KINDS, Bone
from .surface import Surface
from .weights import bind, clear_automatic, select

# The property of an armature that was fitted here. It holds the rig type.
_KIND = "burin_rig"
_OTHER_WORDS = {"biped": "humanoid", "human": "humanoid", "snake": "chain", "tail": "chain"}
_AXES = {
    "+x": (1, 0, 0),
    "-x": (-1, 0, 0),
    "+y": (0, 1, 0),
    "-y": (0, -1, 0),
    "+z": (0, 0, 1),
    "-z": (0, 0, -1),
}
_SIDES = {"right": "+x", "left": "-x", "back": "+y", "front": "-y", "top": "+z", "bottom": "-z"}


def rig(
    mesh_name: Any,
    rig_type: str = "",
    ik: bool = True,
    armature: Any = None,
    facing: Any = None,
    joints: Any = None,
) -> str:
    """Fit a new armature to the character, correct one that was fitted before, or bind to an existing one."""
    meshes, kind = _parts(mesh_name), _OTHER_WORDS.get(rig_type.lower(), rig_type.lower())
    if kind and kind not in KINDS:
        raise ValueError(f"there is no rig type {rig_type!r}: use {', '.join(KINDS)}")
    forward = None if facing is None else _direction(facing)
    correcting = forward is not None or bool(joints)
    skeleton = _existing_skeleton(meshes, armature, correcting)
    bpy.context.view_layer.update()
    if skeleton and not correcting:
        told = f"{skeleton.name} has the bones {listing((b.name for b in skeleton.data.bones if b.use_deform), 30)}."
        limbs = []
        if ik:
            with editing(skeleton):
                limbs = add_targets(skeleton)
        finished = _finish(meshes, skeleton, limbs)
        return answer(for_model=told + finished, for_person=_summary(meshes, skeleton) + finished)

    if skeleton:
        others = [obj for obj in bpy.context.scene.objects if obj.type == "MESH" and obj not in meshes]
        meshes += [obj for obj in others if obj.find_armature() == skeleton]
    kind = kind or (skeleton[_KIND] if skeleton else "humanoid")
    if skeleton and forward is None and kind == skeleton[_KIND]:
        bones, placement, told = _bones_of(skeleton), None, ""
    else:
        with _at_rest(skeleton):
            bones, placement, told = _measure(meshes, kind, forward)
    bones = moved(bones, joints or {})
    if skeleton:
        painted = [mesh.name for mesh in meshes if mesh.find_armature() and not clear_automatic(mesh, skeleton)]
        kept = f", but the painted weights of {listing(painted)} stay" if painted else ""
        told += f"{skeleton.name} was refitted, with new IK and weights{kept}. "
    else:
        skeleton = _new_skeleton(meshes, placement)
    with editing(skeleton) as edit_bones:  # once only: each change of mode rebuilds the scene's dependencies
        remove_targets(skeleton)
        if skeleton.get(_KIND) != kind:
            for bone in [bone for bone in edit_bones if bone.use_deform]:
                edit_bones.remove(bone)
        skeleton[_KIND] = kind
        _place_bones(skeleton, bones)
        limbs = add_targets(skeleton) if ik else []
    finished = _finish(meshes, skeleton, limbs)
    places = f"{skeleton.name} moves {listing(mesh.name for mesh in meshes)}. Its bones start at: {listed(bones)}."
    return answer(
        for_model=f"{told}{places}{finished} To correct it, call again with facing or joints.",
        for_person=f"{told}{_summary(meshes, skeleton)}{finished} If it faces the wrong way or a joint is off, say so.",
    )


def _summary(meshes: list[Any], skeleton: Any) -> str:
    count = sum(bone.use_deform for bone in skeleton.data.bones)
    return f"{skeleton.name} moves {listing(mesh.name for mesh in meshes)} with {count} bone{'s' * (count != 1)}."


def weigh(mesh: Any, skeleton: Any) -> int:
    """Bind one mesh with automatic weights, and return how many vertices needed the fallback."""
    return bind([mesh], skeleton)


@contextlib.contextmanager
def editing(skeleton: Any) -> Iterator[Any]:
    select(skeleton)
    bpy.ops.object.mode_set(mode="EDIT")
    try:
        yield skeleton.data.edit_bones
    finally:
        bpy.ops.object.mode_set(mode="OBJECT")


def _parts(wanted: Any) -> list[Any]:
    """The meshes named, those below them, or those of a collection."""
    if isinstance(wanted, str) and wanted not in bpy.data.objects:
        wanted = bpy.data.collections.get(wanted, wanted)
    roots = list(wanted.all_objects) if isinstance(wanted, bpy.types.Collection) else some_objects(wanted)
    family = dict.fromkeys(obj for root in roots for obj in (root, *root.children_recursive))
    meshes = [obj for obj in family if obj.type == "MESH" and not obj.data.library and obj.visible_get()]
    if not meshes:
        names = listing(root.name for root in roots) or "that"
        raise ValueError(f"{names} is not a visible, local mesh and holds none: name one that is")
    return meshes


def _direction(facing: Any) -> Any:
    if isinstance(facing, str):
        word = facing.strip().lower()
        axis = _AXES.get(_SIDES.get(word, word)) or _AXES.get(f"+{word}")
        if not axis:
            raise ValueError(f"facing cannot be {facing!r}: use {', '.join(_AXES)} or a vector")
        return Vector(axis)
    vector = a_point(facing, "facing")
    if not vector.length:
        raise ValueError("facing has no length: give the direction in which the body looks")
    return vector.normalized()


def _direction_name(vector: Any) -> str:
    return next((name.upper() for name, axis in _AXES.items() if vector.dot(axis) > 0.999), brief(vector, 2))


def _existing_skeleton(meshes: list[Any], armature: Any, correcting: bool) -> Any:
    bound = next((mesh for mesh in meshes if mesh.find_armature()), None)
    if armature:
        skeleton = an_object(armature)
    elif bound:
        skeleton = bound.find_armature()
        if not correcting:
            remedy = "give facing or joints to correct it" if _KIND in skeleton else "pass it as armature"
            raise fault(
                f"{bound.name} already has {skeleton.name}",
                for_model=f"{remedy}, or remove its modifier first",
                for_person="say what to correct, or remove its Armature modifier first",
            )
    else:
        return None
    if skeleton.type != "ARMATURE":
        raise ValueError(f"{skeleton.name} is not an armature: name one, or leave it out for a new one")
    if correcting and _KIND not in skeleton:
        raise ValueError(f"facing and joints only correct a rig that Burin fitted: edit the bones of {skeleton.name}")
    if not skeleton.visible_get():
        raise ValueError(f"{skeleton.name} is hidden: show it first")
    return skeleton


@contextlib.contextmanager
def _at_rest(skeleton: Any) -> Iterator[None]:
    if not skeleton:
        yield
        return
    position, skeleton.data.pose_position = skeleton.data.pose_position, "REST"
    try:
        yield
    finally:
        skeleton.data.pose_position = position


def _measure(meshes: list[Any], kind: str, forward: Any) -> tuple[list[Bone], Any, str]:
    """The bones in world space, where the armature belongs, and a sentence on how the body stands."""
    largest = max(meshes, key=lambda mesh: mesh.dimensions.length)
    body, certain = orient(Surface(meshes), largest.matrix_world.to_quaternion().to_matrix(), kind, forward)
    shortest, bones = max(body.size) * 1e-3, []
    for name, head, tail, parent in KINDS[kind](body):
        # Blender deletes a bone without length.
        end = tail if (tail - head).length > shortest else head + Vector((0, 0, 2 * shortest))
        bones.append(Bone(name, body.to_world @ head, body.to_world @ end, parent))
    doubt = "" if certain else " (a guess: its ends look alike)"
    told = f"The body faces {_direction_name(body.forward)}{doubt}, with {_direction_name(body.up)} up. "
    return bones, body.to_world, "" if kind == "chain" else told


def _bones_of(skeleton: Any) -> list[Bone]:
    world = skeleton.matrix_world
    return [
        Bone(bone.name, world @ bone.head_local, world @ bone.tail_local, bone.parent.name if bone.parent else "")
        for bone in skeleton.data.bones
        if bone.use_deform
    ]


def _new_skeleton(meshes: list[Any], placement: Any) -> Any:
    top = next(mesh for mesh in meshes if not any(mesh in other.children_recursive for other in meshes))
    owner = top.parent if top.parent and len(meshes) > 1 else top
    skeleton = bpy.data.objects.new(f"{owner.name} Rig", bpy.data.armatures.new(f"{owner.name} Rig"))
    top.users_collection[0].objects.link(skeleton)
    skeleton.parent, skeleton.show_in_front = top.parent, True
    # The inverse cancels a parent's uneven scale, which would shear every pose.
    skeleton.matrix_parent_inverse = top.parent.matrix_world.inverted_safe() if top.parent else Matrix()
    skeleton.matrix_basis = placement
    bpy.context.view_layer.update()
    return skeleton


def _place_bones(skeleton: Any, bones: list[Bone]) -> None:
    """In Edit Mode, make these bones. Those that exist are moved, so their keys stay."""
    edit_bones, inward = skeleton.data.edit_bones, skeleton.matrix_world.inverted_safe()
    wanted = {bone.name for bone in bones}
    for bone in edit_bones[:]:
        if bone.name in wanted:
            bone.use_connect = False
    for name, head, tail, parent in bones:
        bone = edit_bones.get(name) or edit_bones.new(name)
        bone.head, bone.tail, bone.parent = inward @ head, inward @ tail, edit_bones.get(parent)
        bone.use_connect = bool(bone.parent and bone.parent.tail == bone.head)


def _finish(meshes: list[Any], skeleton: Any, limbs: list[Any]) -> str:
    """Add the weights and the IK constraints, and tell of them."""
    told = ""
    if filled := bind(meshes, skeleton):
        told += f" Blender's solver left {filled} vertices without weight; they follow the nearest bones."
    constrain(skeleton, limbs)
    if targets := listing(limb.target for limb in limbs):
        told += f" Pose it by moving the bones {targets}; the empties named pole steer the joints."
    return told
