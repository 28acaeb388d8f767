"""What the functions of Blender's data do outside undo. The test of the operators' table covers this one too."""

import os
from collections.abc import Callable
from types import ModuleType
from typing import Any

import bpy

from . import files
from .effect import Effect, on_each, resolve

Rule = Callable[[Any, tuple[Any, ...], dict[str, Any]], list[Effect]]


def _path(arguments: tuple[Any, ...], options: dict[str, Any]) -> str:
    return str(arguments[0] if arguments else options.get("filepath") or options.get("filename") or "")


def _write_given_file(_owner: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> list[Effect]:
    path = _path(arguments, options)
    return on_each("write", [path]) if path else [Effect("write", "a file")]


def _write_graph(owner: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> list[Effect]:
    """Without a path, the graph is returned as text."""
    return _write_given_file(owner, arguments, options) if _path(arguments, options) else []


def _write_blender_path(_owner: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> list[Effect]:
    path = _path(arguments, options)
    return on_each("write", [resolve(path)]) if path else [Effect("write", "a .blend library")]


def _save_image(image: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> list[Effect]:
    path = _path(arguments, options)  # unlike the image's own path, this one does not know //
    return files.save_image(image, os.path.realpath(path) if path else "")


def _write_buffer(_module: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> list[Effect]:
    own_path = getattr(arguments[0], "filepath", "") if arguments else ""
    return _write_given_file(None, (), {"filepath": own_path, **options})


def _save_packed_file(packed: Any, _arguments: tuple[Any, ...], _options: dict[str, Any]) -> list[Effect]:
    return on_each("write", [resolve(packed.filepath, packed.id_data)])


def _unpack(block: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> list[Effect]:
    return files.unpack(block, arguments[0] if arguments else options.get("method", "USE_LOCAL"))


WRITERS: dict[str, Rule] = {
    "Image.save": _save_image,
    "Image.save_render": _write_given_file,
    "ImagePackedFile.save": _save_packed_file,
    "Image.unpack": _unpack,
    "Sound.unpack": _unpack,
    "VectorFont.unpack": _unpack,
    "BlendDataLibraries.write": _write_blender_path,
    "imbuf.write": _write_buffer,
    "VolumeGrids.save": _write_given_file,
    "Scene.alembic_export": _write_given_file,
    "Depsgraph.debug_relations_graphviz": _write_graph,
    "Depsgraph.debug_stats_gnuplot": _write_given_file,
}

CHANGE_PREFERENCES = frozenset(
    """
    Addons.new  Addons.remove  AssetLibraryCollection.new  AssetLibraryCollection.remove  KeyConfigurations.new
    KeyConfigurations.remove  KeyMap.restore_item_to_default  KeyMap.restore_to_default  KeyMapItems.new
    KeyMapItems.new_from_item  KeyMapItems.new_modal  KeyMapItems.remove  KeyMaps.clear  KeyMaps.new  KeyMaps.remove
    PathCompareCollection.new  PathCompareCollection.remove  ScriptDirectoryCollection.new
    ScriptDirectoryCollection.remove  StudioLights.load  StudioLights.new  StudioLights.remove
    UserExtensionRepoCollection.new  UserExtensionRepoCollection.remove
    """.split()
)

# These take a path, or are named like a function that touches files, but only read or stay in memory.
HARMLESS = """
    AssetLibrary.online_assets_cache_path  BlendData.pack_linked_ids_hierarchy  BlendData*.load  CacheFileLayers.new
    FCurve.bake  Gizmo.draw_preset_*  Image.buffers_free  Image.gl_free  *.pack  *.reload  *.reload_if_needed
    Mesh.free_*  MovieTracking*.delete_frame  Node.free  Object.cache_release  Panel.draw_header_preset
    RenderEngine.bake  RenderEngine.free_blender_memory  Render*.load_from_file  RenderSettings.frame_path
    *.invalidate_cache  *Elements.append  *.new_image  *.new_movie  *.new_sound
    ShaderNodeTexPointDensity.cache_point_density  SpaceFileBrowser.activate_file_by_relative_path  Text.write
    UILayout.*  WindowManager.asset_library_status_*  WindowManager.tag_script_reload  Xr*Paths.*
""".split()

_JUDGED = WRITERS.keys() | CHANGE_PREFERENCES
NAMES = frozenset(function.partition(".")[2] for function in _JUDGED)


def is_blender_function(function: Any) -> bool:
    return type(function).__name__ == "bpy_func"


def is_judged(function: Any) -> bool:
    """Tell by the function alone, since a script may have given it another name."""
    if is_blender_function(function):
        return repr(function).removeprefix("<bpy_func ").removesuffix("()>") in _JUDGED
    return f"{_struct_name(getattr(function, '__self__', None))}.{getattr(function, '__name__', '')}" in _JUDGED


def of_function(owner: Any, name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> list[Effect]:
    if owner is None:
        return _of_alias(name, arguments, options)
    function = f"{_struct_name(owner)}.{name}"
    if function in CHANGE_PREFERENCES:
        return [Effect("preferences", function)]
    return WRITERS[function](owner, arguments, options) if function in WRITERS else []


def _of_alias(name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> list[Effect]:
    """Blender's functions do not tell whose they are, so only their arguments can give a path."""
    if name == "write":
        return _write_blender_path(None, arguments, options)
    if not name:  # nor do they have names
        path = _path(arguments, options) if len(arguments) < 2 else ""
        return on_each("write", [path]) if path else [Effect("write", "files or preferences, through an alias")]
    if name == "unpack":
        return [Effect("write", "the files that it unpacks")]
    if name in ("save", "save_render") or name.startswith("debug_"):
        return _write_given_file(None, arguments, options)
    return [Effect("preferences", f"{name}()")]


def _struct_name(owner: Any) -> str:
    if isinstance(owner, ModuleType):
        return owner.__name__
    if not isinstance(owner, (bpy.types.bpy_struct, bpy.types.bpy_prop_collection, type)):
        return ""
    struct = getattr(owner, "bl_rna", None) or getattr(owner, "rna_type", None)
    return str(struct.identifier) if struct else ""
