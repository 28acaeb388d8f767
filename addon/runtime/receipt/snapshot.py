"""A datablock's editable state as plain values, found by walking its RNA.

A snapshot holds no reference into Blender, so it outlives undo.
"""

import operator
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

import bpy

from ..common.datablocks import action_curves, link_key, uid, uids
from .digests import Digest, digest, keyframe_digest
from .values import Items, Link, Struct

_MAX_DEPTH = 12
_MAX_LISTED = 5000
_BULK = {"data", "points", "bezier_points", "keyframe_points", "sampled_points"}
# Derived values, interface state, back references, and what other code here reads faster.
_SKIPPED_PREFIXES = ("bl_", "active", "select", "show_expanded", "texspace_", "is_active", "open_")
_SKIPPED = {
    "": "rna_type id_data original preview tag use_extra_user is_runtime_data library library_weak_reference"
    " override_library depsgraph motion_path point_caches internal_links all_objects normals position_data"
    " curve_offset_data",
    "ID": "name",
    "Object": "matrix_world matrix_local matrix_basis dimensions",
    "Mesh": "vertices edges loops polygons loop_triangles loop_triangle_polygons attributes color_attributes"
    " uv_layers vertex_colors sculpt_vertex_colors vertex_normals polygon_normals corner_normals"
    " vertex_creases edge_creases face_maps skin_vertices vertex_paint_masks vertex_layers_float"
    " vertex_layers_int vertex_layers_string polygon_layers_float polygon_layers_int polygon_layers_string"
    " uv_layer_clone uv_layer_stencil uv_layer_clone_index uv_layer_stencil_index",
    "Curves": "points curves",
    "PointCloud": "points",
    "Scene": "objects tool_settings transform_orientation_slots keying_sets_all frame_float"
    " sequencer_colorspace_settings",
    "View3DCursor": "matrix",
    "ViewLayer": "objects",
    "LayerCollection": "collection",
    "Collection": "objects children collection_objects collection_children",
    "Armature": "edit_bones collections_all",
    "Bone": "parent children collections",
    "BoneCollection": "bones parent",
    "PoseBone": "parent child bone matrix matrix_basis bbone_custom_handle_start bbone_custom_handle_end",
    "Key": "reference_key user",
    "Action": "fcurves groups layers frame_range",
    "FCurve": "group",
    "AnimData": "action_suitable_slots",
    "NlaStrip": "action_suitable_slots",
    "NodeTree": "links view_center",
    "Node": "width height width_hidden location_absolute paired_output panel_states",
    "NodeTreeInterfaceItem": "parent interface_items",
    "Material": "texture_paint_images texture_paint_slots paint_active_slot paint_clone_slot",
    "Camera": "angle angle_x angle_y",
    "Image": "pixels resolution file_format render_slots packed_file filepath_raw tiles",
    "Text": "lines current_line current_line_index current_character",
    "ParticleSystem": "particles child_particles",
    "SequenceEditor": "sequences_all strips_all meta_stack channels",
    # These hold values outside their enums, and Blender would log each read.
    "View3DShading": "wireframe_color_type",
    "FFmpegSettings": "ffmpeg_preset",
    "ImageFormatSettings": "linear_colorspace_settings",
    "Volume": "grids",
}


Reader = Callable[[Any, int], Any]


class _Plan(NamedTuple):
    names: tuple[str, ...]
    scalars: Callable[[Any], tuple[Any, ...]]
    readers: list[Reader]


_plans: dict[type, _Plan] = {}
property_names = bpy.types.bpy_struct.keys


def capture(struct: Any, depth: int = 0) -> Struct | None:
    if struct is None or depth > _MAX_DEPTH:
        return None
    kind = type(struct)
    plan = _plans.get(kind) or _plans.setdefault(kind, _plan(struct))
    return Struct(plan.names, (*plan.scalars(struct), *[read(struct, depth + 1) for read in plan.readers]))


def forget_plans() -> None:
    """Some RNA types are made per file, and would pile up."""
    _plans.clear()


def custom_properties(owner: Any) -> dict[str, Any] | None:
    if not property_names(owner):
        return None
    return _plain_group(owner) or None


def _plain_group(group: Any) -> dict[str, Any]:
    # Merely reading an add-on's settings creates an empty group.
    return {key: plain for key, value in group.items() if (plain := _plain(value)) != {}}


def _plain(value: Any) -> Any:
    if isinstance(value, bpy.types.ID):
        return Link(uid(value))
    if hasattr(value, "to_dict"):
        return _plain_group(value)
    if hasattr(value, "to_list"):
        return tuple(value.to_list())
    if isinstance(value, list):
        return tuple(map(_plain, value))
    return value


def _lineage(rna: Any) -> list[str]:
    return [rna.identifier, *_lineage(rna.base)] if rna else [""]


