"""Blender's exporters and importers, with the options that each engine wants."""

import importlib.util
from pathlib import Path
from typing import Any, NamedTuple

import addon_utils
import bpy

from ..files.formats import mend_old


class Format(NamedTuple):
    # Operators, newest first.
    writers: tuple[str, ...]
    readers: tuple[str, ...]
    add_on: str = ""
    # Without units of its own, a file holds bare numbers.
    has_units: bool = True
    has_materials: bool = True
    has_motion: bool = True


_GLTF = Format(("export_scene.gltf",), ("import_scene.gltf",), "io_scene_gltf2")
_USD = Format(("wm.usd_export",), ("wm.usd_import",))
FORMATS = {
    ".glb": _GLTF,
    ".gltf": _GLTF,
    ".fbx": Format(("export_scene.fbx",), ("import_scene.fbx",), "io_scene_fbx"),
    ".obj": Format(("wm.obj_export",), ("wm.obj_import",), has_units=False, has_motion=False),
    **dict.fromkeys((".usd", ".usda", ".usdc", ".usdz"), _USD),
    ".stl": Format(
        ("wm.stl_export", "export_mesh.stl"), ("wm.stl_import", "import_mesh.stl"), "io_mesh_stl", False, False, False
    ),
    ".ply": Format(
        ("wm.ply_export", "export_mesh.ply"), ("wm.ply_import", "import_mesh.ply"), "io_mesh_ply", False, False, False
    ),
}


class Style(NamedTuple):
    """How one file is to be written."""

    extension: str
    engine: str
    for_print: bool

    @property
    def format(self) -> Format:
        return FORMATS[self.extension]

    @property
    def metres_per_unit(self) -> float:
        if self.for_print and not self.format.has_units:
            return 0.001
        return 0.01 if self.engine == "unreal" and (self.extension == ".fbx" or not self.format.has_units) else 1.0

    @property
    def up(self) -> str:
        if self.format is _GLTF:
            return "Y"
        if self.format is _USD:
            wants_y = self.engine in ("unity", "godot") or self.extension == ".usdz"
            return "Y" if wants_y and bpy.app.version >= (4, 2) else "Z"
        return "Z" if self.for_print or self.engine == "unreal" or not self.format.has_materials else "Y"


def is_available(extension: str) -> bool:
    wanted = FORMATS[extension]
    if not _operator(wanted.writers) and wanted.add_on and importlib.util.find_spec(wanted.add_on):
        addon_utils.enable(wanted.add_on, default_set=True)
    return _operator(wanted.writers) is not None


def write(path: Path, objects: list[Any], style: Style) -> None:
    wanted = set(objects)
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in wanted)
    options = {
        "use_selection": True,
        "export_selected_objects": True,
        "selected_objects_only": True,
        **_write_options(objects, style),
    }
    _run(style.format.writers, path, options)


def read(path: Path, style: Style) -> None:
    options = {"merge_vertices": style.for_print, "anim_offset": 0, "set_frame_range": False, "use_image_search": False}
    _run(style.format.readers, path, {**options, **(_obj_axes(style) if style.extension == ".obj" else {})})


def _write_options(objects: list[Any], style: Style) -> dict[str, Any]:
    moving = [obj for obj in objects if is_animated(obj)]
    if style.format is _GLTF:
        return {
            "export_format": "GLB" if style.extension == ".glb" else "GLTF_SEPARATE",
            "export_frame_range": False,
            "export_tangents": any(map(_has_normal_map, objects)),
        }
    if style.format is _USD:
        return {
            "export_animation": bool(moving),
            "export_textures": True,
            "convert_orientation": style.up == "Y",
            "convert_world_material": False,
        }
    if style.extension == ".fbx":
        return _fbx_options(objects, moving, style)
    if style.extension == ".obj":
        return {"path_mode": "COPY", "export_pbr_extensions": True, **_obj_axes(style)}
    return {}


def _fbx_options(objects: list[Any], moving: list[Any], style: Style) -> dict[str, Any]:
    rigs = [obj for obj in objects if obj.type == "ARMATURE"]
    return {
        "axis_up": style.up,
        "axis_forward": "-Z" if style.up == "Y" else "Y",
        "apply_scale_options": "FBX_SCALE_ALL",
        # This spares the engine a turn of 90 degrees on each object, but it breaks rigs, motion and deep families.
        "bake_space_transform": not (rigs or moving or any(obj.parent and obj.parent.parent for obj in objects)),
        "mesh_smooth_type": "FACE",
        "use_mesh_modifiers": False,
        "add_leaf_bones": False,
        "path_mode": "COPY",
        "embed_textures": True,
        "bake_anim": bool(rigs or moving),
        "bake_anim_use_nla_strips": False,
        # Each action would be tried on each object, which is right only for a lone rig.
        "bake_anim_use_all_actions": len(rigs) == 1 and set(moving) <= set(rigs),
    }


def _obj_axes(style: Style) -> dict[str, Any]:
    return {"up_axis": style.up, "forward_axis": "NEGATIVE_Z" if style.up == "Y" else "Y"}


def actions_of(block: Any) -> list[Any]:
    animation = getattr(block, "animation_data", None)
    if not animation:
        return []
    strips = [strip for track in animation.nla_tracks for strip in track.strips]
    return [user.action for user in (animation, *strips) if user.action]


def is_animated(obj: Any) -> bool:
    return bool(actions_of(obj) or actions_of(getattr(obj.data, "shape_keys", None)))


def _has_normal_map(obj: Any) -> bool:
    trees = [slot.material.node_tree for slot in obj.material_slots if slot.material and slot.material.node_tree]
    return any(node.type == "NORMAL_MAP" for tree in trees for node in tree.nodes)


def _operator(names: tuple[str, ...]) -> Any:
    for module, _, function in (name.partition(".") for name in names):
        if function in dir(getattr(bpy.ops, module)):
            return getattr(getattr(bpy.ops, module), function)
    return None


def _run(names: tuple[str, ...], path: Path, options: dict[str, Any]) -> None:
    """Options come and go between versions, so each operator gets those that it knows."""
    if bpy.app.version < (3, 5):
        mend_old("")
    operator = _operator(names)
    known = operator.get_rna_type().properties
    outcome = operator(filepath=str(path), **{name: value for name, value in options.items() if name in known})
    if "FINISHED" not in outcome or not path.exists():
        raise RuntimeError(f"Blender's {operator.idname_py()} gave up on {path.name}")
