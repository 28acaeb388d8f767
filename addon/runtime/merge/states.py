"""Making states, which paths.py describes, from the ledger's snapshots."""

import base64
import json
import zlib
from typing import Any

import bmesh

from ..common.datablocks import kind_of
from ..receipt.digests import Digest, Geometry, Skin
from ..receipt.ledger import Record, record_of
from ..receipt.values import Items, Link, Struct
from .paths import ADD_ON, CUSTOM, EMPTY_SLOT, ORDER, KeyOf, State, item_path

__all__ = ["KeyOf", "State", "flatten", "has_weights", "pack", "state_of", "unpack"]

_ORDERED = ("modifiers", "constraints")


def state_of(block: Any, key_of: KeyOf) -> State:
    """Read a live datablock."""
    kind = kind_of(block)
    return flatten(record_of(kind, block, weighted=kind == "Mesh" and has_weights(block)), key_of)


def flatten(record: Record, key_of: KeyOf) -> State:
    flat = _Flattener(key_of)
    flat.state["name"] = record.name
    if record.state:
        flat.add_fields("", record.state)
    flat.state.pop("material_slot", None)  # particle settings name their material's number after the active object
    flat.add_properties(CUSTOM, record.custom)
    for name, value in (record.mesh or {}).items():
        if name != "selection" and value is not None:
            flat.state[name] = flat.plain(value)
    return flat.state


def pack(stored: Any) -> str:
    """States, or anything that holds them, as short text. They repeat each other, so pack many at once."""
    return base64.b64encode(zlib.compress(json.dumps(stored, separators=(",", ":")).encode(), 3)).decode()


def unpack(text: str, max_bytes: int = 256 << 20) -> Any:
    """Raises ValueError if the text is not what pack gave."""
    try:
        return json.loads(zlib.decompressobj().decompress(base64.b64decode(text), max_bytes))
    except (zlib.error, RecursionError) as error:
        raise ValueError(f"the stored states are damaged: {error}") from error


def has_weights(mesh: Any) -> bool:
    """Asking each vertex is slow, so first ask whether the mesh has a layer for weights at all."""
    scratch = bmesh.new()
    try:
        scratch.from_mesh(mesh, face_normals=False)
        return bool(scratch.verts.layers.deform.active)
    finally:
        scratch.free()


class _Flattener:
    def __init__(self, key_of: KeyOf) -> None:
        self.state: State = {}
        self._key_of = key_of

    def add_fields(self, prefix: str, struct: Struct) -> None:
        state = self.state
        for name, value in zip(*struct, strict=True):
            kind = type(value)
            if kind is bool or kind is int or kind is str:
                state[prefix + name] = value
            elif value is None:
                continue
            elif name == "layer_collection":
                self._add_switches(prefix + name, value)
            elif kind is Struct:
                self._add_part(prefix + name, value)
            elif name == "material_slots":
                self._add_own_slots(value)
            elif name == "body_format" and kind is Items:
                self._add_letter_styles(value)
            elif kind is Items:
                self._add_items(prefix + name, value)
            elif kind is dict and name in (CUSTOM, ""):
                self.add_properties(prefix + (name or ADD_ON), value)
            elif kind is frozenset:
                for key in map(self._key_of, sorted(value)):
                    state[item_path(prefix + name, key)] = {"id": key}
            elif name == "materials" and kind is tuple:
                for index, link in enumerate(value):
                    state[item_path(prefix + name, index)] = self.plain(link) or EMPTY_SLOT
            else:
                state[prefix + name] = self.plain(value)

    def add_properties(self, path: str, group: dict[str, Any] | None) -> None:
        for key, value in (group or {}).items():
            if type(value) is dict:
                self.add_properties(item_path(path, key), value)
            elif value is not None:
                self.state[item_path(path, key)] = self.plain(value)

    def _add_part(self, path: str, struct: Struct) -> None:
        kind = struct.values[struct.names.index("part type")] if "part type" in struct.names else ""
        self.state[path] = {"part": kind}
        self.add_fields(path + ".", struct)
        self.state.pop(path + ".part type", None)

    def _add_items(self, path: str, items: Items) -> None:
        for key, item in zip(*items, strict=True):
            if type(item) is Struct:
                self._add_part(item_path(path, key), item)
            elif item is not None:
                self.state[item_path(path, key)] = {"part": ""}
        if path.endswith(_ORDERED) and items.keys and type(items.keys[0]) is str:
            self.state[path + ORDER] = list(items.keys)

    def _add_switches(self, path: str, layer: Struct) -> None:
        """Only those that are on, since the tree itself mirrors the collections."""
        for name, value in zip(*layer, strict=True):
            if value is True:
                self.state[f"{path}.{name}"] = True
            elif name == "children" and type(value) is Items:
                for key, child in zip(*value, strict=True):
                    if child:
                        self._add_switches(item_path(path + ".children", key), child)

    def _add_letter_styles(self, letters: Items) -> None:
        """Plain letters are left out, so that a text's wording is a plain value."""
        styled = [(index, letter.values) for index, letter in enumerate(letters.values) if any(letter.values)]
        if styled:
            self.state["body_format"] = {"hash": str(zlib.crc32(repr(styled).encode()))}

    def _add_own_slots(self, slots: Items) -> None:
        """The other slots only mirror the materials of the object's data."""
        for index, slot in enumerate(slots.values):
            fields = dict(zip(*slot, strict=True))
            if fields["link"] == "OBJECT":
                self.state[item_path("material_slots", index)] = self.plain(fields["material"]) or EMPTY_SLOT

    def plain(self, value: Any) -> Any:
        kind = type(value)
        if kind is float:
            return value if value - value == 0 else {"float": repr(value)}  # JSON has no NaN or infinity
        if kind is tuple:
            return [self.plain(item) for item in value]
        if kind is Link:
            return {"id": self._key_of(value.uid)}
        if kind is Digest or kind is Geometry:
            return {"hash": ":".join(map(str, value))}
        if kind is Skin:
            return {"hash": str(zlib.crc32(b"".join(value.columns)))}
        if kind is set:
            return {"set": sorted(value)}
        if kind is dict:
            return {"group": {key: self.plain(item) for key, item in value.items()}}
        if kind is bytes:
            return {"bytes": value.hex()}
        return value if value is None or kind in (bool, int, str) else {"hash": kind.__name__}
