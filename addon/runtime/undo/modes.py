"""Leaving the user's mode for a script, and going back into it."""

import contextlib
from operator import attrgetter
from typing import Any, NamedTuple

import bpy

from ..common.datablocks import uid

_SWITCHES = (
    "object.editmode_toggle",
    "object.posemode_toggle",
    "sculpt.sculptmode_toggle",
    "paint.vertex_paint_toggle",
    "paint.weight_paint_toggle",
    "paint.texture_paint_toggle",
)


class Mode(NamedTuple):
    name: str
    active: int
    objects: frozenset[int]
    data: frozenset[int]
    dyntopo: bool


def switch_names() -> set[str]:
    """What Blender calls the undo step of a change of mode, in English and in the user's language."""
    operators = [attrgetter(path)(bpy.ops).get_rna_type() for path in _SWITCHES]
    translate = bpy.app.translations.pgettext_iface
    return {name for op in operators for name in (op.name, translate(op.name, op.translation_context) or op.name)}


def in_object_mode() -> bool:
    active = bpy.context.view_layer.objects.active
    return active is None or active.mode == "OBJECT"


def leave_mode() -> Mode | None:
    """Go to Object Mode, where the data is whole and a step holds the whole file."""
    active = bpy.context.view_layer.objects.active
    if active is not None and active.mode != "OBJECT":
        inside = [obj for obj in bpy.context.view_layer.objects if obj.mode == active.mode]
        data = frozenset(uid(obj.data) for obj in inside if obj.data)
        mode = Mode(active.mode, uid(active), frozenset(map(uid, inside)), data, active.use_dynamic_topology_sculpting)
        _set_mode(active, "OBJECT")
        if mode.dyntopo:
            _finish_dyntopo_step()
        return mode
    return None


def leave_all_modes() -> None:
    """A script can strand an object in Edit Mode by making another one active."""
    leave_mode()
    objects = bpy.context.view_layer.objects
    if any(mesh.is_editmode for mesh in bpy.data.meshes):
        active = objects.active
        for obj in [obj for obj in objects if obj.mode == "EDIT"]:
            objects.active = obj
            leave_mode()
        objects.active = active


def enter_mode(mode: Mode) -> None:
    objects = bpy.context.view_layer.objects
    members = [obj for obj in objects if uid(obj) in mode.objects and obj.visible_get()]
    active = next((obj for obj in members if uid(obj) == mode.active), None)
    if active is None or active.mode == mode.name:
        return
    # Edit and Pose Mode take in every selected object of the type.
    joiners = [obj for obj in objects.selected if obj.type == active.type and obj not in members]
    for obj in joiners:
        obj.select_set(False)
    for obj in members if len(members) > 1 else ():
        obj.select_set(True)
    objects.active = active
    with contextlib.suppress(RuntimeError, TypeError):  # the turn may have changed the object's type
        _set_mode(active, mode.name)
        if mode.dyntopo and not active.use_dynamic_topology_sculpting and not _has_data_that_dyntopo_drops(active):
            bpy.ops.sculpt.dynamic_topology_toggle()  # older versions take Dyntopo's own attributes for such data
        if active.use_dynamic_topology_sculpting:
            _finish_dyntopo_step()


def _finish_dyntopo_step() -> None:
    """Switching Dyntopo from Python begins an undo step and leaves it open, and it would swallow the next push."""
    bpy.ops.ed.undo_push(message="Dyntopo")


def _has_data_that_dyntopo_drops(obj: Any) -> bool:
    named = {name for name in obj.data.attributes.keys() if not name.startswith(".")}
    return bool(obj.data.uv_layers or obj.vertex_groups or named - {"position", "sharp_face", "material_index"})


def _set_mode(obj: Any, name: Any) -> None:
    disabled = obj.hide_viewport
    if disabled:  # the operator would refuse it
        obj.hide_viewport = False
    bpy.ops.object.mode_set(mode=name)
    if disabled:
        obj.hide_viewport = True
