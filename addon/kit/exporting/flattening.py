"""Turning modifiers, curves, texts and instances into plain meshes. Skins and shape keys stay."""

import zlib
from array import array
from typing import Any

import bpy
from mathutils import Matrix

from ...runtime.common.columns import column
from ..base.measure import SOLID_TYPES, instancers, is_own_surface

MAX_INSTANCES = 20_000
_SIMULATIONS = {"CLOTH", "SOFT_BODY", "FLUID", "OCEAN", "WAVE", "DYNAMIC_PAINT", "MESH_SEQUENCE_CACHE", "MESH_CACHE"}
# The minimum comes twice, because each end of the slider limits the other.
_KEY_SETTINGS = ("slider_min", "slider_max", "slider_min", "value", "mute")

# The names of what did not survive, by kind. The client words them.
Losses = dict[str, list[str]]


def flatten(objects: list[Any], keep_motion: bool, lost: Losses) -> list[Any]:
    """Return the objects that stand for these. One without faces of its own becomes an empty."""
    skins = [m for obj in objects for m in obj.modifiers if keep_motion and m.type == "ARMATURE" and m.show_viewport]
    for skin in skins:
        skin.show_viewport = False
    lost["simulation"] += [obj.name for obj in objects if keep_motion and _is_simulated(obj)]
    # All are evaluated before any is replaced, since one may shape another.
    instances = _instances(objects)
    keyed = {obj for obj in objects if keep_motion and obj.type == "MESH" and obj.data.shape_keys}
    meshes = {obj: _with_shape_keys(obj, skins) for obj in keyed}
    depsgraph = bpy.context.evaluated_depsgraph_get()
    meshes |= {obj: _own_mesh(obj, depsgraph) for obj in objects if obj not in keyed}
    _share_equal_meshes(meshes)
    for skin in skins:
        skin.show_viewport = True
    made = {obj: _give_mesh(obj, meshes[obj], skins) for obj in objects}
    bpy.context.view_layer.update()
    copies = []
    for owner, name, mesh, matrix in instances:
        copy = bpy.data.objects.new(name, mesh)
        bpy.context.scene.collection.objects.link(copy)
        copy.parent = made[owner]
        copy.matrix_parent_inverse, copy.matrix_basis = made[owner].matrix_world.inverted_safe(), matrix
        copies.append(copy)
    bpy.context.view_layer.update()
    return [*made.values(), *copies]


def _is_simulated(obj: Any) -> bool:
    return bool(obj.rigid_body and obj.rigid_body.type == "ACTIVE") or any(
        m.type in _SIMULATIONS for m in obj.modifiers
    )


def _instances(objects: list[Any]) -> list[tuple[Any, str, Any, Any]]:
    owners = instancers().intersection(objects)
    meshes: dict[int, Any] = {}
    found = []
    for instance in bpy.context.evaluated_depsgraph_get().object_instances if owners else ():
        shown = instance.object
        if not instance.is_instance or instance.parent.original not in owners or shown.type != "MESH":
            continue
        if instance.parent.type != "MESH" and is_own_surface(instance):
            continue
        key = shown.data.as_pointer()
        if key not in meshes:
            meshes[key] = shown.data.copy()
            for index, slot in enumerate(shown.material_slots[: len(meshes[key].materials)]):
                meshes[key].materials[index] = slot.material and slot.material.original
        if meshes[key].polygons:
            found.append((instance.parent.original, shown.name, meshes[key], instance.matrix_world.copy()))
        if len(found) > MAX_INSTANCES:
            raise ValueError(f"there are over {MAX_INSTANCES} instances: export fewer, and scatter them in the engine")
    return found


def _own_mesh(obj: Any, depsgraph: Any) -> Any:
    if obj.type not in SOLID_TYPES or (obj.is_instancer and not obj.show_instancer_for_render):
        return None
    evaluated = obj.evaluated_get(depsgraph)
    try:
        mesh: Any = bpy.data.meshes.new_from_object(evaluated, preserve_all_data_layers=True, depsgraph=depsgraph)
    except RuntimeError:  # such as a metaball that is part of another
        return None
    if not mesh.polygons:
        return None
    for index, slot in enumerate(obj.material_slots[: len(mesh.materials)]):
        if slot.link == "OBJECT":
            mesh.materials[index] = slot.material
    if obj.type == "MESH":  # generated texture coordinates span the mesh as it was before its modifiers
        location, size = obj.data.texspace_location.copy(), obj.data.texspace_size.copy()
        mesh.use_auto_texspace = False
        mesh.texspace_location, mesh.texspace_size = location, size
    return mesh


