"""The facts behind get_object_info."""

import math
import os
from collections.abc import Iterable, Iterator
from typing import Any

import bmesh
import bpy

from ...runtime.common.datablocks import fcurves
from ..base.find import an_object, listing
from ..base.measure import bounds, brief
from ..trees.nodes import sockets

_MAX_PARTS = 12
_NOT_SETTINGS = ("name", "rna_type", "show_", "is_", "active", "use_pin", "use_fake", "tag", "use_extra", "texspace")


def describe(object_name: str) -> str:
    obj = an_object(object_name)
    parts = (_placement, _geometry, _stacks, _materials, _animation, _bones, _selection, _properties)
    return "\n".join(line for part in parts for line in part(obj))


def settings(struct: Any, skip: Iterable[str] = ()) -> str:
    """The values that differ from their defaults."""
    found = []
    for prop in struct.bl_rna.properties:
        name = prop.identifier
        hidden = prop.is_readonly or prop.is_hidden or getattr(prop, "is_deprecated", False)
        if hidden or prop.type == "COLLECTION" or name in skip or name.startswith(_NOT_SETTINGS):
            continue
        default = prop.default_array if getattr(prop, "is_array", False) else getattr(prop, "default", None)
        value = getattr(struct, name)
        if not getattr(prop, "is_enum_flag", False) and brief(value) != brief(default):
            found.append(f"{name}={brief(value)}")
    return listing(found, _MAX_PARTS)


def _placement(obj: Any) -> Iterator[str]:
    flags = [f"linked from {obj.library.filepath}, so read-only"] if obj.library else []
    flags += ["library override"] * bool(obj.override_library) + ["not rendered"] * obj.hide_render
    flags += ["hidden, excluded or in another scene"] * (not obj.visible_get())
    groups = listing(group.name for group in obj.users_collection)
    yield f"{obj.name}: {obj.type}, in {groups or 'no collection'}" + "".join(f"; {flag}" for flag in flags)
    degrees = [math.degrees(angle) for angle in obj.matrix_basis.to_euler()]
    mode = "" if obj.rotation_mode == "XYZ" else f" ({obj.rotation_mode})"
    yield f"location {brief(obj.location)}, rotation {brief(degrees)}°{mode}, scale {brief(obj.scale)}"
    low, high = bounds(obj)
    yield f"world bounds {brief(low)} to {brief(high)}, size {brief(high - low)}"
    if obj.parent:
        yield f"parent {obj.parent.name} {obj.parent_bone}".rstrip()
    if children := obj.children:
        yield f"children: {listing(child.name for child in children)}"
    if obj.instance_collection:
        yield f"instance of collection {obj.instance_collection.name}"


def _geometry(obj: Any) -> Iterator[str]:
    data = obj.data
    if obj.type != "MESH":
        if data:
            yield f"data {data.name} ({type(data).__name__}): {settings(data)}"
        if obj.type in ("CURVE", "SURFACE"):
            yield "splines: " + listing(f"{s.type} {len(s.bezier_points) + len(s.points)} points" for s in data.splines)
        return
    if obj.mode == "EDIT":
        obj.update_from_editmode()
    line = f"mesh {data.name}: {len(data.vertices)} vertices, {len(data.edges)} edges, {len(data.polygons)} faces"
    if obj.modifiers:
        line += f"; {len(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.polygons)} faces evaluated"
    yield line + (f"; shared by {data.users} users" if data.users > 1 else "")
    named = {"uv maps": data.uv_layers, "vertex groups": obj.vertex_groups, "colours": data.color_attributes}
    if data.shape_keys:
        named["shape keys"] = data.shape_keys.key_blocks
    yield from (f"{label}: {listing(items.keys())}" for label, items in named.items() if items)


def _stacks(obj: Any) -> Iterator[str]:
    for label, stack in (("modifier", obj.modifiers), ("constraint", obj.constraints)):
        for item in stack[:_MAX_PARTS]:
            yield f"{label} {item.name} ({item.type}) {settings(item)}".rstrip()
            if group := getattr(item, "node_group", None):
                yield from _nodes(group)


def _materials(obj: Any) -> Iterator[str]:
    for index, slot in enumerate(obj.material_slots[:_MAX_PARTS]):
        yield f"material {index}: {slot.name or 'empty'}"
        if slot.material and slot.material.node_tree and index < 4:
            yield from _nodes(slot.material.node_tree)


