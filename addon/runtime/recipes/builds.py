"""What one run of a script made and changed."""

import secrets
import time
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..common import host
from ..common.datablocks import kind_of
from ..merge import identities, states
from ..merge.deltas import Delta
from ..merge.paths import State, references
from .homes import members, without_members
from .keys import Keys, part_keys
from .surroundings import Surroundings

FORMAT = 1
_EXPORTED_RUN = secrets.token_hex(8)
# Where this machine's checkpoints may hold a datablock: under which identity, and until what time.
Origin = tuple[str, float]


class Made(NamedTuple):
    kind: str
    state: State


class Changed(NamedTuple):
    """A datablock that was there before the script. After is None if the script removed it."""

    kind: str
    before: State
    after: State | None


@dataclass
class Build:
    """All of it is by key."""

    surroundings: Surroundings
    parts: dict[str, Made] = field(default_factory=dict)
    changes: dict[str, Changed] = field(default_factory=dict)
    origins: dict[str, list[Origin]] = field(default_factory=dict)
    # The collections that the script put each member into, and took it out of.
    linked: dict[str, list[str]] = field(default_factory=dict)
    unlinked: dict[str, list[str]] = field(default_factory=dict)
    seconds: float = 0.0  # the script's time limit
    recipe_id: str = field(default_factory=lambda: secrets.token_hex(4))
    # How to know the datablocks again: by identity while this document is open, and later by tag or name.
    document: str = ""
    identities: dict[str, str] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)

    def note(self, delta: Delta, keys: Keys, ignored: set[int], ran_at: float = 0.0) -> dict[str, int]:
        """Take in what the script did. Return the uid of each part that it made."""
        ends = {n: (steps[0][0], steps[-1][1]) for n, steps in delta.steps.items() if n not in ignored}
        # Blender's own font comes with the first text, is shared by all later ones, and cannot be renamed.
        ends = {n: (old, new) for n, (old, new) in ends.items() if old or not _has_fixed_name(keys.blocks.get(n))}
        added = part_keys({number: new for number, (old, new) in ends.items() if new and not old})
        for number, key in added.items():
            keys.give(number, key)
        for number, (old, _) in ends.items():
            if old:
                keys.of(number, old)  # by the name that the script found it under
        for number, (old, new) in ends.items():
            if not (old or new):
                continue
            key = keys.of(number)
            for member in members(new) - members(old) - ignored:
                self.linked.setdefault(keys.of(member), []).append(key)
            for member in members(old) - members(new) - ignored:
                self.unlinked.setdefault(keys.of(member), []).append(key)
            before, after = (_own(end.kind, states.flatten(end, keys.of)) if end else None for end in (old, new))
            if new and after and not old:
                self.parts[key] = Made(new.kind, after)
            elif old and before and before != after:
                self.changes[key] = Changed(old.kind, before, after)
                self.origins[key] = [(identities.key_of(number), ran_at or time.time())]
        return {key: number for number, key in added.items()}

    def inherit_origins(self, earlier: "Build") -> None:
        """No checkpoint sees the moment in a rebuild when a change is taken back, so the first run's must do."""
        for key in self.origins.keys() & earlier.origins.keys():
            self.origins[key] = [earlier.origins[key][0], *self.origins[key]]

    def note_identities(self, keys: Keys) -> None:
        self.document = _document()
        self.identities = {key: identities.key_of(number) for key, number in keys.uids.items()}
        self.names = {key: block.name_full for key in keys.uids if (block := keys.find(key))}

    def recognise(self) -> Keys:
        keys = Keys()
        is_same_document = self.document == _document()
        if is_same_document:
            keys.recognise_by_identity(self.identities)
        else:
            keys.recognise_by_tag(self.recipe_id, {key: self.names[key] for key in self.parts if key in self.names})
        keys.recognise_by_name({key: name for key, name in self.names.items() if key not in self.parts})
        return keys

    def pack(self) -> str:
        return f"{FORMAT}:{states.pack(vars(self))}"

    @classmethod
    def unpack(cls, text: Any) -> "Build":
        version, _, packed = str(text).partition(":")
        if version.isdigit() and int(version) > FORMAT:
            raise ValueError("a newer Burin made it, so update this one")
        try:
            build = cls(**states.unpack(packed))
            build.surroundings = Surroundings(*build.surroundings)
            build.parts = {key: Made(*part) for key, part in build.parts.items()}
            build.changes = {key: Changed(*change) for key, change in build.changes.items()}
        except (ValueError, TypeError, AttributeError):
            raise ValueError("its record of what it made is damaged") from None
        return build


def _has_fixed_name(block: Any) -> bool:
    return block is not None and not block.library and bool(block.is_property_readonly("name"))


def own_state(block: Any, keys: Keys) -> State:
    return _own(kind_of(block), states.state_of(block, keys.of))


def used_by(state: State) -> set[str]:
    return {key for value in state.values() for key in references(value)}


def _own(kind: str, state: State) -> State:
    """Leave out which collection holds what: a build keeps that apart, and a view layer only mirrors it."""
    if kind == "Scene":
        state = {path: value for path, value in state.items() if ".layer_collection" not in path}
    return without_members(state) if kind in ("Scene", "Collection") else state


def _document() -> str:
    return host.current().document if host.is_connected() else _EXPORTED_RUN
