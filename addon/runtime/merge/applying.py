"""Carrying out a planned merge, and checking that it came out as planned.

A datablock is changed in place as far as that goes. If it then still differs from its target, a copy of its source
takes its place with all its users, and gets what others had changed.
"""

from dataclasses import dataclass, field
from typing import Any

import bpy

from ..common import datablocks
from ..common.datablocks import kind_of, uid
from . import identities
from .parts import Clash, Conflict, Names, Part, Unavailable
from .paths import CUSTOM, State, differing, item_path, references
from .planning import CHANGED, Plan, is_incidental
from .states import state_of
from .writing import Writer

# One write may reset another property or bring new ones, so writing is repeated while it helps.
_MAX_PASSES = 4
# An object follows its data, and can be hidden only once it is in a collection.
_RANKS = {"NodeTree": -1, "Key": 1, "Collection": 2, "Scene": 3, "Object": 4}


@dataclass
class Work:
    part: Part
    plan: Plan
    live: Any
    # The live state when the merge was planned.
    state: State = field(default_factory=dict)
    # Whether live is a copy of the source, of which nothing can be taken for granted.
    is_copy: bool = False
    is_written: bool = False
    # The paths that are not as planned. None until it has been written.
    wrong: list[str] | None = None
    found_source: Any = None

    @property
    def name(self) -> str:
        return str(self.state.get("name") or self.plan.target["name"])

    def source(self) -> Any:
        if self.found_source is None:
            self.found_source = self.part.source()
        return self.found_source

    def unavailable(self, path: str = "") -> Unavailable:
        subject = f'{self.part.kind} "{self.name}"' + (f" ({path})" if path else "")
        return Unavailable(f"the state that {subject} should get is not available, so nothing was changed")


