"""The names in the running Blender's API, and searching them by words."""

import functools
import re
from collections.abc import Iterator
from typing import Any

import bmesh
import bpy

from ..base.find import near

_MAX_HITS = 14


def operator_arguments(name: str) -> list[Any]:
    return [p for p in find_operator(name).get_rna_type().properties if p.identifier != "rna_type" and not p.is_hidden]


def operator_names() -> list[str]:
    """getattr on bpy.ops succeeds for any name, so only the listing tells what exists."""
    return [f"{module}.{name}" for module in dir(bpy.ops) for name in dir(getattr(bpy.ops, module))]


def find_operator(name: str) -> Any:
    module, _, function = name.partition(".")
    return getattr(getattr(bpy.ops, module), function)


def own(rna: Any, members: str) -> list[Any]:
    inherited = getattr(rna.base, members).keys() if rna.base else ["rna_type"]
    return [member for member in getattr(rna, members) if member.identifier not in inherited]


class _Index:
    def __init__(self) -> None:
        self.operators = set(operator_names())
        self.nodes: list[str] = []
        self.nodes_by_label: dict[str, str] = {}
        # The name to show, its lower case, the text to search, and a rank among equal matches.
        self.entries: list[tuple[str, str, str, int]] = []
        for name in self.operators:
            self._add(f"bpy.ops.{name}", find_operator(name).get_rna_type(), 0)
        for name in dir(bpy.types):
            kind = getattr(bpy.types, name)
            if not hasattr(kind, "bl_rna") or re.search("_[A-Z]T_|_UL_", name) or name.startswith("Theme"):
                continue
            self._add(name, kind.bl_rna, 0)
            for prop in own(kind.bl_rna, "properties"):
                self._add(f"{name}.{prop.identifier}", prop, 1)
            if issubclass(kind, bpy.types.Node):
                self.nodes.append(name)
                if " " in kind.bl_rna.name:  # later names win, so shader nodes before the compositor's
                    self.nodes_by_label[kind.bl_rna.name.lower()] = name
        self.entries += [(f"bmesh.ops.{name}", f"bmesh.ops.{name}", "", 0) for name in dir(bmesh.ops)]

    def _add(self, name: str, rna: Any, rank: int) -> None:
        self.entries.append((name, f"{name} {rna.name}".lower(), rna.description.lower(), rank))


@functools.cache
def index() -> _Index:
    return _Index()


def search(words: list[str]) -> Iterator[str]:
    terms = [term for term in re.split(r"[\s._]+", " ".join(words).lower()) if term][:8]
    hits = index().entries
    for term in terms:
        hits = [entry for entry in hits if term in entry[1] or term in entry[2]]
    hits = sorted(hits, key=lambda entry: (sum(term not in entry[1] for term in terms), entry[3], len(entry[0])))
    yield from (f"{name}: {description[:70]}".rstrip(": ") for name, _, description, _ in hits[:_MAX_HITS])
    if len(hits) > _MAX_HITS:
        yield f"{len(hits) - _MAX_HITS} more: add words"
    if not hits:
        stem = words[0].lower()[:4]
        alike = [name.removeprefix("bpy.ops.") for name, low, _, rank in index().entries if not rank and stem in low]
        yield f"Nothing has that name in this Blender; {near(words[0], alike)}"
