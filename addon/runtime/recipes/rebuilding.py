"""Running a script in the place of an earlier run, and keeping what others have done since.

The old parts step aside, and the script makes new ones. A new part with the key of an old one is its twin: what
differs between the two builds is merged into the old part, which keeps its identity, and the twin goes.
"""

from collections.abc import Container
from typing import Any, Protocol

import bpy

from ..common import datablocks
from ..common.datablocks import uid
from ..merge import identities, paths
from ..merge.deltas import Delta
from ..merge.merging import merge
from ..merge.parts import Names, Part
from ..merge.stages import Version
from .aside import Aside, free_name
from .builds import Build, own_state, used_by
from .homes import Homes
from .keys import TAG, Keys, tag_for
from .marks import groups_in
from .others import OldDatablocks, Others
from .surroundings import Surroundings

_TAG_PATH = paths.item_path(paths.CUSTOM, TAG)
# The kit works this attribute out for any wooden mesh, so it is nobody's hand edit.
_GRAIN = "grain"
_GRAIN_PATH = paths.item_path("attributes", _GRAIN)
# Parts that are found through what uses them, where a collection is found through what it holds.
_MEMBERS = ("Object", "Collection")


class Call(Protocol):
    """What a rebuild needs of the call that it runs in, which script/call.py describes."""

    @property
    def force(self) -> bool: ...

    def run_code(self, code: str) -> None: ...

    def take_stock(self) -> Delta: ...

    def tidy(self, among: Container[int]) -> Delta: ...


