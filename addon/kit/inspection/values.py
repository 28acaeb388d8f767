"""Settings and datablocks in few words."""

import math
import os
from collections.abc import Iterable, Iterator
from typing import Any

import bpy

from ..base.find import listing
from ..base.measure import brief

_NOT_SETTINGS = tuple("name rna_type show_ open_ is_ active use_pin use_fake tag use_extra texspace".split())


def text_of(value: Any) -> str:
    """Like brief, but a tiny number keeps its digits and a path stays whole."""
    if isinstance(value, float) and 1e-6 < abs(value) < 0.01:
        return f"{value:.3g}"
    if isinstance(value, set):
        return "{" + ", ".join(map(repr, sorted(value))) + "}"
    return repr(value) if isinstance(value, str) else brief(value)


def degrees(angles: Any) -> str:
    return brief(math.degrees(angles) if isinstance(angles, float) else list(map(math.degrees, angles)), 2) + "°"


def assignment(struct: Any, name: str) -> str:
    value = getattr(struct, name)
    is_angle = struct.bl_rna.properties[name].unit == "ROTATION"
    return f"{name}={degrees(value) if is_angle else text_of(value)}"


def named_settings(struct: Any, names: str) -> list[str]:
    """Those of these space-separated settings that this Blender has, whatever their values."""
    return [assignment(struct, name) for name in names.split() if name in struct.bl_rna.properties]


def changed_settings(struct: Any, skip: Iterable[str] = ()) -> Iterator[str]:
    """The values that differ from their defaults."""
    for prop in struct.bl_rna.properties:
        name = prop.identifier
        hidden = prop.is_readonly or prop.is_hidden or getattr(prop, "is_deprecated", False)
        if hidden or prop.type == "COLLECTION" or name in skip or name.startswith(_NOT_SETTINGS):
            continue
        is_matrix = getattr(prop, "array_length", 0) == 16
        if not is_matrix and text_of(getattr(struct, name)) != text_of(_default(prop)):
            yield assignment(struct, name)


def settings(struct: Any, skip: Iterable[str] = ()) -> str:
    """The first dozen values that differ from their defaults."""
    return listing(changed_settings(struct, skip))


def all_settings(struct: Any, always: str = "", skip: Iterable[str] = ()) -> str:
    """The settings named in always, then every other that differs from its default."""
    return ", ".join([*named_settings(struct, always), *changed_settings(struct, [*always.split(), *skip])])


def _default(prop: Any) -> Any:
    if prop.type == "ENUM" and not prop.enum_items:
        return ""  # its choices are made at run time, and asking for the default prints a warning
    if getattr(prop, "is_enum_flag", False):
        return prop.default_flag
    return prop.default_array if getattr(prop, "is_array", False) else getattr(prop, "default", None)


def provenance(block: Any) -> str:
    """A remark to follow the name of a datablock that comes from another file, or else nothing."""
    if block.library:
        missing = ", missing" * getattr(block, "is_missing", False)
        return f" (linked from {block.library.filepath}, so read-only{missing})"
    return " (library override)" if block.override_library else ""


def custom_properties(owner: Any) -> Iterator[str]:
    registered = owner.bl_rna.properties
    if pairs := [f"{key}={brief(value)}" for key, value in owner.items() if key not in registered]:
        yield "custom properties: " + ", ".join(pairs)


def is_missing(block: Any) -> bool:
    """Whether the file of an image, a library or the like is not there. Of UDIM tiles, the first counts."""
    if getattr(block, "packed_file", None) or getattr(block, "source", "") in ("GENERATED", "VIEWER"):
        return False
    path = bpy.path.abspath(block.filepath, library=block.library)
    for tile in getattr(block, "tiles", ())[:1]:
        row, place = divmod(tile.number - 1001, 10)
        path = path.replace("<UDIM>", str(tile.number)).replace("<UVTILE>", f"u{place + 1}_v{row + 1}")
    return not os.path.exists(path)
