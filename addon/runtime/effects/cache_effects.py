"""The files that bakes write and delete. A bake that stays in memory has no effect."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import Any

import bpy

from .effect import Effect, files_starting, on_each, on_series, resolve
from .renders import with_extension

Options = dict[str, Any]

# Freeing a stage also frees the stages that were made from it.
_FLUID_FOLDERS = {
    "all": ("config", "data", "noise", "mesh", "particles", "guiding", "script"),
    "data": ("config", "data", "noise", "mesh", "particles", "script"),
    "guides": ("guiding",),
    "mesh": ("mesh",),
    "noise": ("noise",),
    "particles": ("particles",),
}


def bake_point_cache(_options: Options) -> list[Effect]:
    return _bake_point_caches([_chosen_point_cache()])


def bake_all_point_caches(_options: Options) -> list[Effect]:
    return _bake_point_caches(cache for cache in _scene_point_caches() if not cache.is_baked)


def free_point_cache(_options: Options) -> list[Effect]:
    return point_cache_loss(_chosen_point_cache())


def free_all_point_caches(_options: Options) -> list[Effect]:
    """The files of a freed bake go at the next change to the simulation."""
    return [effect for cache in _scene_point_caches() for effect in point_cache_loss(cache)]


def point_cache_loss(cache: Any) -> list[Effect]:
    if not _is_on_disk(cache):
        return []
    name = cache.name or cache.id_data.name.encode().hex().upper()
    frame_file = re.compile(rf"{re.escape(name)}_\d{{6}}(_0*{max(cache.index, 0)})?\.bphys")
    files = files_starting(os.path.join(_point_cache_folder(cache), name))
    return on_series("delete", (path for path in files if frame_file.fullmatch(os.path.basename(path))))


def _chosen_point_cache() -> Any:
    context: Any = bpy.context
    return context.point_cache


def _bake_point_caches(caches: Iterable[Any]) -> list[Effect]:
    return on_each("write", (_point_cache_folder(cache) for cache in caches if _is_on_disk(cache)))


def _is_on_disk(cache: Any) -> bool:
    return bool(cache.use_external or (cache.use_disk_cache and bpy.data.filepath))


def _point_cache_folder(cache: Any) -> str:
    if cache.use_external:
        return resolve(cache.filepath, cache.id_data)
    library = cache.id_data.library if cache.use_library_path else None
    return _default_cache_folder(bpy.path.abspath(library.filepath) if library else bpy.data.filepath)


def _default_cache_folder(blend: str) -> str:
    folder, name = os.path.split(blend)
    return os.path.join(folder, "blendcache_" + os.path.splitext(name)[0])


def _scene_point_caches() -> Iterator[Any]:
    scene = bpy.context.scene
    if scene.rigidbody_world:
        yield scene.rigidbody_world.point_cache
    for obj in scene.objects:
        for modifier in obj.modifiers:
            if modifier.type in ("CLOTH", "SOFT_BODY"):
                yield modifier.point_cache
            elif modifier.type == "PARTICLE_SYSTEM":
                yield modifier.particle_system.point_cache
            elif modifier.type == "DYNAMIC_PAINT" and modifier.canvas_settings:
                yield from (surface.point_cache for surface in modifier.canvas_settings.canvas_surfaces)


def bake_nodes(options: Options) -> list[Effect]:
    found = []
    for modifier, bake in _node_bakes(options):
        target = modifier.bake_target if getattr(bake, "bake_target", "") == "INHERIT" else None
        if (target or getattr(bake, "bake_target", "DISK")) == "DISK":
            found += on_each("write", [_node_bake_folder(modifier, bake)])
        else:  # a packed bake takes the place of one on disk
            found += _node_bake_loss(modifier, bake)
    return found


def unpack_node_bake(options: Options) -> list[Effect]:
    found = []
    for modifier, bake in _node_bakes(options):
        is_local = options.get("method", "USE_LOCAL").endswith("LOCAL")
        folder = os.path.join(_default_modifier_folder(modifier), str(bake.bake_id))
        found += on_each("write", [folder if is_local else _node_bake_folder(modifier, bake)])
    return found


def delete_node_bakes(options: Options) -> list[Effect]:
    return [effect for modifier, bake in _node_bakes(options) for effect in _node_bake_loss(modifier, bake)]


def _node_bakes(options: Options) -> Iterator[tuple[Any, Any]]:
    """Yield the modifier and the bake that the options name, or else every simulation of the chosen objects."""
    is_single = "bake_id" in options
    objects: Iterable[Any]
    if is_single:
        objects = [obj for obj in bpy.data.objects if obj.session_uid == options.get("session_uid")]
    else:
        objects = bpy.context.selected_objects if options.get("selected") else [bpy.context.active_object]
    for obj in filter(None, objects):
        for modifier in obj.modifiers:
            for bake in getattr(modifier, "bakes", ()):
                if not is_single or (modifier.name, bake.bake_id) == (options.get("modifier_name"), options["bake_id"]):
                    yield modifier, bake


def _node_bake_loss(modifier: Any, bake: Any) -> list[Effect]:
    parts = (os.path.join(_node_bake_folder(modifier, bake), part) for part in ("blobs", "meta"))
    return on_each("delete", filter(os.path.isdir, parts))


def _node_bake_folder(modifier: Any, bake: Any) -> str:
    if bake.use_custom_path and bake.directory:
        return resolve(bake.directory, modifier.id_data)
    chosen = modifier.bake_directory
    return os.path.join(
        resolve(chosen, modifier.id_data) if chosen else _default_modifier_folder(modifier), str(bake.bake_id)
    )


def _default_modifier_folder(modifier: Any) -> str:
    return os.path.join(_default_cache_folder(bpy.data.filepath), f"{modifier.id_data.name}_{modifier.name}")


def bake_fluid(_options: Options) -> list[Effect]:
    domain = _modifier("FLUID").domain_settings
    return on_each("write", [resolve(domain.cache_directory, domain.id_data)])


def free_fluid(stage: str, _options: Options) -> list[Effect]:
    return fluid_loss(_modifier("FLUID").domain_settings, stage)


def fluid_loss(domain: Any, stage: str = "all") -> list[Effect]:
    root = resolve(domain.cache_directory, domain.id_data)
    folders = (os.path.join(root, name) for name in _FLUID_FOLDERS[stage])
    return on_each("delete", (folder for folder in folders if files_starting(folder + os.sep)))


def bake_ocean(options: Options) -> list[Effect]:
    if options.get("free"):  # that leaves the files
        return []
    return on_each("write", [resolve(bpy.context.object.modifiers[options["modifier"]].filepath)])


def bake_dynamic_paint(_options: Options) -> list[Effect]:
    surface = _modifier("DYNAMIC_PAINT").canvas_settings.canvas_surfaces.active
    return on_each("write", [resolve(surface.image_output_path)])


def bake_texture(options: Options) -> list[Effect]:
    settings = bpy.context.scene.render.bake

    def chosen(name: str) -> Any:
        return options.get(name, getattr(settings, name))

    if chosen("save_mode") != "EXTERNAL" or chosen("target") != "IMAGE_TEXTURES":
        return []
    path = with_extension(resolve(chosen("filepath")), settings.image_settings.file_format)
    if chosen("use_automatic_name") or chosen("use_split_materials"):  # these add to the name
        return on_each("write", [path, *files_starting(os.path.splitext(path)[0] + "_")])
    return on_each("write", [path])


def clip_proxies(kind: str, _options: Options) -> list[Effect]:
    clip = bpy.context.edit_movieclip
    folder, name = os.path.split(resolve(clip.filepath, clip))
    root = resolve(clip.proxy.directory) if clip.use_proxy_custom_directory else os.path.join(folder, "BL_proxy")
    return on_each(kind, [os.path.join(root, name)])


def strip_proxies(_options: Options) -> list[Effect]:
    editor: Any = bpy.context.scene.sequence_editor
    folders = []
    for strip in editor.strips_all if hasattr(editor, "strips_all") else editor.sequences_all:
        if not (strip.select and getattr(strip, "use_proxy", False)):
            continue
        source = resolve(strip.filepath) if strip.type == "MOVIE" else os.path.join(resolve(strip.directory), "images")
        root = os.path.join(os.path.dirname(source), "BL_proxy")
        if editor.proxy_storage == "PROJECT":
            root = resolve(editor.proxy_dir or "//BL_proxy")
        elif strip.proxy.use_proxy_custom_directory:
            root = resolve(strip.proxy.directory)
        folders.append(os.path.join(root, os.path.basename(source)))
    return on_each("write", folders)


def _modifier(kind: str) -> Any:
    return {modifier.type: modifier for modifier in bpy.context.object.modifiers}[kind]
