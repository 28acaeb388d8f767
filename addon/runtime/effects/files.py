"""The files that saving, exporting and unpacking write."""

import os
from collections.abc import Iterable
from typing import Any

import bpy

from .effect import Effect, files_starting, on_each, on_series, resolve
from .renders import with_extension

Options = dict[str, Any]

# Where each kind of data goes when it is unpacked beside the .blend.
_UNPACK_FOLDERS = {"Image": "textures", "Sound": "sounds", "VectorFont": "fonts", "Volume": "volumes"}


def given_file(options: Options) -> list[Effect]:
    """Exporters take the path as it is, and do not know //."""
    return on_each("write", [options["filepath"]])


def given_blender_path(options: Options) -> list[Effect]:
    return on_each("write", [resolve(options["filepath"])])


def save_blend(options: Options) -> list[Effect]:
    """Like the exporters, saving does not know //."""
    path = os.path.realpath(options.get("filepath") or bpy.data.filepath or "untitled.blend")
    if options.get("incremental"):  # Blender picks a name that is free
        return [Effect("save", f"a numbered copy of {path}")]
    found = on_each("save", [path])
    # Each earlier version moves up by one, and the oldest is lost.
    newer = path
    for version in range(1, bpy.context.preferences.filepaths.save_version + 1):
        if os.path.exists(newer):
            found += on_each("write", [f"{path}{version}"])
        newer = f"{path}{version}"
    return found


def export_obj(options: Options) -> list[Effect]:
    stem, extension = os.path.splitext(options["filepath"])
    stems = [stem]
    if options.get("export_animation") or options.get("use_animation"):
        scene = bpy.context.scene
        frames = range(options.get("start_frame", scene.frame_start), options.get("end_frame", scene.frame_end) + 1)
        digits = 4 if bpy.app.version >= (4, 0) else 1
        stems, extension = [f"{stem}{frame:0{digits}d}" for frame in frames], ".obj"
    found = on_series("write", (stem + extension for stem in stems))
    if options.get("export_materials", options.get("use_materials", True)):
        found += on_series("write", (stem + ".mtl" for stem in stems))
        found += _copied_textures(options, os.path.dirname(stem))
    return found


def export_fbx(options: Options) -> list[Effect]:
    path = options["filepath"]
    if options.get("batch_mode", "OFF") != "OFF":
        return on_each("write", [os.path.dirname(path)])
    textures = [] if options.get("embed_textures") else _copied_textures(options, os.path.splitext(path)[0] + ".fbm")
    return given_file(options) + textures


def export_gltf(options: Options) -> list[Effect]:
    layout = options.get("export_format") or "GLB"
    stem, extension = os.path.splitext(options["filepath"])
    if extension.lower() not in (".glb", ".gltf"):
        stem += extension
    if layout != "GLTF_SEPARATE":
        return on_each("write", [stem + (".glb" if layout == "GLB" else ".gltf")])
    # Textures are left out: Python writes them, so each is seen when its turn comes.
    return on_each("write", [stem + ".gltf", stem + ".bin"])


def export_stl(options: Options) -> list[Effect]:
    if not options.get("use_batch") and options.get("batch_mode", "OFF") == "OFF":
        return given_file(options)
    only_selected = options.get("export_selected_objects") or options.get("use_selection")
    objects: Iterable[Any] = bpy.context.selected_objects if only_selected else bpy.context.scene.objects
    stem = options["filepath"].removesuffix(".stl")
    if options.get("use_batch"):  # the older exporter writes a file even for a light
        objects = [obj for obj in objects if obj.type in ("MESH", "CURVE", "SURFACE", "FONT", "META")]
    names = (
        obj.name.replace(" ", "_") if options.get("use_batch") else bpy.path.clean_name(obj.name) for obj in objects
    )
    return on_series("write", (f"{stem}{name}.stl" for name in names))


def export_usd(options: Options) -> list[Effect]:
    textures = os.path.join(os.path.dirname(options["filepath"]), "textures")
    copies = options.get("export_textures", True) and options.get("export_materials", True) and _texture_names()
    return given_file(options) + on_each("write", [textures] if copies else [])


def export_collection(options: Options) -> list[Effect]:
    exporters = list(bpy.context.collection.exporters)
    return _run_exporters([exporters[options["index"]]] if "index" in options else exporters)


