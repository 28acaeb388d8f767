"""All about one object, and the part of that which an edit of the selection needs."""

from collections.abc import Iterator
from typing import Any

import bmesh
import bpy
from mathutils import Matrix

from ..base.find import listing
from ..base.measure import boxes, brief
from .animation import animation_of
from .editing import selected_elements
from .extents import Measurer
from .parts import loose_parts
from .shading import ANY_SIZE, material_slots, own_tree, tree_lines
from .stacks import constraints, modifiers
from .values import all_settings, custom_properties, degrees, provenance, settings, text_of

__all__ = ["data_settings", "edit_facts", "object_lines", "settings"]

_MOST_NAMES = 100
_MOST_INSTANCES = 50_000
# The prompt's block is made for every prompt, so it leaves larger trees to get_object_info.
_BLOCK_NODES = 16
# Printing a tree makes Blender rebuild its dependency graph, at about 0.07 ms for each object.
_BLOCK_OBJECTS_WITH_NODES = 150
# A modifier's group is often a library asset with hundreds of nodes, which would bury the object.
_INLINE_GROUP_NODES = 40
_MAIN_DATA_SETTINGS = {
    "Light": "type energy color",
    "Camera": "type lens clip_start clip_end",
    "Curve": "body dimensions bevel_depth extrude",
}
_RARELY_USED = ("use_nodes", "angle_x", "angle_y", "font_bold", "font_italic", "font_bold_italic", "layers")
_RAY_KINDS = ("camera", "diffuse", "glossy", "transmission", "volume_scatter", "shadow")


def object_lines(obj: Any) -> Iterator[str]:
    yield from _placement(obj)
    yield from _data(obj, ANY_SIZE)
    yield from selected_elements(obj)
    yield from modifiers(obj, _INLINE_GROUP_NODES)
    yield from constraints(obj)
    yield from _physics(obj)
    yield from custom_properties(obj)
    yield from _animation(obj)
    yield from material_slots(obj, ANY_SIZE, set())
    yield from _bones(obj)
    if obj.type == "MESH":
        yield from loose_parts(obj)


def edit_facts(obj: Any, seen_materials: set[Any]) -> Iterator[str]:
    """The most important first, since the client cuts the end to fit its budget."""
    most_nodes = _BLOCK_NODES if len(bpy.data.objects) <= _BLOCK_OBJECTS_WITH_NODES else 0
    yield from selected_elements(obj, in_a_hurry=True)
    if obj.parent:
        yield "local " + _transform(obj)
    yield from _data(obj, most_nodes, most_names=12)
    yield from modifiers(obj, 0)
    yield from constraints(obj)
    yield from _physics(obj)
    yield from custom_properties(obj)
    yield from material_slots(obj, most_nodes, seen_materials)
    yield from _animation(obj)
    if obj.pose:
        yield f"{len(obj.pose.bones)} bones: {listing(obj.pose.bones.keys(), 30)}"


def data_settings(data: Any) -> str:
    """The settings of a light, a camera, a curve or any other datablock."""
    main = next(
        (names for kind, names in _MAIN_DATA_SETTINGS.items() if isinstance(data, getattr(bpy.types, kind))), ""
    )
    text = all_settings(data, main, _RARELY_USED + ("angle",) * isinstance(data, bpy.types.Camera))
    if isinstance(data, bpy.types.Camera) and data.dof.use_dof:
        text += f"; dof: {all_settings(data.dof, 'focus_distance aperture_fstop')}"
    return text


def _transform(obj: Any) -> str:
    if obj.rotation_mode in ("QUATERNION", "AXIS_ANGLE"):
        name = f"rotation_{obj.rotation_mode.lower()}"
        rotation = f"{name} {brief(getattr(obj, name))}, that is {degrees(obj.matrix_basis.to_euler())}"
    else:
        rotation = f"rotation {degrees(obj.rotation_euler)}" + f" ({obj.rotation_mode})" * (obj.rotation_mode != "XYZ")
    return f"location {brief(obj.location)}, {rotation}, scale {brief(obj.scale, 5)}"


def _placement(obj: Any) -> Iterator[str]:
    flags = ["not rendered"] * obj.hide_render + ["hidden, excluded or in another scene"] * (not obj.visible_get())
    if obj.type not in ("LIGHT", "CAMERA"):
        flags += ["holdout"] * obj.is_holdout + ["shadow catcher"] * obj.is_shadow_catcher
        flags += [f"visible_{kind}=False" for kind in _RAY_KINDS if not getattr(obj, f"visible_{kind}")]
    groups = listing(group.name for group in obj.users_collection) or "no collection"
    yield "; ".join([f"{obj.name}{provenance(obj)}: {obj.type}, in {groups}", *flags])
    yield _transform(obj)
    yield _bounds(obj)
    if obj.parent:
        yield f"parent {obj.parent.name} {obj.parent_bone}".rstrip()
    if children := obj.children:
        yield f"children: {listing((child.name for child in children), _MOST_NAMES)}"
    if obj.instance_collection:
        yield f"instance of collection {obj.instance_collection.name}{provenance(obj.instance_collection)}"
    if obj.type == "MESH" and obj.mode == "EDIT":
        obj.update_from_editmode()