def _share_equal_meshes(meshes: dict[Any, Any]) -> None:
    """Linked copies stay linked, so that a crowd of them can be baked once."""
    first: dict[Any, Any] = {}
    for obj, mesh in meshes.items():
        if not mesh or obj.type != "MESH" or obj.data.users == 1:
            continue
        if not obj.modifiers:
            meshes[obj] = first.setdefault((obj.data, *mesh.materials), mesh)
        elif not obj.data.shape_keys and all(modifier.type != "ARMATURE" for modifier in obj.modifiers):
            # Equal settings would not do, since what a Boolean or a Shrinkwrap makes depends on the object's place.
            twin = first.setdefault((obj.data, *mesh.materials, _shape_checksum(mesh)), mesh)
            if twin != mesh and twin.unit_test_compare(mesh=mesh) == "Same":
                meshes[obj] = twin


def _shape_checksum(mesh: Any) -> int:
    return zlib.crc32(column(mesh.loops, "normal", "f", 3), zlib.crc32(column(mesh.vertices, "co", "f", 3)))


def _with_shape_keys(obj: Any, skins: list[Any]) -> Any:
    """Blender applies no modifier to a mesh with shape keys, so each shape is evaluated alone."""
    if not any(modifier.show_viewport and modifier not in skins for modifier in obj.modifiers):
        mesh = obj.data.copy()
        for index, slot in enumerate(obj.material_slots):
            mesh.materials[index] = slot.material
        return mesh
    old, shapes = obj.data.shape_keys, []
    obj.show_only_shape_key = True
    for index in range(len(old.key_blocks)):
        obj.active_shape_key_index = index
        shapes.append(_own_mesh(obj, bpy.context.evaluated_depsgraph_get()))
    obj.show_only_shape_key = False
    if not shapes[0]:
        return None
    holder = bpy.data.objects.new("shapes", shapes[0])
    for block, shape in zip(old.key_blocks, shapes, strict=True):
        if not shape or len(shape.vertices) != len(shapes[0].vertices):
            continue  # the client finds it missing from the file
        key = holder.shape_key_add(name=block.name, from_mix=False)
        key.data.foreach_set("co", array("f", column(shape.vertices, "co", "f", 3)))
        for name in _KEY_SETTINGS:
            setattr(key, name, getattr(block, name))
    bpy.data.objects.remove(holder)
    _copy_animation(old, shapes[0].shape_keys)
    return shapes[0]


def _copy_animation(source: Any, target: Any) -> None:
    if not (old := source.animation_data):
        return
    new = target.animation_data_create()
    new.action = old.action
    if getattr(old, "action_slot", None):
        new.action_slot = old.action_slot
    for driver in old.drivers:
        new.drivers.from_existing(src_driver=driver)
    for track in old.nla_tracks:
        copy = new.nla_tracks.new()
        copy.name, copy.mute = track.name, track.mute
        for strip in (strip for strip in track.strips if strip.action):
            copy.strips.new(strip.name, int(strip.frame_start), strip.action)


def _give_mesh(obj: Any, mesh: Any, skins: list[Any]) -> Any:
    if obj.type == "EMPTY":
        obj.instance_type, obj.instance_collection = "NONE", None
        return obj
    if obj.type != "MESH" or not mesh:
        return _replace(obj, mesh)
    for modifier in [modifier for modifier in obj.modifiers if modifier not in skins]:
        obj.modifiers.remove(modifier)
    for slot in obj.material_slots:
        slot.link = "DATA"
    obj.data, obj.instance_type, obj.show_only_shape_key = mesh, "NONE", False
    return obj


def _replace(obj: Any, mesh: Any) -> Any:
    """An object cannot change its type. The old one stays behind, hidden, for what refers to it."""
    name, obj.name = obj.name, f"{obj.name} (source)"
    new: Any = bpy.data.objects.new(name, mesh)
    bpy.context.scene.collection.objects.link(new)
    for setting in ("parent", "parent_type", "parent_bone", "rotation_mode", "matrix_parent_inverse", "matrix_basis"):
        setattr(new, setting, getattr(obj, setting))
    for constraint in obj.constraints:
        new.constraints.copy(constraint)
    _copy_animation(obj, new)
    for child in obj.children:
        inverse = Matrix(child.matrix_parent_inverse)
        child.parent = new
        child.matrix_parent_inverse = inverse
    obj.hide_set(True)
    return new
