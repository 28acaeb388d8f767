"""The compiled libraries that come with Blender write files without Python's seeing it, so their calls are judged."""

import os
from types import ModuleType
from typing import Any

from .effect import Effect, on_each

# Each function that writes, with the packages that have one of this name.
_WRITERS = {
    "write": ("aud", "OpenImageIO", "openvdb", "pyopenvdb"),
    "open": ("OpenImageIO",),
    "writeToXmlFile": ("MaterialX",),
    "CreateNew": ("pxr",),
    "Export": ("pxr",),
    "Save": ("pxr",),
}
_OPEN_TO_READ = "ImageInput"


def is_writer(owner: Any, name: str) -> bool:
    if name not in _WRITERS:
        return False
    if isinstance(owner, ModuleType):
        return owner.__name__.partition(".")[0] in _WRITERS[name]
    kind = owner if isinstance(owner, type) else type(owner)
    return kind.__module__.partition(".")[0] in _WRITERS[name] and kind.__name__ != _OPEN_TO_READ


def of_writer(owner: Any, name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> list[Effect]:
    if name == "Save":  # of a USD stage or layer, which knows its own files
        layers = owner.GetUsedLayers() if hasattr(owner, "GetUsedLayers") else [owner]
        return on_each("write", [layer.realPath for layer in layers if layer.dirty and layer.realPath])
    paths = [str(value) for value in (*arguments, *options.values()) if isinstance(value, (str, os.PathLike))]
    return on_each("write", paths[:1])