class Application:
    def __init__(self, parts: list[Part], names: Names, force: bool) -> None:
        self.works: dict[str, Work] = {}
        self.doomed: dict[str, Any] = {}
        self._names, self._force = names, force
        self._blocks = {part.key: part.live for part in parts}
        self._keys = {uid(part.live): part.key for part in parts if part.live is not None}
        self._replaced: list[Any] = []

    def key_of(self, number: int) -> str:
        return self._keys.get(number) or self._names.key_of(number)

    def find(self, key: str) -> Any:
        return self._blocks[key] if key in self._blocks else self._names.find(key)

    def read(self, block: Any) -> State:
        return state_of(block, self.key_of)

    @staticmethod
    def played(block: Any) -> set[str]:
        paths, custom = datablocks.animated_paths(block), CUSTOM + "."
        return {item_path(CUSTOM, path.removeprefix(custom)) if path.startswith(custom) else path for path in paths}

    def add(self, work: Work) -> None:
        self.works[work.part.key] = work

    def note_orphaned(self, user: Any, key: str) -> None:
        """Force removes what this user points to. But an object cannot be without its data, so that stays."""
        if isinstance(user, bpy.types.Object) and user.data is not None and user.data == self.doomed.get(key):
            del self.doomed[key]
        elif work := self.works.get(self.key_of(uid(user))):
            for path in [path for path, value in work.plan.target.items() if key in references(value)]:
                work.plan.take(path, None)

    def run(self) -> None:
        view_layer = bpy.context.view_layer
        selected = {self.key_of(uid(obj)): obj for obj in view_layer.objects.selected}
        active = view_layer.objects.active
        active_key = self.key_of(uid(active)) if active else None
        homeless = self._members_of_doomed()
        for work in self._in_order():
            if work.live is None and work.part.kind != "Key":
                self._replace(work)
                homeless += [work.live] if work.part.kind == "Object" and self._force else []
        self._write_all()
        stuck = [work for work in self._in_order() if not work.is_copy and work.plan.ours & set(work.wrong or ())]
        for work in stuck:
            # Its trouble may have come from a datablock that has been replaced meanwhile.
            if not work.is_copy and work.part.kind != "Scene" and self._write(work):
                self._replace(work)
        self._remove()
        self._rename()
        self._write_all()
        self._check()
        self._rehome(homeless)
        self._select(selected, active_key)

    def _in_order(self) -> list[Work]:
        return sorted(self.works.values(), key=lambda work: _RANKS.get(work.part.kind, 0))

    def _write_all(self) -> None:
        for work in self._in_order():
            if work.wrong != []:
                self._write(work)

    def _write(self, work: Work) -> list[str]:
        """Return the paths that are still wrong."""
        if work.live is None:
            work.wrong = ["name"]
            return work.wrong
        target, tried = work.plan.target, None
        # A value that neither side changed may have moved on with the animation.
        played = set() if work.is_copy else self.played(work.live) - work.plan.ours
        # The state that the plan was made from saves a reading, if there is anything to write at all.
        known = work.state if work.plan.ours and not work.is_written else None
        work.is_written = True
        identities.note_written(uid(work.live))
        for attempt in range(_MAX_PASSES + 1):
            if work.part.kind in ("Light", "Texture"):
                work.live = work.live.type_recast()
            state = known if known and attempt == 0 and not work.is_copy else self.read(work.live)
            paths = [path for path in differing(state, target) if path != "name" and path not in played]
            if not paths or paths == tried or attempt == _MAX_PASSES:
                break
            Writer(work.live, target, self.find, work.source).write(paths, state)
            tried = paths
        planned = work.plan.ours | work.plan.theirs
        work.wrong = [path for path in paths if (work.is_copy or path in planned) and not is_incidental(path)]
        return work.wrong

    def _replace(self, work: Work) -> None:
        if work.part.kind == "Key":
            self._replace_owner(work)
            return
        source, old = work.source(), work.live
        if source is None or source == old or kind_of(source) != work.part.kind:
            raise work.unavailable()
        if old is not None:
            self._protect_dependents(old)
        self._adopt(work, _local(source))
        if old is not None:
            if isinstance(old, bpy.types.Object):
                for collection in work.live.users_collection:
                    collection.objects.unlink(work.live)
            old.user_remap(work.live)
            self._replaced.append(old)
        keys = getattr(work.live, "shape_keys", None)
        for key in references(work.plan.target.get("shape_keys")):
            if keys and key in self.works:
                self._adopt(self.works[key], keys)
            elif keys:
                self._bind(key, keys)
        if work.part.kind == "Armature":
            bpy.context.view_layer.update()  # gives its objects their pose bones

    def _adopt(self, work: Work, block: Any) -> None:
        work.live, work.is_copy, work.wrong = block, True, None
        self._bind(work.part.key, block)

    def _bind(self, key: str, block: Any) -> None:
        self._blocks[key], self._keys[uid(block)] = block, key
        identities.note_stand_in(block, key)

    def _replace_owner(self, work: Work) -> None:
        """Shape keys come only with their mesh, curve or lattice."""
        source = work.source()
        if work.live is None or source is None:
            raise work.unavailable()
        owner = self._work_on(work.live.user)
        owner.found_source = source.user
        self._replace(owner)

    def _protect_dependents(self, old: Any) -> None:
        """Shape keys and the names of vertex groups live in an object's data, and must outlast it."""
        if getattr(old, "shape_keys", None) and self.key_of(uid(old.shape_keys)) not in self.doomed:
            self._work_on(old.shape_keys)
        if isinstance(old, (bpy.types.Mesh, bpy.types.Lattice)):
            for user in datablocks.users_of([old])[old]:
                if (
                    getattr(user, "data", None) == old
                    and not user.library
                    and self.key_of(uid(user)) not in self.doomed
                ):
                    work = self._work_on(user)
                    work.wrong, work.is_written = None, True

    def _work_on(self, block: Any) -> Work:
        """A datablock that was no part of the merge must come out as it is."""
        key = self.key_of(uid(block))
        if key not in self.works:
            state = self.read(block)
            self.add(Work(Part(key, kind_of(block), state, state, block), Plan(state, theirs=set(state)), block, state))
        return self.works[key]

    def _members_of_doomed(self) -> list[Any]:
        collections = [block for block in self.doomed.values() if isinstance(block, bpy.types.Collection)]
        members = [member for group in collections if self._force for member in (*group.objects, *group.children)]
        return [member for member in members if self.key_of(uid(member)) not in {*self.doomed, *self.works}]

    def _remove(self) -> None:
        blocks = [*self.doomed.values(), *self._replaced]
        owned = [block.shape_keys for block in blocks if getattr(block, "shape_keys", None)]
        self._blocks.update(dict.fromkeys(self.doomed))
        for work in self.works.values():
            if work.part.kind == "Key" and work.live in owned:
                work.live = work.wrong = self._blocks[work.part.key] = None
        datablocks.remove(blocks)

    def _rename(self) -> None:
        works = [work for work in self.works.values() if work.live and work.live.name != work.plan.target["name"]]
        for work in works:  # two of them may be trading names
            work.live.name = f"~{uid(work.live)}"
        for work in works:
            name = work.plan.target["name"]
            holder = datablocks.named(work.part.kind, name)
            if holder and holder == work.found_source:
                holder.name, holder = f"~{uid(holder)}", None
            work.live.name = datablocks.free_name(work.part.kind, name) if holder else name

    def _check(self) -> None:
        clashes = []
        for work in self._in_order():
            for path in work.wrong or ():
                if path not in work.plan.theirs:
                    raise work.unavailable(path)
                clashes.append(Clash(work.part.kind, work.name, path, CHANGED))
        if clashes and not self._force:
            raise Conflict(clashes)

    @staticmethod
    def _rehome(blocks: list[Any]) -> None:
        """Force must not make things vanish that it only had to take out of a collection."""
        root = bpy.context.scene.collection
        for block in blocks:
            if isinstance(block, bpy.types.Object) and not block.users_collection:
                root.objects.link(block)
            elif isinstance(block, bpy.types.Collection) and not block.users:
                root.children.link(block)

    def _select(self, selected: dict[str, Any], active_key: str | None) -> None:
        """An object that changes collections, or is replaced, drops out of the selection."""
        if not any(work.part.kind in ("Collection", "Scene") or work.is_copy for work in self.works.values()):
            return
        objects = bpy.context.view_layer.objects
        still = set(map(uid, filter(None, objects.selected)))  # a removed object is still listed, as None
        for key, old in selected.items():
            obj = self._blocks.get(key, old)
            if obj and uid(obj) not in still and obj.visible_get():
                obj.select_set(True)
        active = self.find(active_key) if active_key else None
        if active and active != objects.active and active.visible_get():
            objects.active = active


def _local(source: Any) -> Any:
    if not source.library:
        return source
    # A collection's copy would hold the linked members. Its state says all that there is to say about it.
    return bpy.data.collections.new(source.name) if isinstance(source, bpy.types.Collection) else source.copy()
