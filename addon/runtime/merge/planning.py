"""Comparing three states of a datablock, to find the one that holds both sides' changes. It needs no bpy."""

import re
from dataclasses import dataclass, field
from typing import Any

from .parts import Clash
from .paths import ORDER, State, differing, enclosing, is_a, item_path, steps_of

# Where the playhead stands and where a node lies are nobody's work.
_INCIDENTAL = re.compile(r"frame_(current|subframe)$|(node_tree\.)?nodes\[.*\]\.location$")
# Moving a thing along one axis does not undo a move along another.
_BY_COMPONENT = ("location", "rotation_euler", "scale")
_ACTIONS = ("animation_data.action", "node_tree.animation_data.action")
_LINK = re.compile(r'(node_tree\.)?links\[".* → (?P<end>.*)"\]')
_NODE = re.compile(r'(node_tree\.)?nodes\["([^"\\]|\\.)*"\]')
CHANGED = "was changed since"
# A recipe's record of its build changes with its text, and only the text means something to the user.
_SHOWN_AS = {'custom properties["burin_record"]': "text"}


@dataclass
class Plan:
    target: State
    # The paths that the wanted side changes, and those that others have changed and that stay so.
    ours: set[str] = field(default_factory=set)
    theirs: set[str] = field(default_factory=set)
    # Path and reason. The target is as force would have it.
    clashes: list[tuple[str, str]] = field(default_factory=list)

    def take(self, path: str, value: Any) -> None:
        self.ours.add(path)
        self.theirs.discard(path)
        if value is None:
            self.target.pop(path, None)
        else:
            self.target[path] = value

    def named_clashes(self, kind: str, name: str) -> list[Clash]:
        clashes = self.clashes
        if ("geometry", CHANGED) in clashes:  # new faces change every layer, which is no news
            clashes = [(path, reason) for path, reason in clashes if not path.startswith("attributes[")]
        return [Clash(kind, name, _SHOWN_AS.get(path, path), reason) for path, reason in clashes]


def is_incidental(path: str) -> bool:
    return _INCIDENTAL.match(path) is not None


def edits(base: State, live: State, played: set[str]) -> list[str]:
    """What somebody changed. Played are the paths that animation rewrites."""
    return [path for path in differing(base, live) if path not in played and not is_incidental(path)]


def plan(kind: str, base: State, wanted: State, live: State, played: set[str]) -> Plan:
    result = Plan(dict(live), theirs=set(edits(base, live, played)))
    changes = differing(base, wanted)
    settled = _settle_parts(changes, base, wanted, live, result)
    if any(path in _ACTIONS for path in changes):  # what the other action left behind is no longer wanted
        for path in played & wanted.keys() & live.keys():
            result.take(path, wanted[path])
            settled.add(path)
    for path in changes:
        if path in settled or path.endswith(ORDER):
            continue
        old, new, now = base.get(path), wanted.get(path), live.get(path)
        if now in (old, new):
            result.take(path, new)
        elif path in result.theirs:
            combined = _combine(old, new, now) if path.rpartition(".")[2] in _BY_COMPONENT else None
            if combined is None:
                result.clashes.append((path, CHANGED))
            result.take(path, combined or new)
    if kind != "Action":  # whose curves are apart from each other
        _settle_bulk(changes, wanted, live, result)
    for path in {path for path in (*wanted, *live) if path.endswith(ORDER)}:
        _settle_order(path, base.get(path, []), wanted.get(path, []), live.get(path, []), result)
    _settle_links(base, live, result)
    _close_up_slots(result)
    return result


def _combine(old: Any, new: Any, now: Any) -> list[Any] | None:
    if not all(type(value) is list and len(value) == len(old) for value in (old, new, now)):
        return None
    if any(a != b and c not in (a, b) for a, b, c in zip(old, new, now, strict=True)):
        return None
    return [c if a == b else b for a, b, c in zip(old, new, now, strict=True)]


def _settle_parts(changes: list[str], base: State, wanted: State, live: State, result: Plan) -> set[str]:
    """Where one side removed a part that the other edited, the whole part conflicts. Return the paths within."""

    def replaced(paths: Any, side: State) -> set[str]:
        return {path for path in paths if is_a("part", base.get(path)) and side.get(path) != base[path]}

    we_removed, they_removed = replaced(changes, wanted), replaced(result.theirs, live)
    contested: dict[str, str] = {}
    for paths, removed, others, reason in (
        (result.theirs, we_removed, they_removed, CHANGED),
        (changes, they_removed, we_removed, "was removed since"),
    ):
        for path in sorted(paths) if removed - others else ():
            outer = next((outer for outer in enclosing(path) if outer in removed and outer not in others), None)
            if outer and not is_incidental(path) and wanted.get(path) != live.get(path):
                contested[outer] = reason
    if not contested:
        return set()
    result.clashes += contested.items()
    within = {path for path in {**base, **wanted, **live} if not contested.keys().isdisjoint((*enclosing(path), path))}
    for path in within:
        result.take(path, wanted.get(path))
    return within


def _settle_bulk(changes: list[str], wanted: State, live: State, result: Plan) -> None:
    """A mesh's points, faces and layers belong together, so they come from one side or from the other."""

    def is_bulk(path: str) -> bool:
        values = wanted.get(path), live.get(path)
        return values[0] != values[1] and (path == "shape_keys" or any(is_a("hash", value) for value in values))

    if any(map(is_bulk, changes)):
        for path in sorted(filter(is_bulk, result.theirs)):
            result.clashes.append((path, CHANGED))
            result.take(path, wanted.get(path))


def _settle_links(base: State, live: State, result: Plan) -> None:
    """A new link needs both its nodes, and an input that the other side has not taken."""
    new = {path: link for path in result.target.keys() - base.keys() if (link := _LINK.fullmatch(path))}
    if not new:
        return
    gone = [steps_of(path)[-1][1] + "." for path in base.keys() - result.target.keys() if _NODE.fullmatch(path)]
    our_inputs = {link["end"] for path, link in new.items() if path not in live}
    for path, link in sorted(new.items()):
        ends = steps_of(path)[-1][1].split(" → ")
        # A node "Math.001" is not the node "Math" with a socket "001".
        loose = any(end.startswith(node) and "." not in end[len(node) :] for end in ends for node in gone)
        if loose or (path in result.theirs and path not in result.ours and link["end"] in our_inputs):
            result.clashes.append((path, "was linked since" if path in live else "needs a node that was deleted since"))
            result.take(path, None)


def _settle_order(path: str, base: list[str], wanted: list[str], live: list[str], result: Plan) -> None:
    shared = set(base) & set(wanted) & set(live)
    old, new, now = ([name for name in order if name in shared] for order in (base, wanted, live))
    if old != new and now not in (old, new):
        result.clashes.append((path, CHANGED))
    leading, other = (live, wanted) if old == new else (wanted, live)
    order = list(leading)
    for index, name in enumerate(other):
        if name not in order:
            order.insert(max((order.index(earlier) + 1 for earlier in other[:index]), default=0), name)
    order = [name for name in order if item_path(path.removesuffix(ORDER), name) in result.target]
    if order != live:
        result.take(path, order or None)


def _close_up_slots(result: Plan) -> None:
    """A material slot that goes leaves no gap."""
    paths = sorted((path for path in result.target if path.startswith("materials[")), key=lambda p: (len(p), p))
    if paths and paths[-1] != item_path("materials", len(paths) - 1):
        for index, value in enumerate([result.target.pop(path) for path in paths]):
            result.take(item_path("materials", index), value)
