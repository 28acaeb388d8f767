"""Values as Python text."""

import json
import math
from typing import Any

import bpy

from .values import collection_of, plain


class Code(str):
    """Text that is printed without quotes."""


def literal(value: Any) -> str:
    if isinstance(value, Code):
        return value
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False) if value.isprintable() else repr(value)
    if isinstance(value, float):
        return f"{value:.6g}" if math.isfinite(value) else f'float("{value}")'
    if isinstance(value, bpy.types.ID):
        return f"D.{collection_of(value.bl_rna)}[{literal(value.name)}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(key)}: {literal(part)}" for key, part in value.items()) + "}"
    if isinstance(value, (tuple, list)):
        inner = ", ".join(map(literal, value))
        return f"[{inner}]" if isinstance(value, list) or len(value) == 1 else f"({inner})"
    return repr(value)


def call(function: str, positional: list[Any], keywords: dict[str, Any]) -> str:
    parts = [*map(literal, positional), *(f"{key}={literal(value)}" for key, value in keywords.items())]
    return f"{function}({', '.join(parts)})"


def without_alpha(shade: Any) -> Any:
    return shade[:3] if len(shade) == 4 and shade[3] == 1 else shade


def value_of(socket: Any) -> Any:
    value = plain(getattr(socket, "default_value", None))
    return without_alpha(value) if socket.type == "RGBA" else value
