"""A datablock as a flat dict from property path to a value that JSON can hold.

Paths read like Blender's own: `location`, `modifiers["Bevel"].width`, `custom properties["size"]`. A property that is
None is left out. Besides numbers, text and lists, a value may be one of these:

{"id": key}     another datablock
{"part": type}  a part that can come and go, such as a modifier; its properties follow under longer paths
{"hash": text}  data too long to keep, which only a real datablock can bring back
{"set": list}   the choices of an enum that takes several
"""

import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from json.encoder import encode_basestring
from typing import Any

State = dict[str, Any]
# Gives the key under which states know the datablock with this uid.
KeyOf = Callable[[int], str]

CUSTOM = "custom properties"
ADD_ON = "add-on settings"
ORDER = ".order"
EMPTY_SLOT = "empty"
_STEP = re.compile(r'\[("(?:[^"\\]|\\.)*"|\d+)\]|([^.\[]+)')


def item_path(path: str, key: str | int) -> str:
    return f"{path}[{encode_basestring(key) if isinstance(key, str) else key}]"


@lru_cache(maxsize=4096)
def steps_of(path: str) -> tuple[tuple[bool, Any], ...]:
    """Each step along a path: whether it is a subscript, and its key or name."""
    return tuple((True, json.loads(key)) if key else (False, name) for key, name in _STEP.findall(path))


def enclosing(path: str) -> list[str]:
    """The paths that this one lies within, outermost first."""
    return [path[: step.end()] for step in _STEP.finditer(path)][:-1]


def is_a(marker: str, value: Any) -> bool:
    """Whether a value is an "id", a "part", a "hash" or a "set"."""
    return type(value) is dict and marker in value


def differing(first: State, second: State) -> list[str]:
    if first == second:
        return []
    paths = [path for path, value in second.items() if first.get(path) != value]
    return paths + [path for path in first if path not in second]


def references(value: Any) -> Iterator[str]:
    """The keys of the datablocks that a value points to."""
    if is_a("id", value):
        yield value["id"]
    elif type(value) is list or is_a("group", value):
        for item in value if type(value) is list else value["group"].values():
            yield from references(item)
