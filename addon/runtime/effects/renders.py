"""The files that a render writes."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

import bpy

from .effect import Effect, on_each, on_series, resolve

# The first extension of each format is the one that Blender adds.
_EXTENSIONS = {
    "AVIF": (".avif",),
    "BMP": (".bmp",),
    "CINEON": (".cin",),
    "DPX": (".dpx",),
    "HDR": (".hdr",),
    "IRIS": (".rgb",),
    "JPEG": (".jpg", ".jpeg"),
    "JPEG2000": (".jp2", ".j2c"),
    "OPEN_EXR": (".exr",),
    "OPEN_EXR_MULTILAYER": (".exr",),
    "PNG": (".png",),
    "TARGA": (".tga",),
    "TARGA_RAW": (".tga",),
    "TIFF": (".tif", ".tiff"),
    "WEBP": (".webp",),
}
_IMAGE_EXTENSIONS = {extension for extensions in _EXTENSIONS.values() for extension in extensions}
_LAST_HASHES = re.compile(r"#+(?=[^#]*$)")


def render(options: dict[str, Any]) -> list[Effect]:
    scene = bpy.data.scenes.get(options.get("scene") or "") or bpy.context.scene
    found = _main_output(scene, options)
    if scene.render.use_compositing:
        for node in _file_output_nodes(_compositor(scene)):
            found += _node_output(scene, node, options)
    return found


def viewport_render(options: dict[str, Any]) -> list[Effect]:
    return _main_output(bpy.context.scene, options)


def denoise_animation(options: dict[str, Any]) -> list[Effect]:
    scene = bpy.context.scene
    pattern = options.get("output_filepath") or options.get("input_filepath") or scene.render.filepath
    return on_series("write", (_numbered(resolve(pattern), frame, "OPEN_EXR") for frame in _frames(scene, {})))


def with_extension(path: str, file_format: str) -> str:
    """Blender keeps a fitting extension, replaces that of another format, and otherwise adds one."""
    fitting = _EXTENSIONS.get(file_format, ("",))
    stem, extension = os.path.splitext(path)
    if extension.lower() in fitting:
        return path
    return (stem if extension.lower() in _IMAGE_EXTENSIONS else path) + fitting[0]


def _frames(scene: Any, options: dict[str, Any]) -> Sequence[int]:
    first, last = options.get("frame_start", scene.frame_start), options.get("frame_end", scene.frame_end)
    return range(first, last + 1, scene.frame_step)


def _main_output(scene: Any, options: dict[str, Any]) -> list[Effect]:
    settings = scene.render
    if options.get("animation"):
        frames = [scene.frame_start] if settings.is_movie_format else _frames(scene, options)
        paths = _per_view(scene, settings.image_settings, [settings.frame_path(frame=frame) for frame in frames])
        if not settings.use_overwrite and not settings.is_movie_format:
            paths = [path for path in paths if not os.path.exists(path)]
        return on_series("write", paths)
    if options.get("write_still"):
        return on_each("write", _per_view(scene, settings.image_settings, [_still_path(scene)]))
    return []


def _still_path(scene: Any) -> str:
    settings = scene.render
    if "#" in os.path.basename(settings.filepath):
        path = _expand(settings.filepath, scene)
    else:  # frame_path knows all the templates, but adds a number that a still does not get
        path = settings.frame_path(frame=scene.frame_current)
        path = path[: path.rfind(f"{scene.frame_current:04d}")]
        if not os.path.basename(path) and bpy.app.version >= (5, 0):
            path += "Untitled"
    return with_extension(path, settings.image_settings.file_format) if settings.use_file_extension else path


def _per_view(scene: Any, image_format: Any, paths: list[str]) -> list[str]:
    settings = scene.render
    if not settings.use_multiview or image_format.views_format != "INDIVIDUAL":
        return paths
    views = settings.stereo_views if settings.views_format == "STEREO_3D" else settings.views
    suffixes = [view.file_suffix for view in views if view.use]
    if len(suffixes) < 2:
        return paths
    return [stem + suffix + extension for stem, extension in map(os.path.splitext, paths) for suffix in suffixes]


def _compositor(scene: Any) -> Any:
    if hasattr(scene, "compositing_node_group"):
        return scene.compositing_node_group
    return scene.node_tree if scene.use_nodes else None


def _file_output_nodes(tree: Any) -> Iterator[Any]:
    for node in tree.nodes if tree else ():
        if node.mute:
            continue
        if node.type == "OUTPUT_FILE":
            yield node
        else:
            yield from _file_output_nodes(getattr(node, "node_tree", None))


def _node_output(scene: Any, node: Any, options: dict[str, Any]) -> list[Effect]:
    animation = bool(options.get("animation"))
    frames = _frames(scene, options) if animation else [scene.frame_current]
    adds_extension = getattr(node, "use_file_extension", scene.render.use_file_extension)
    found = []
    for pattern, image_format in _node_patterns(node):
        path = _expand(pattern, scene, node)
        file_format = image_format.file_format if adds_extension else ""
        if animation or hasattr(node, "base_path") or "#" in os.path.basename(path):
            paths = [_numbered(path, frame, file_format) for frame in frames]
        else:  # since Blender 5, a still gets a number only where it asks for one
            paths = [with_extension(path, file_format) if file_format else path]
        found += on_series("write", _per_view(scene, image_format, paths))
    return found


def _node_patterns(node: Any) -> Iterator[tuple[str, Any]]:
    """Yield each path that the node writes to, still without frame and extension, and its format."""
    has_slots = hasattr(node, "base_path")
    start = node.base_path if has_slots else os.path.join(node.directory, node.file_name)
    if node.format.file_format == "OPEN_EXR_MULTILAYER":
        yield start, node.format
    elif has_slots:
        for slot, socket in zip(node.file_slots, node.inputs, strict=False):
            if socket.is_linked or bpy.app.version >= (4, 0):
                path = os.path.join(start, slot.path.lstrip("/"))
                yield path, node.format if slot.use_node_format else slot.format
    else:
        for item in node.file_output_items:
            yield start + item.name, item.format if item.override_node_format else node.format


def _expand(path: str, scene: Any, node: Any = None) -> str:
    """Fill in the templates that name things. A last slash stays, because the frame number follows it."""
    if bpy.app.version >= (4, 5):
        names = {
            "blend_name": os.path.splitext(os.path.basename(bpy.data.filepath))[0] or "Unsaved",
            "blend_dir": os.path.dirname(bpy.data.filepath),
            "scene_name": scene.name,
            "camera_name": scene.camera.name if scene.camera else "",
            "node_name": node.name if node else "",
        }
        path = re.sub(r"\{(\w+)\}", lambda match: names.get(match[1], match[0]), path)
    return str(bpy.path.abspath(path))


def _numbered(path: str, frame: int, file_format: str) -> str:
    folder, name = os.path.split(path)
    name = _LAST_HASHES.sub(lambda hashes: str(frame).zfill(len(hashes[0])), name if "#" in name else name + "####")
    return os.path.join(folder, with_extension(name, file_format) if file_format else name)
