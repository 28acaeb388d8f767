"""What changed, as data. The client puts it into words."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from ..common.link import Message
from .digests import Digest, Geometry, Skin
from .values import Link

if TYPE_CHECKING:
    from .ledger import Record

MAX_ENTRIES = 50_000
MAX_DETAILED = 200
MAX_DETAILS = 12
_MAX_VALUE = 80
# The path of a detail that names writes for which no difference was found.
TOUCHED = "touched"
# What recipes note for themselves.
_BOOKKEEPING = ("custom properties.burin_record", "custom properties.burin_part")
_COLLECTION_SWITCH = re.compile(r'view_layers.*\.children\["(.*?)"\]\.(\w+)')
_NODE_PLACE = re.compile(r'nodes\[".*"\]\.(location|parent)$')
_TOPICS = [
    (re.compile(pattern), topic)
    for pattern, topic in (
        (r"(custom properties\.)?cycles\b|render|eevee|view_settings|display_settings", "render settings"),
        (r"rotation_", "rotation"),
        (r"material_slots|materials|face materials", "materials"),
        (r"(node_tree\.)?animation_data", "animation"),
        (r"node_tree|nodes|links|interface|inputs|outputs", "nodes"),
        (r"parent|matrix_parent_inverse", "parent"),
        (r"hid(e_|den)|exclude$", "visibility"),
        (r"splines|points|elements", "geometry"),
        (r"frame_", "frames"),
    )
]


@dataclass
class Change:
    kind: str
    name: str
    verb: str
    details: dict[str, tuple[Any, Any]] = field(default_factory=dict)


@dataclass
class Receipt:
    changes: dict[int, Change] = field(default_factory=dict)
    outside: list[Message] = field(default_factory=list)
    selection: bool = False
    # Code that ran out of sight, and may have changed what is not listed.
    unexplained: list[str] = field(default_factory=list)
    # Whether the file was too large to be compared whole after that code.
    incomplete: bool = False

    def __bool__(self) -> bool:
        return bool(self.changes or self.selection)

    def attribute(self, before: dict[int, "Record"], records: dict[int, "Record"]) -> None:
        """Tell each change where a person looks for it, and name the datablocks that it refers to."""
        self._move_membership(before, records)
        self._move_collection_switches(records)
        self._credit_keyframes(records)
        for key, change in list(self.changes.items()):
            details = change.details
            self.selection |= details.pop("selection", None) is not None
            if any(path.startswith("parent") for path in details):
                details.pop("matrix_parent_inverse", None)  # it only keeps the child in place
            for path, (old, new) in list(details.items()):
                if path in _BOOKKEEPING or ("layer_collection" in path and None in (old, new)):
                    del details[path]
                else:
                    details[path] = (_named(old, before, records), _named(new, records, before))
            if change.verb == "changed" and not details:
                del self.changes[key]

    def add_detail(self, key: int, record: "Record", path: str, values: tuple[Any, Any]) -> None:
        change = self.changes.setdefault(key, Change(record.kind, record.name, "changed"))
        if change.verb == "changed":
            change.details[path] = values

    def _move_membership(self, before: dict[int, "Record"], records: dict[int, "Record"]) -> None:
        """Blender lists members on the collection; people say that an object moved."""
        left: dict[int, list[str]] = defaultdict(list)
        joined: dict[int, list[str]] = defaultdict(list)
        for key, change in self.changes.items():
            path = "collection.members" if change.kind == "Scene" else "members"
            old, new = change.details.pop(path, (None, None))
            if change.kind == "Collection" and change.verb != "changed":
                state = (records.get(key) or before[key]).state
                members = state.values[state.names.index("members")] if state else frozenset()
                old, new = (frozenset(), members) if change.verb == "added" else (members, frozenset())
            if old is not None:
                for member in old ^ new:
                    (joined if member in new else left)[member].append(change.name)
        for member in (left.keys() | joined.keys()) & records.keys():
            self.add_detail(member, records[member], "collections", (tuple(left[member]), tuple(joined[member])))

    def _move_collection_switches(self, records: dict[int, "Record"]) -> None:
        """Blender keeps a collection's eye and checkbox in the scene's view layers."""
        for change in [change for change in self.changes.values() if change.kind == "Scene"]:
            for path in list(change.details):
                if switch := _COLLECTION_SWITCH.fullmatch(path):
                    wanted = "Collection", switch[1]
                    key = next((key for key, record in records.items() if (record.kind, record.name) == wanted), None)
                    if key is not None:
                        name = "hidden" if switch[2] == "hide_viewport" else switch[2]
                        self.add_detail(key, records[key], name, change.details.pop(path))

    def _credit_keyframes(self, records: dict[int, "Record"]) -> None:
        actions = {key: change for key, change in self.changes.items() if change.kind == "Action"}
        for key, record in records.items() if actions else ():
            action = actions.get(record.action)
            if action and (action.verb == "added" or any(path.startswith("keyframes") for path in action.details)):
                self.add_detail(key, record, "keyframes", (None, action.name))

    def extend(self, later: "Receipt") -> None:
        """Add a later receipt. Merging by data path keeps out what others changed in between."""
        self.selection |= later.selection
        self.incomplete |= later.incomplete
        self.unexplained += [name for name in later.unexplained if name not in self.unexplained]
        self.outside += [effect for effect in later.outside if effect not in self.outside]
        for key, change in later.changes.items():
            earlier = self.changes.get(key)
            if earlier is None or (earlier.verb == "changed" and change.verb != "changed"):
                name = earlier.details.get("name", (change.name,))[0] if earlier else change.name
                self.changes[key] = replace(change, name=name, details=dict(change.details))
            elif {earlier.verb, change.verb} == {"added", "removed"}:
                del self.changes[key]
            else:
                earlier.name = change.name
                if earlier.verb == "changed":
                    _merge(earlier.details, change.details)
                    if not earlier.details:
                        del self.changes[key]

    def drop_round_trips(self, latest: "Receipt") -> None:
        """A rebuild lends names to stand-ins, and takes them back. What ends up where it began has not changed."""
        real_names = dict(change.details["name"] for change in latest.changes.values() if "name" in change.details)
        for key, change in latest.changes.items():
            if change.verb == "removed" and key in self.changes:
                real_names[change.name] = self.changes[key].name
        for key, change in list(self.changes.items()):
            for path, (old, new) in list(change.details.items()):
                if path != "name":
                    old = _renamed(old, real_names)
                    change.details[path] = old, new
                if old == new and path != TOUCHED:
                    del change.details[path]
            if change.verb == "changed" and not change.details:
                del self.changes[key]

    def wire(self, notes: dict[int, Message] | None = None) -> Message:
        lists: Message = {"added": [], "removed": [], "changed": []}
        ordered = sorted(self.changes.items(), key=lambda item: (item[1].kind != "Object", item[1].kind, item[1].name))
        for key, change in ordered[:MAX_ENTRIES]:
            entry: Message = {"type": change.kind, "name": change.name, **(notes or {}).get(key, {})}
            if change.details:
                entry["what"] = list(dict.fromkeys(map(_topic, change.details)))
                if len(lists["changed"]) < MAX_DETAILED:
                    entry["details"] = [
                        {"what": _topic(path), "path": path, "from": _shown(old), "to": _shown(new)}
                        for path, (old, new) in _telling(change.details)[:MAX_DETAILS]
                    ]
            lists[change.verb].append(entry)
        unlisted = max(0, len(ordered) - MAX_ENTRIES)
        doubts = {"unexplained": self.unexplained[:MAX_DETAILS], "incomplete": self.incomplete}
        return {**lists, **doubts, "outside": self.outside, "selection": self.selection, "unlisted": unlisted}


def _merge(earlier: dict[str, tuple[Any, Any]], later: dict[str, tuple[Any, Any]]) -> None:
    for path, (old, new) in later.items():
        if path == "collections" and path in earlier:
            left, joined = map(set, earlier.pop(path))
            old, new = (
                tuple(sorted((left | set(old)) - joined - set(new))),
                tuple(sorted((joined | set(new)) - left - set(old))),
            )
        elif path in earlier:
            old = earlier.pop(path)[0]
        if new is None:
            for inner in [inner for inner in earlier if inner.startswith(path + ".")]:
                del earlier[inner]
        if old != new:
            earlier[path] = (old, new)
    if len(earlier) > 1:
        earlier.pop(TOUCHED, None)


def _telling(details: dict[str, tuple[Any, Any]]) -> list[tuple[str, tuple[Any, Any]]]:
    """Where nodes lie is told only if nothing else changed."""
    return [item for item in details.items() if not _NODE_PLACE.search(item[0])] or list(details.items())


def _renamed(value: Any, names: dict[str, str]) -> Any:
    if type(value) is tuple:
        return tuple(_renamed(item, names) for item in value)
    return names.get(value, value) if isinstance(value, str) else value


def _topic(path: str) -> str:
    for pattern, topic in _TOPICS:
        if pattern.match(path):
            return topic
    return re.split(r"[.\[]", path)[0]


def _named(value: Any, first: dict[int, "Record"], second: dict[int, "Record"]) -> Any:
    if isinstance(value, Link):
        record = first.get(value.uid) or second.get(value.uid)
        return record.name if record else "?"
    if type(value) is tuple:
        return tuple(_named(item, first, second) for item in value)
    return value


def _shown(value: Any) -> Any:
    if isinstance(value, Geometry):
        return {"vertices": value.vertices, "faces": value.faces}
    if isinstance(value, Skin):
        return {"count": len(value.columns[-1])}
    if isinstance(value, Digest):
        return {"count": value.size}
    if isinstance(value, float):
        return round(value, 5)
    if isinstance(value, (tuple, set)):
        return [_shown(item) for item in list(value)[:16]]
    return value if isinstance(value, (int, type(None))) else str(value)[:_MAX_VALUE]
