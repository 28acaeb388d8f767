"""Writing a state's values into a live datablock. Whatever cannot be written is left, for the caller to notice."""

import contextlib
from collections.abc import Callable
from typing import Any

import bpy

from ..common.datablocks import action_curves
from ..receipt.snapshot import item_key
from . import bulk, items
from .paths import ADD_ON, CUSTOM, EMPTY_SLOT, ORDER, State, is_a, item_path, steps_of

_REFUSED = (AttributeError, TypeError, ValueError, LookupError, RuntimeError, OverflowError)


class Writer:
    def __init__(self, block: Any, target: State, find: Callable[[str], Any], source: Callable[[], Any]) -> None:
        self._block, self._target, self._find, self._source = block, target, find, source

    def write(self, paths: list[str], present: State) -> None:
        """Present is the datablock's state now."""
        if any(path.startswith("materials[") for path in paths):
            with contextlib.suppress(*_REFUSED):
                self._write_materials()
        gone = {path for path in paths if is_a("part", present.get(path))}
        # Links go before their nodes, and the last of a list before the first.
        for path in reversed([path for path in present if path in gone]):
            with contextlib.suppress(*_REFUSED):
                items.remove(*self._place(self._block, path))
        for path in sorted(paths, key=self._rank):
            with contextlib.suppress(*_REFUSED):
                if not path.startswith("materials[") and (path in self._target or path not in gone):
                    self._write(path, self._target.get(path), present.get(path))
        if isinstance(self._block, bpy.types.Mesh) and any(self._is_bulk(path, present) for path in paths):
            bulk.copy_mesh(self._source(), self._block)

    def _is_bulk(self, path: str, present: State) -> bool:
        return is_a("hash", self._target.get(path) or present.get(path))

    def _rank(self, path: str) -> tuple[int, int]:
        """Parts come before their properties. A pointer or a mode may reset other properties, so it comes early."""
        value = self._target.get(path)
        if path.endswith(ORDER) or "links[" in path:
            return 3, 0
        if is_a("part", value):
            return 0, len(steps_of(path))
        return (1 if value is None or type(value) is str or is_a("id", value) else 2), 0

    def _write(self, path: str, value: Any, old: Any) -> None:
        steps = steps_of(path)
        for index, step in enumerate(steps):
            if step in ((False, CUSTOM), (False, ADD_ON)):
                owner = _follow(self._block, steps[:index])
                group = owner if step[1] == CUSTOM else owner.bl_system_properties_get(do_create=True)
                _set_custom(group, [key for _, key in steps[index + 1 :]], self._real(value))
                self._block.update_tag()
                return
        if path.endswith(ORDER) and type(value) is list:
            items.reorder(_follow(self._block, steps[:-2]), steps[-2][1], value)
        elif is_a("part", value):
            owner, name, key = self._place(self._block, path)
            items.add(items.Addition(owner, name, key, value["part"], lambda: _follow(self._source(), steps)))
        elif is_a("hash", value):
            self._copy_bulk(steps)
        else:
            self._set(*self._place(self._block, path), value, old)

    def _copy_bulk(self, steps: Any) -> None:
        if steps[-1][1] == "keyframe_points":
            bulk.copy_keys(_follow(self._source(), steps[:-1]), _follow(self._block, steps[:-1]))
        elif isinstance(self._block, bpy.types.Text):
            self._block.from_string(self._source().as_string())

    def _set(self, owner: Any, name: str, key: Any, value: Any, old: Any) -> None:
        real = self._real(value)
        if name == "members":
            _set_member(owner, real or self._real(old), real is not None)
        elif name == "material_slots":
            slot = owner.material_slots[key]
            if value is not None or slot.link == "OBJECT":
                slot.link = "OBJECT"
                slot.material = None if value == EMPTY_SLOT else real
            slot.link = "DATA" if value is None else "OBJECT"
        elif key is not None:
            return
        elif name == "hidden":
            owner.hide_set(bool(value))
        elif isinstance(owner, bpy.types.LayerCollection):
            setattr(owner, name, bool(value))
        elif isinstance(owner, bpy.types.Node) and name == "parent":
            owner.parent = value and owner.id_data.nodes[value]
        elif name.startswith("matrix") and value:  # a nested list would be read by columns
            setattr(owner, name, type(getattr(owner, name))(real))
        elif value is not None or owner.bl_rna.properties[name].type == "POINTER":
            setattr(owner, name, real)

    def _write_materials(self) -> None:
        slots = self._block.materials
        wanted: list[Any] = []
        while value := self._target.get(item_path("materials", len(wanted))):
            wanted.append(None if value == EMPTY_SLOT else self._real(value))
        while len(slots) > len(wanted):
            slots.pop(index=next((i for i, material in enumerate(wanted) if slots[i] != material), len(slots) - 1))
        for index, material in enumerate(wanted):
            if index == len(slots):
                slots.append(material)
            elif slots[index] != material:
                slots[index] = material

    def _real(self, value: Any) -> Any:
        if type(value) is list:
            return [self._real(item) for item in value]
        if type(value) is not dict:
            return value
        ((marker, content),) = value.items()
        if marker == "group":
            return {key: self._real(item) for key, item in content.items()}
        readers: dict[str, Any] = {"id": self._find, "set": set, "float": float, "bytes": bytes.fromhex}
        return readers[marker](content)

    @staticmethod
    def _place(block: Any, path: str) -> tuple[Any, str, Any]:
        """The struct that a path ends in, the name of its property, and the subscript that follows, or None."""
        steps = steps_of(path)
        if steps[-1][0]:
            return _follow(block, steps[:-2]), steps[-2][1], steps[-1][1]
        return _follow(block, steps[:-1]), steps[-1][1], None


def _follow(owner: Any, steps: Any) -> Any:
    for is_subscript, key in steps:
        if is_subscript:
            owner = owner[key] if type(key) is int else _item(owner, key)
        elif key == "keyframes" and isinstance(owner, bpy.types.Action):
            owner = action_curves(owner)
        else:
            owner = getattr(owner, key)
        # States may come from a file, so a path must not lead out of the datablock and into Python.
        if not isinstance(owner, (bpy.types.bpy_struct, bpy.types.bpy_prop_collection, list)) or _is_private(key):
            raise LookupError(key)
    return owner


def _is_private(key: Any) -> bool:
    return key in ("bl_rna", "rna_type", "id_data")


def _item(collection: Any, key: str) -> Any:
    found = None
    with contextlib.suppress(AttributeError, TypeError):  # drivers, among others, cannot be looked up by name
        found = collection.get(key)
    if found is not None and item_key(found) == key:
        return found
    return next((element for element in collection if item_key(element) == key), None)


def _set_custom(group: Any, keys: list[str], value: Any) -> None:
    key, *inner = keys
    if inner:
        if value is not None and not hasattr(group.get(key), "to_dict"):
            group[key] = {}
        _set_custom(group[key], inner, value)
        if not len(group[key]):
            del group[key]
    elif value is not None:
        group[key] = value
    elif not hasattr(group[key], "to_dict"):
        del group[key]


def _set_member(collection: Any, member: Any, belongs: bool) -> None:
    if member is None:  # Blender would crash
        return
    members = collection.objects if isinstance(member, bpy.types.Object) else collection.children
    if belongs:
        members.link(member)
    else:
        members.unlink(member)