def _nodes(tree: Any) -> Iterator[str]:
    sources = {link.to_socket: link for link in tree.links}
    for node in tree.nodes[: 2 * _MAX_PARTS]:
        facts = []
        if image := getattr(node, "image", None):
            facts.append(f"image {image.name}" + " (missing)" * is_missing(image))
        for socket in sockets(node.inputs):
            if link := sources.get(socket):
                facts.append(f"{socket.name} ← {link.from_node.name}.{link.from_socket.name}")
            elif hasattr(socket, "default_value") and not socket.hide_value and _is_telling(node, socket):
                facts.append(f"{socket.name}={brief(socket.default_value)}")
        yield f"  {node.name} [{node.bl_idname}] {listing(facts, 8)}".rstrip()
    if len(tree.nodes) > 2 * _MAX_PARTS:
        yield f"  and {len(tree.nodes) - 2 * _MAX_PARTS} more nodes"


def _is_telling(node: Any, socket: Any) -> bool:
    """Most of a Principled BSDF's thirty inputs only matter while a weight is above zero."""
    if node.type != "BSDF_PRINCIPLED" or socket.name in ("Base Color", "Roughness"):
        return True
    if socket.name == "Alpha":
        return bool(socket.default_value < 1)
    weights = socket.name.endswith(("Weight", "Strength")) or socket.name in ("Metallic", "Transmission")
    return bool(weights and socket.default_value)


def is_missing(image: Any) -> bool:
    path = bpy.path.abspath(image.filepath, library=image.library)
    return image.source == "FILE" and not image.packed_file and not os.path.exists(path)


def _animation(obj: Any) -> Iterator[str]:
    for block in (obj, obj.data):
        frames: dict[str, set[int]] = {}
        for curve in fcurves(block):
            frames.setdefault(curve.data_path, set()).update(round(key.co.x) for key in curve.keyframe_points)
        keyed = [f"{path} at {listing(map(str, sorted(at)), 6)}" for path, at in frames.items()]
        if keyed:
            yield f"keyframes ({block.animation_data.action.name}): " + "; ".join(keyed[:_MAX_PARTS])
        if animation := getattr(block, "animation_data", None):
            if animation.drivers:
                yield "drivers: " + listing(f"{d.data_path} = {d.driver.expression}" for d in animation.drivers)
            if animation.nla_tracks:
                yield "NLA tracks: " + listing(animation.nla_tracks.keys())


def _bones(obj: Any) -> Iterator[str]:
    if obj.pose:
        yield f"{len(obj.pose.bones)} bones (head to tail in world space, parent):"
        for bone in obj.pose.bones[: 3 * _MAX_PARTS]:
            ends = f"{brief(obj.matrix_world @ bone.head, 2)} {brief(obj.matrix_world @ bone.tail, 2)}"
            extras = [bone.parent.name] if bone.parent else []
            yield " ".join([" ", bone.name, ends, *extras, *(constraint.type for constraint in bone.constraints)])


def _selection(obj: Any) -> Iterator[str]:
    if obj.mode == "EDIT" and obj.type == "MESH":
        mesh: Any = bmesh.from_edit_mesh(obj.data)
        for label, elements in (("vertices", mesh.verts), ("edges", mesh.edges), ("faces", mesh.faces)):
            chosen = [str(index) for index, element in enumerate(elements) if element.select]
            yield f"Edit Mode: {len(chosen)} {label} selected: {listing(chosen)}".rstrip(": ")
    elif obj.mode == "EDIT" and obj.type == "ARMATURE":
        yield "Edit Mode: selected bones: " + listing(bone.name for bone in obj.data.edit_bones if bone.select)
    elif obj.mode == "EDIT" and obj.type in ("CURVE", "SURFACE"):
        flags = [p.select for s in obj.data.splines for p in s.points]
        flags += [p.select_control_point for s in obj.data.splines for p in s.bezier_points]
        yield "Edit Mode: selected points: " + listing(str(index) for index, flag in enumerate(flags) if flag)
    elif obj.mode == "POSE":
        yield "Pose Mode: selected bones: " + listing(bone.name for bone in bpy.context.selected_pose_bones or ())


def _properties(obj: Any) -> Iterator[str]:
    if pairs := [f"{key}={brief(value)}" for key, value in obj.items() if not hasattr(value, "to_dict") or value]:
        yield "custom properties: " + listing(pairs)