def _bounds(obj: Any) -> str:
    # In Edit Mode the evaluated mesh reports no vertices, which boxes takes for an empty object.
    measurer = Measurer({} if obj.mode == "EDIT" else boxes([obj], _MOST_INSTANCES))
    remark = "; its instances were not measured" if measurer.makes_instances(obj) else ""
    extent = measurer.extent(obj)
    if extent is None:
        return f"world origin {brief(obj.matrix_world.translation)}{remark}"
    low, high = extent.box
    return f"world bounds {'within ' * extent.is_loose}{brief(low)} to {brief(high)}, size {brief(high - low)}{remark}"


def _data(obj: Any, most_nodes: int, most_names: int = _MOST_NAMES) -> Iterator[str]:
    data = obj.data
    if data is None:
        return
    users = data.users - data.use_fake_user
    name = f"{data.name}{provenance(data)}" + f" (shared by {users} users)" * (users > 1)
    if obj.type == "MESH":
        yield f"mesh {name}: {_mesh_size(obj)}"
        attributes = [a.name for a in data.attributes if _is_custom(a, data)]
        named = {"uv maps": data.uv_layers.keys(), "vertex groups": obj.vertex_groups.keys(), "attributes": attributes}
        yield from (f"{label}: {listing(names, most_names)}" for label, names in named.items() if names)
    else:
        yield f"data {name} ({type(data).__name__}): {data_settings(data)}".rstrip(": ")
    if obj.type in ("CURVE", "SURFACE"):
        yield "splines: " + listing(map(_spline, data.splines), most_names)
    if obj.type == "LIGHT" and (tree := own_tree(data)) and len(tree.nodes) > 2:
        yield from tree_lines(tree, most_nodes)
    if keys := getattr(data, "shape_keys", None):
        yield "shape keys: " + listing((f"{key.name}={text_of(key.value)}" for key in keys.key_blocks), most_names)


def _mesh_size(obj: Any) -> str:
    if obj.mode == "EDIT":
        edited: Any = bmesh.from_edit_mesh(obj.data)
        return f"{len(edited.verts)} vertices, {len(edited.edges)} edges, {len(edited.faces)} faces"
    mesh = obj.data
    text = f"{len(mesh.vertices)} vertices, {len(mesh.edges)} edges, {len(mesh.polygons)} faces"
    if obj.modifiers:
        text += f"; {len(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.polygons)} faces evaluated"
    return text


def _is_custom(attribute: Any, mesh: Any) -> bool:
    built_in = (".", "position", "sharp_", "material_index")
    return not attribute.name.startswith(built_in) and attribute.name not in mesh.uv_layers


def _spline(spline: Any) -> str:
    points = spline.bezier_points or spline.points
    text = f"{spline.type} {len(points)} points{' cyclic' * spline.use_cyclic_u}"
    return text + (f" at local {brief([point.co.xyz for point in points])}" if len(points) <= 8 else "")


def _physics(obj: Any) -> Iterator[str]:
    if obj.rigid_body:
        yield f"rigid_body: {all_settings(obj.rigid_body, 'type mass collision_shape')}"
    if obj.field and obj.field.type != "NONE":
        yield f"field: {all_settings(obj.field, 'type strength')}"


def _animation(obj: Any) -> Iterator[str]:
    yield from animation_of(obj)
    yield from animation_of(obj.data, "data ")
    yield from animation_of(getattr(obj.data, "shape_keys", None), "shape key ")


def _bones(obj: Any) -> Iterator[str]:
    if not obj.pose:
        return
    yield f"{len(obj.pose.bones)} bones (head and tail in world space):"
    for bone in obj.pose.bones:
        line = f"  {bone.name} {brief(obj.matrix_world @ bone.head)} {brief(obj.matrix_world @ bone.tail)}"
        if bone.parent:
            line += f" parent {bone.parent.name}"
        if bone.rotation_mode != "QUATERNION":
            line += f", rotation_mode {bone.rotation_mode}"
        if bone.matrix_basis != Matrix():
            line += f", posed: {_transform(bone)}"
        yield line + ", no deform" * (not bone.bone.use_deform)
        yield from (f"    {fact}" for fact in (*constraints(bone), *custom_properties(bone)))