def _plan(struct: Any) -> _Plan:
    lineage = _lineage(struct.bl_rna)
    skipped = {name for kind in lineage for name in _SKIPPED.get(kind, "").split()}
    scalars: list[str] = []
    readers: dict[str, Reader] = {}
    for prop in struct.bl_rna.properties:
        name = prop.identifier
        # Add-ons keep their settings in custom properties; reading them by name would run add-on code.
        if name in skipped or name.startswith(_SKIPPED_PREFIXES) or prop.is_runtime:
            continue
        if getattr(prop, "is_deprecated", False) or ("NodeSocket" in lineage and name != "default_value"):
            continue
        if prop.type == "COLLECTION":
            readers[name] = _collection_reader(name, _lineage(prop.fixed_type))
        elif prop.type == "POINTER":
            owned = prop.is_readonly or name == "drawing"  # a Grease Pencil frame's, which frames may share
            readers[name] = _pointer_reader(name, "ID" in _lineage(prop.fixed_type), owned)
        elif prop.is_readonly and not ("Bone" in lineage and name in ("matrix_local", "tail_local")):
            continue
        elif getattr(prop, "is_array", False):
            readers[name] = _array_reader(name, prop.array_dimensions[1] > 0)
        else:
            scalars.append(name)
    for kind in lineage:
        readers.update(_EXTRAS.get(kind, {}))
    if "ID" not in lineage and _takes_properties(struct):
        readers["custom properties"] = lambda owner, _: custom_properties(owner)
    if hasattr(struct, "bl_system_properties_get") and "NodeSocket" not in lineage:
        readers[""] = _add_on_settings
    return _Plan((*scalars, *readers), _getter(scalars), list(readers.values()))


def _takes_properties(struct: Any) -> bool:
    try:
        struct.get("")
    except TypeError:
        return False
    return True


def _getter(names: list[str]) -> Callable[[Any], tuple[Any, ...]]:
    if len(names) > 1:
        return operator.attrgetter(*names)
    return lambda struct: tuple(getattr(struct, name) for name in names)


def _array_reader(name: str, nested: bool) -> Reader:
    if nested:
        return lambda struct, _: tuple(row[:] for row in getattr(struct, name))
    return lambda struct, _: getattr(struct, name)[:]


def _pointer_reader(name: str, to_datablock: bool, owned: bool) -> Reader:
    def read(struct: Any, depth: int) -> Any:
        target = getattr(struct, name)
        if target is None:
            return None
        if to_datablock and not (owned and target.is_embedded_data):
            return Link(uid(target))
        return capture(target, depth) if owned else getattr(target, "name", True)

    return read


def _collection_reader(name: str, lineage: list[str]) -> Reader:
    def read(struct: Any, depth: int) -> Any:
        collection = getattr(struct, name)
        if not collection:
            return None
        if "ID" in lineage:
            return tuple(block and Link(uid(block)) for block in collection)
        if name == "keyframe_points":
            return keyframe_digest(collection)
        if name in _BULK or len(collection) > _MAX_LISTED:
            return digest(collection)
        return _items(collection.values(), depth, by_position=name == "material_slots")

    return read


def _items(elements: list[Any], depth: int, by_position: bool = False) -> Items:
    keys: tuple[str | int, ...] = tuple(map(item_key, elements))
    if by_position or len(set(keys)) < len(keys) or "" in keys:
        keys = tuple(range(len(keys)))
    return Items(keys, tuple(capture(element, depth) for element in elements))


def item_key(element: Any) -> str:
    if isinstance(element, bpy.types.FCurve):
        return f"{element.data_path}[{element.array_index}]"
    return getattr(element, "name", "")


def _add_on_settings(owner: Any, _: int) -> Any:
    """From 5.0 on, add-on settings and Geometry Nodes inputs are kept apart from custom properties."""
    group = owner.bl_system_properties_get()
    return (_plain_group(group) or None) if group else None


def _hidden(obj: Any, _: int) -> bool:
    try:
        return bool(obj.hide_get())
    except RuntimeError:  # not in this view layer
        return False


def _links(tree: Any, _: int) -> Items:
    ends = sorted(map(link_key, tree.links))
    return Items(tuple(ends), (True,) * len(ends))


def _text(text: Any, _: int) -> Digest:
    return Digest(len(text.lines), zlib.crc32(text.as_string().encode(errors="replace")))


def _uv_roles(layers: Any) -> dict[str, str] | None:
    if not layers:
        return None
    return {"active_render": next((layer.name for layer in layers if layer.active_render), "")}


_EXTRAS: dict[str, dict[str, Reader]] = {
    "Object": {"hidden": _hidden},
    # What it takes to make such a part again.
    "Modifier": {"part type": lambda modifier, _: modifier.type},
    "FModifier": {"part type": lambda modifier, _: modifier.type},
    "Constraint": {"part type": lambda constraint, _: constraint.type},
    "Node": {"part type": lambda node, _: node.bl_idname},
    "Collection": {"members": lambda group, _: frozenset(uids(group.objects) + uids(group.children))},
    "Action": {"keyframes": lambda action, depth: _items(action_curves(action), depth)},
    "NodeTree": {"links": _links},
    "Text": {"text": _text},
    "Bone": {"parent": lambda bone, _: bone.parent and bone.parent.name},
    "Mesh": {"uv_layers": lambda mesh, _: _uv_roles(mesh.uv_layers)},
}