def export_all_collections(_options: Options) -> list[Effect]:
    collections = bpy.context.scene.collection.children_recursive
    return _run_exporters(exporter for collection in collections for exporter in collection.exporters)


def _run_exporters(exporters: Iterable[Any]) -> list[Effect]:
    found = []
    for exporter in exporters:
        properties = exporter.export_properties
        options = {name: getattr(properties, name) for name in properties.keys() if hasattr(properties, name)}
        options["filepath"] = resolve(properties.filepath)
        by_extension = {".obj": export_obj, ".fbx": export_fbx, ".gltf": export_gltf, ".stl": export_stl}
        found += by_extension.get(os.path.splitext(options["filepath"])[1].lower(), given_file)(options)
    return found


def _copied_textures(options: Options, folder: str) -> list[Effect]:
    if options.get("path_mode") != "COPY":
        return []
    originals = {resolve(image.filepath, image) for image in bpy.data.images}
    copies = (os.path.realpath(os.path.join(folder, name)) for name in _texture_names())
    return on_each("write", (path for path in copies if path not in originals))


def _texture_names() -> list[str]:
    return [bpy.path.basename(image.filepath) for image in bpy.data.images if image.filepath and image.users]


def save_image(image: Any, path: str = "") -> list[Effect]:
    if not path and not image.filepath_raw:
        return []  # Blender refuses
    return on_each("write", _tiles(image, resolve(path or image.filepath_raw, image)))


def save_shown_image(options: Options) -> list[Effect]:
    image = bpy.context.edit_image
    if image.packed_file and not options.get("filepath"):
        return []  # it is packed again
    return save_image(image, options.get("filepath", ""))


def save_modified_images(_options: Options) -> list[Effect]:
    images = (image for image in bpy.data.images if image.is_dirty and not image.packed_file)
    return [effect for image in images if image.source != "GENERATED" for effect in save_image(image)]


def save_image_sequence(_options: Options) -> list[Effect]:
    stem = os.path.splitext(resolve(bpy.context.edit_image.filepath))[0]
    return on_series("write", files_starting(stem.rstrip("0123456789")))


def _tiles(image: Any, path: str) -> list[str]:
    if image.source != "TILED":
        return [path]
    paths = []
    for tile in image.tiles:
        row, column = divmod(tile.number - 1001, 10)
        paths.append(path.replace("<UDIM>", str(tile.number)).replace("<UVTILE>", f"u{column + 1}_v{row + 1}"))
    return paths


def save_text(_options: Options) -> list[Effect]:
    return on_each("write", [resolve(bpy.context.edit_text.filepath)])


def unpack(block: Any, method: str) -> list[Effect]:
    if not block.packed_file or method in ("REMOVE", "KEEP"):
        return []
    is_image = isinstance(block, bpy.types.Image)
    paths = []
    for original in [packed.filepath for packed in block.packed_files] if is_image else [block.filepath]:
        name = bpy.path.basename(original)
        if not name:
            name = with_extension(block.name, block.file_format) if is_image else block.name
        local = f"//{_UNPACK_FOLDERS[block.bl_rna.identifier]}/{name}"
        paths.append(resolve(local if method.endswith("LOCAL") or not original else original, block))
    return on_each("write", (path for path in paths if method.startswith("WRITE") or not os.path.exists(path)))


def unpack_all(options: Options) -> list[Effect]:
    return _unpack_blocks(_packable(), options)


def unpack_named(options: Options) -> list[Effect]:
    name = options.get("id") or options.get("id_name") or bpy.context.edit_image.name
    return _unpack_blocks((block for block in _packable() if block.name == name), options)


def unpack_libraries(_options: Options) -> list[Effect]:
    return on_each("write", (resolve(library.filepath) for library in bpy.data.libraries if library.packed_file))


def _packable() -> list[Any]:
    data = bpy.data
    return [block for block in (*data.images, *data.sounds, *data.fonts, *data.volumes) if not block.library]


def _unpack_blocks(blocks: Iterable[Any], options: Options) -> list[Effect]:
    return [effect for block in blocks for effect in unpack(block, options.get("method", "USE_LOCAL"))]
