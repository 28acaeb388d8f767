"""A recipe's values as properties that a panel can draw.

They belong to the window manager and store nothing, so they reach neither the file nor the undo history.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import bpy

from ..recipes.values import Value

# The names of a recipe and of one of its values.
Key = tuple[str, str]
_LARGEST_INT = 2**31 - 1
_PRECISION = 3


class Fields:
    def __init__(self, read: Callable[[Key], Any], write: Callable[[Key, Any], None]) -> None:
        self._read, self._write = read, write
        self._fields: dict[Key, tuple[str, Value]] = {}
        self._made = 0

    def property_name(self, key: Key) -> str | None:
        return self._fields[key][0] if key in self._fields else None

    def match(self, values: dict[Key, Value]) -> bool:
        """Add and remove properties, and say whether any changed. One that still fits stays: it may be in a drag."""
        gone = [key for key, (_, old) in self._fields.items() if key not in values or not _fits(old, values[key])]
        for key in gone:
            delattr(bpy.types.WindowManager, self._fields.pop(key)[0])
        new = [key for key in values if key not in self._fields]
        for key in new:
            self._made += 1
            name = f"burin_value_{self._made}"
            setattr(bpy.types.WindowManager, name, self._property(key, values[key]))
            self._fields[key] = name, values[key]
        return bool(gone or new)

    def _property(self, key: Key, value: Value) -> Any:
        def current() -> Any:
            now = self._read(key)  # an undo may have changed the recipe since the last match
            return now if _shape(now) == _shape(value.value) else value.value

        def get(_owner: Any) -> Any:
            return _to_field(value, current())

        def put(_owner: Any, given: Any) -> None:
            self._write(key, _from_field(value, given, current()))

        define, options = _definition(value)
        return define(name=value.name, description="Rebuilds the recipe", options=set(), get=get, set=put, **options)


def _shape(value: Any) -> object:
    if isinstance(value, list):
        return len(value)
    if isinstance(value, str):
        return str, value.startswith("#") and len(value) == len("#aa5500")
    return float if type(value) is int else type(value)


def _fits(old: Value, new: Value) -> bool:
    return _shape(old.value) == _shape(new.value) and replace(old, value=None) == replace(new, value=None)


def _definition(value: Value) -> tuple[Any, dict[str, Any]]:
    if value.choices:
        items = [(str(index), str(choice), "") for index, choice in enumerate(value.choices)]
        return bpy.props.EnumProperty, {"items": items}
    if value.kind == "bool":
        return bpy.props.BoolProperty, {}
    if value.kind == "string":
        return bpy.props.StringProperty, {}
    if value.kind == "color":
        size, subtype = (3, "COLOR_GAMMA") if isinstance(value.value, str) else (len(value.value), "COLOR")
        return bpy.props.FloatVectorProperty, {"size": size, "subtype": subtype, "min": 0, "max": 1}
    limits = {} if value.min is None or value.max is None else {"soft_min": value.min, "soft_max": value.max}
    if value.kind == "int":
        whole = {name: _whole(number) for name, number in limits.items()}
        return bpy.props.IntProperty, {"step": max(1, _whole(value.step or 1)), **whole}
    numbers = value.value if value.kind == "vector" else [value.value]
    smallest = min((abs(number) for number in numbers if number), default=1)
    precision = min(6, _PRECISION + max(0, -math.floor(math.log10(smallest)) - 1))
    # Blender counts a float's step in hundredths.
    options = {"step": min(100, 100 * (value.step or 10 ** (1 - precision))), "precision": precision, **limits}
    if value.kind == "vector":
        return bpy.props.FloatVectorProperty, {"size": len(numbers), **options}
    return bpy.props.FloatProperty, options


def _whole(number: float) -> int:
    return max(-_LARGEST_INT, min(round(number), _LARGEST_INT))


def _to_field(value: Value, now: Any) -> Any:
    if value.choices:
        return value.choices.index(now) if now in value.choices else 0
    if value.kind == "color" and isinstance(now, str):
        return [part / 255 for part in bytes.fromhex(now[1:])]
    return _whole(now) if value.kind == "int" else now


def _from_field(value: Value, given: Any, now: Any) -> Any:
    if value.choices:
        return value.choices[given]
    if value.kind == "color" and isinstance(now, str):
        return "#" + bytes(round(255 * min(1, max(0, part))) for part in given).hex()
    if isinstance(now, list):
        return [_tidy(part, old) for part, old in zip(given, now, strict=True)]
    return _tidy(given, now) if value.kind == "float" else given


def _tidy(given: float, old: float) -> float:
    """Blender's floats hold about seven digits, so 0.3 comes back as 0.30000001."""
    if math.isclose(given, old, rel_tol=1e-6):
        return old
    rounded = float(f"{given:.6g}")
    return int(rounded) if isinstance(old, int) and rounded.is_integer() else rounded
