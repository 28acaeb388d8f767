"""Comparing two snapshots."""

from collections.abc import Iterator
from typing import Any

from .values import Items, Struct

Difference = tuple[str, Any, Any]
# Stands for a whole part that came or went, such as a modifier.
PRESENT = "present"


def differences(path: str, old: Any, new: Any) -> Iterator[Difference]:
    """Yield the data path, old value and new value of each leaf that differs."""
    if old == new:
        return
    if _both(Items, old, new):
        yield from _item_differences(path, old or Items((), ()), new or Items((), ()))
    elif isinstance(old, Struct) and isinstance(new, Struct):
        yield from _field_differences(path, dict(zip(*old, strict=True)), dict(zip(*new, strict=True)))
    elif _both(dict, old, new):
        yield from _field_differences(path, old or {}, new or {})
    elif isinstance(old, Struct) or isinstance(new, Struct):
        yield path, old and PRESENT, new and PRESENT
    elif repr(old) != repr(new):  # NaN is unequal to itself
        yield path, old, new


def _both(kind: type, old: Any, new: Any) -> bool:
    return isinstance(old, (kind, type(None))) and isinstance(new, (kind, type(None)))


def _field_differences(path: str, old: dict[str, Any], new: dict[str, Any]) -> Iterator[Difference]:
    for name in {**old, **new}:
        yield from differences(f"{path}.{name}".strip("."), old.get(name), new.get(name))


def _item_differences(path: str, old: Items, new: Items) -> Iterator[Difference]:
    before, after = dict(zip(*old, strict=True)), dict(zip(*new, strict=True))
    for key in {**before, **after}:
        subscript = f'["{key}"]' if isinstance(key, str) else f"[{key}]"
        yield from differences(path + subscript, before.get(key), after.get(key))
    kept_before = tuple(key for key in before if key in after)
    kept_after = tuple(key for key in after if key in before)
    if kept_before != kept_after and path.endswith(("modifiers", "constraints", "key_blocks")):
        yield path + ".order", kept_before, kept_after