class Rebuild:
    def __init__(self, call: Call, old: Build | None, tagged: bool, code: str, earlier: Version | None = None) -> None:
        """Without an old build this is a first run. Tagged parts are known again after the file is reopened."""
        self._call, self._tagged, self._is_first = call, tagged, old is None
        self._keys = keys = old.recognise() if old else Keys()
        self._users_view = Surroundings.now(code).by_key(keys.of)
        self._old = old = old or Build(self._users_view)
        self._earlier = earlier
        old.surroundings = old.surroundings.for_code(code, groups_in((earlier or self._users_view).marks))
        objects = [key for key, part in old.parts.items() if part.kind == "Object"]
        if objects and not any(map(keys.find, objects)):  # nothing is left to keep the deletions apart from
            old.parts = {key: part for key, part in old.parts.items() if keys.find(key)}
            old.linked = {key: homes for key, homes in old.linked.items() if keys.find(key)}
        self._new = Build(old.surroundings, recipe_id=old.recipe_id)
        self._names = Names(keys.of, keys.find)
        # The uids of the old parts that still exist, and of all new ones.
        self._kept = {key: keys.uids[key] for key in old.parts if keys.find(key)}
        self._made: dict[str, int] = {}

    def run(self, code: str, old_datablocks: OldDatablocks) -> Build:
        call, keys = self._call, self._keys
        if self._is_first:
            call.run_code(code)
            self._take_stock()
        else:
            self._run_again(code, old_datablocks)
            self._new.inherit_origins(self._old)
        if self._earlier:
            self._inherit_identities(self._earlier.identities)
        for key in self._new.parts if self._tagged else ():
            if (block := keys.find(key)) and not block.library and block.get(TAG) != self._tag(key):
                block[TAG] = self._tag(key)
        self._new.note_identities(keys)
        return self._new

    def _run_again(self, code: str, old_datablocks: OldDatablocks) -> None:
        call, keys, old = self._call, self._keys, self._old
        others = Others(old, keys, call.force)
        users_homes = self._homes_by_user()
        others.take_back(old_datablocks)
        homes = Homes(keys)
        for key in (old.linked.keys() | old.unlinked.keys()) - old.parts.keys():
            if block := keys.find(key):
                present = homes.of(uid(block))
                homes.move(block, present.difference(old.linked.get(key, ())).union(old.unlinked.get(key, ())))
        old.surroundings.enter(keys.find)
        if old.changes or old.unlinked or old.linked.keys() - old.parts.keys():
            call.take_stock()
        first_homes = {key: homes.of(number) for key, number in self._kept.items() if key in old.linked}
        aside = Aside([keys.find(key) for key in self._kept], homes)
        bpy.context.view_layer.update()

        call.run_code(code)

        self._take_stock()
        self._kept = {key: number for key, number in self._kept.items() if number in keys.blocks}
        twins = {key: number for key, number in self._made.items() if key in self._kept}
        for number in twins.values():
            free_name(keys.blocks[number])
        self._settle_homes(first_homes, users_homes)
        aside.bring_back(keys)
        names = self._final_names(aside.names)
        self._merge(twins)
        others.restore_their_edits()
        self._drop_unwanted(twins)
        for key, name in names.items():
            if (block := keys.find(key)) and block.name != name and not block.library:
                block.name = name
        self._users_view.enter(keys.find)

    def _inherit_identities(self, earlier: dict[str, str]) -> None:
        """The journal knows a part that has come back as the one that went."""
        living = identities.live_by_key()
        for key in self._new.parts.keys() - self._kept.keys():
            if key in earlier and earlier[key] not in living and (block := self._keys.find(key)):
                identities.note_stand_in(block, earlier[key])

    def _take_stock(self) -> None:
        ignored = set(self._kept.values())
        delta = self._call.take_stock()
        delta.extend(self._call.tidy(delta.steps.keys() - ignored))
        self._keys.refresh()
        self._made = self._new.note(delta, self._keys, ignored)
        for key, part in self._new.parts.items() if self._tagged else ():
            part.state[_TAG_PATH] = self._tag(key)

    def _tag(self, key: str) -> str:
        return tag_for(self._new.recipe_id, key)

    def _homes_by_user(self) -> dict[str, set[str]]:
        """The collections of whatever somebody has moved since the old build placed it."""
        old, homes, moved = self._old, Homes(self._keys), {}
        for key in old.linked.keys() | old.unlinked.keys():
            if block := self._keys.find(key):
                present, linked = homes.of(uid(block)), set(old.linked.get(key, ()))
                has_more = present - linked if key in old.parts else present.intersection(old.unlinked.get(key, ()))
                if has_more or linked - present:
                    moved[key] = present
        return moved

    def _settle_homes(self, first_homes: dict[str, set[str]], users_homes: dict[str, set[str]]) -> None:
        """Put each member where the user did, or else where the script now does. What is to go ends up nowhere."""
        keys, homes = self._keys, Homes(self._keys)
        wanted = first_homes | {key: homes.of(number) for key, number in self._made.items()}
        for key in self._new.linked.keys() - self._made.keys():
            if block := keys.find(key):
                wanted[key] = homes.of(uid(block))
        for key, number in self._made.items():
            if key in self._kept:
                homes.move(keys.blocks[number], set())
        for key, places in (wanted | users_homes).items():
            is_going = key in self._kept and key not in self._made and self._old.parts[key].kind == "Object"
            if (block := keys.find(key)) and not is_going:
                homes.move(block, places)

    def _final_names(self, live_names: dict[int, str]) -> dict[str, str]:
        """A name that the user chose stays."""
        names = {key: live_names[number] for key, number in self._kept.items()}
        for key, part in self._new.parts.items():
            if key not in names or names[key] == self._old.parts[key].state["name"]:
                names[key] = part.state["name"]
        return names

    def _merge(self, twins: dict[str, int]) -> None:
        keys, parts = self._keys, []
        for key, number in twins.items():
            kind, base = self._old.parts[key]
            wanted = self._new.parts[key].state | {"name": base["name"]}
            if base.get("geometry") != wanted.get("geometry") and _GRAIN in keys.find(key).attributes:
                base = base | {_GRAIN_PATH: own_state(keys.find(key), keys).get(_GRAIN_PATH)}
            parts.append(Part(key, kind, base, wanted, keys.find(key), _giver(keys.blocks[number])))
        for key in self._no_longer_made():
            (kind, base), live = self._old.parts[key], keys.find(key)
            parts.append(Part(key, kind, base | {"name": live.name} | _out_of_sight(base), None, live))
        if parts:
            keys.adopt(merge(parts, self._names, self._call.force))

    def _no_longer_made(self) -> set[str]:
        """The old parts to remove. A material or the like stays if anything that stays has come to use it."""
        keys, old, new = self._keys, self._old.parts, self._new.parts
        left = {key for key in self._kept if key not in new and old[key].kind != "Collection"}
        going = {key for key in left if old[key].kind == "Object"}
        users = _users_of([keys.find(key) for key in left - going])

        def lets_go(user: str, key: str) -> bool:
            if user in going or user == key:
                return True
            return user in old and user in new and key in used_by(old[user].state) - used_by(new[user].state)

        while freed := {
            key for key in left - going if all(lets_go(keys.of(uid(user)), key) for user in users[keys.find(key)])
        }:
            going |= freed
        return going

    def _drop_unwanted(self, twins: dict[str, int]) -> None:
        """Remove the twins, and what the script has made again although the user had deleted it."""
        keys = self._keys
        spare = {keys.blocks[n]: keys.find(key) for key, n in twins.items() if n in keys.blocks and n != keys.uids[key]}
        deleted = {key for key in self._made.keys() & self._old.parts.keys() - self._kept.keys() if keys.find(key)}
        going = set(spare) | {keys.find(key) for key in deleted if self._new.parts[key].kind == "Object"}
        # A new part may need data or a collection that the user had deleted.
        unless_used = {keys.find(key) for key in deleted if self._new.parts[key].kind not in _MEMBERS}
        users = _users_of([*going, *unless_used])
        while unused := {block for block in unless_used - going if users[block] <= going | {block}}:
            going |= unused
        for block in going:
            if outsiders := users[block] - going:
                _replace(block, spare.get(block), outsiders)
        datablocks.remove(going)
        keys.refresh()
        self._drop_empty_collections(deleted | (self._kept.keys() - self._new.parts.keys()))

    def _drop_empty_collections(self, candidates: set[str]) -> None:
        keys = self._keys
        candidates = {key for key in candidates if self._old.parts[key].kind == "Collection"}
        while empty := [c for c in map(keys.find, candidates) if c and not (c.objects or c.children)]:
            bpy.data.batch_remove(empty)
            keys.refresh()


def _out_of_sight(state: paths.State) -> paths.State:
    """An object that is in no collection has no eye to close."""
    return {"hidden": False} if "hidden" in state else {}


def _users_of(blocks: list[Any]) -> Any:
    data: Any = bpy.data
    return data.user_map(subset=blocks) if blocks else {}


def _giver(block: Any) -> Any:
    return lambda: block


def _replace(block: Any, lasting: Any, users: set[Any]) -> None:
    if lasting is not None:
        block.user_remap(lasting)
        return
    for user in users:
        if isinstance(user, bpy.types.Object) and user.parent == block:
            place = user.matrix_world.copy()
            user.parent, user.matrix_world = None, place
