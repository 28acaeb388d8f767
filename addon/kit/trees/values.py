"""Plain values of sockets and settings: reading them, and writing them with errors that name the remedy."""

import functools
import re
from typing import Any

import bpy
from mathutils import Color

from ..base.find import listing, near
from .names import squashed


def plain(value: Any) -> Any:
    """A copy that outlives its owner and can be compared."""
    if isinstance(value, (str, set, bpy.types.bpy_struct)) or not hasattr(value, "__len__"):
        return value
    return tuple(plain(part) for part in value)


@functools.cache
def _collections() -> dict[str, str]:
    properties: Any = bpy.types.BlendData.bl_rna.properties
    return {one.fixed_type.identifier: one.identifier for one in properties if one.type == "COLLECTION"}


def collection_of(struct: Any) -> str:
    """The name of the collection in bpy.data for this RNA type, or "" if it is not a datablock's."""
    while struct and struct.identifier not in _collections():
        struct = struct.base
    return _collections()[struct.identifier] if struct else ""


def datablock(collection: str, name: str) -> Any:
    blocks = getattr(bpy.data, collection)
    if name not in blocks:
        raise ValueError(f"D.{collection} has no {name!r} ({near(name, blocks.keys())})")
    return blocks[name]


def colour(value: Any) -> tuple[float, ...]:
    """Linear RGBA from a grey, RGB, RGBA or an sRGB "#rrggbb"."""
    if isinstance(value, str):
        if not re.fullmatch("#[0-9a-fA-F]{6}", value):
            raise ValueError(f'{value!r} is not a colour: give (r, g, b) or "#rrggbb"')
        value = Color([part / 255 for part in bytes.fromhex(value[1:])]).from_srgb_to_scene_linear()
    if isinstance(value, (int, float)):
        value = (value,) * 3
    return (*value, 1.0) if len(value) == 3 else tuple(value)


def fitted(rule: Any, value: Any) -> Any:
    """The value in the form that an RNA property takes."""
    if rule.type == "POINTER" and isinstance(value, str):
        return datablock(collection_of(rule.fixed_type), value)
    length = getattr(rule, "array_length", 0)
    if length == 4 and rule.subtype.startswith("COLOR"):
        return colour(value)
    if length and isinstance(value, (int, float)):
        return (value,) * length
    if rule.type == "INT" and isinstance(value, float) and value.is_integer():
        return int(value)
    return value


def write(owner: Any, name: str, value: Any, label: str) -> None:
    """Set a property. Label is what an error calls it."""
    rule = owner.bl_rna.properties.get(name)
    if rule is None:
        raise ValueError(f"{label} takes no value: give it a node")
    try:
        setattr(owner, name, fitted(rule, value))
    except (TypeError, ValueError) as error:
        if rule.type != "ENUM" or not isinstance(value, str):
            raise ValueError(f"{label} cannot be {value!r}: {str(error).removeprefix('bpy_struct: ')}") from None
        # Only the error lists the choices that depend on the node's state.
        choices = re.findall(r"'([^']*)'", str(error).partition(" not found in ")[2])
        labels = {squashed(item.name): item.identifier for item in rule.enum_items if item.identifier in choices}
        meant = (labels | {squashed(choice): choice for choice in choices}).get(squashed(value))
        if meant is None:
            raise (ValueError if choices else NoChoicesYet)(
                f"{label} cannot be {value!r}; it takes {listing(choices, 50) or 'nothing yet'}"
            ) from None
        setattr(owner, name, meant)


class NoChoicesYet(ValueError):
    """A menu has no choices until it is linked to a Menu Switch."""


def type_of(value: Any) -> str:
    """The type of socket that carries a value, as in NodeSocket.type."""
    if isinstance(value, bpy.types.NodeSocket):
        return str(value.type)
    if isinstance(value, bpy.types.ID):
        return collection_of(value.bl_rna).removesuffix("s").upper()
    if isinstance(value, str):
        return "RGBA" if re.fullmatch("#[0-9a-fA-F]{6}", value) else "STRING"
    if hasattr(value, "__len__"):
        return "RGBA" if len(value) == 4 or isinstance(value, Color) else "VECTOR"
    return {bool: "BOOLEAN", int: "INT"}.get(type(value), "VALUE")
