"""The merge: plan it, refuse if anything conflicts, and only then carry it out."""

from dataclasses import replace
from typing import Any

import bpy

from ..common import datablocks
from ..common.datablocks import is_interface, kind_of, uid
from . import planning
from .applying import Application, Work
from .parts import Clash, Conflict, Names, Part
from .paths import is_a, references
from .planning import Plan


def merge(parts: list[Part], names: Names, force: bool = False) -> dict[str, Any]:
    """Take each part from its base to its wanted state, keeping what others changed. Return the datablocks by key.

    Raises Conflict or Unavailable. Nearly always that is before any change. But the result is checked too, so the
    caller must be a call that rolls back.
    """
    # In 3.4 shape keys can outlive their mesh for a while.
    parts = [
        replace(part, live=None) if part.kind == "Key" and part.live and not part.live.user else part for part in parts
    ]
    application = Application(parts, names, force)
    clashes: list[Clash] = []
    for part in parts:
        if part.base != part.wanted:
            clashes += _plan(part, application)
    clashes += _moved_elsewhere(application) + _dangling(application) + _still_used(application)
    clashes += _names_taken(application)
    if clashes and not force:
        raise Conflict(clashes)
    application.run()
    return {part.key: application.find(part.key) for part in parts}


def _plan(part: Part, application: Application) -> list[Clash]:
    base, wanted, live = part.base or {}, part.wanted, part.live
    if live is None:
        if wanted is None or (base and not _matters(planning.edits(base, wanted, set()), wanted)):
            return []
        application.add(Work(part, Plan(dict(wanted), set(wanted)), None))
        return [Clash(part.kind, base["name"], "", "was deleted since")] if base else []
    state, played = application.read(live), application.played(live)
    if wanted is None:
        application.doomed[part.key] = live
        edited = [path for path in planning.edits(base, state, played) if not _lost(path, base, state, application)]
        outermost = [path for path in edited if is_a("part", state.get(path) or base.get(path))][:1] or edited[:1]
        return [Clash(part.kind, live.name, path, planning.CHANGED) for path in outermost]
    plan = planning.plan(part.kind, base, wanted, state, played)
    application.add(Work(part, plan, live, state))
    return plan.named_clashes(part.kind, live.name)


def _matters(changes: list[str], wanted: dict[str, Any]) -> bool:
    """A deleted collection need not come back only to lose a member."""
    return any(path in wanted or not path.startswith("members[") for path in changes)


def _lost(path: str, base: dict[str, Any], state: dict[str, Any], application: Application) -> bool:
    """Whether a pointer is empty only because what it pointed to was deleted."""
    return path not in state and is_a("id", base[path]) and application.find(base[path]["id"]) is None


def _moved_elsewhere(application: Application) -> list[Clash]:
    """A move between collections changes two of them, and a later move a third."""
    joining: set[str] = set()
    left_already: set[str] = set()
    for work in application.works.values():
        for path in work.plan.ours if work.state else ():
            if path.startswith(("members[", "collection.members[")):
                if path in work.plan.target and path not in work.state:
                    joining.update(references(work.plan.target[path]))
                elif path not in work.state:
                    left_already.update(references((work.part.base or {}).get(path)))
    moved = filter(None, map(application.find, sorted(joining & left_already)))
    return [Clash(kind_of(block), block.name, "collections", planning.CHANGED) for block in moved]


def _dangling(application: Application) -> list[Clash]:
    """Pointers to what has been deleted since. With force they stay empty."""
    clashes = []
    for work in application.works.values():
        for path in sorted(work.plan.ours - {"shape_keys"}):  # those come with their owner
            keys = references(work.plan.target.get(path))
            if any(key not in application.works and application.find(key) is None for key in keys):
                clashes.append(Clash(work.part.kind, work.name, path, "needs something that was deleted since"))
                work.plan.take(path, work.state.get(path))
    return clashes


def _still_used(application: Application) -> list[Clash]:
    if not application.doomed:
        return []
    clashes, pointed_to = [], {}
    for block, users in datablocks.users_of(list(application.doomed.values())).items():
        key = application.key_of(uid(block))
        for user in users:
            user_key = application.key_of(uid(user))
            if user_key in application.doomed or is_interface(user) or user.library or user.is_embedded_data:
                continue
            work = application.works.get(user_key)
            if user_key not in pointed_to:
                state = work.plan.target if work else application.read(user)
                pointed_to[user_key] = {key for value in state.values() for key in references(value)}
            # A scene counts as a user of every object in its collections.
            if key in pointed_to[user_key] or not (work or isinstance(user, bpy.types.Scene)):
                clashes.append(Clash(kind_of(block), block.name, "", f'is now used by {kind_of(user)} "{user.name}"'))
                application.note_orphaned(user, key)
    return sorted(clashes)


def _names_taken(application: Application) -> list[Clash]:
    """With force Blender adds a number to the name. A datablock that comes back gets one without any conflict."""
    clashes = []
    for work in application.works.values():
        if work.live is None or work.live.name == work.plan.target["name"]:
            continue
        holder = datablocks.named(work.part.kind, work.plan.target["name"])
        key = holder and application.key_of(uid(holder))
        other = application.works.get(key)
        if not holder or key in application.doomed or (other and other.plan.target["name"] != holder.name):
            continue
        if other or holder != work.source():
            clashes.append(Clash(work.part.kind, work.name, "name", f'cannot be "{holder.name}", which is taken now'))
    return clashes
