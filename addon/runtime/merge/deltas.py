"""What one call or one turn did, datablock by datablock.

Every call makes a delta, and few are ever read. So a delta holds the ledger's records, and makes states on demand.
"""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from ..receipt.ledger import Record
from . import identities
from .paths import KeyOf, State, differing
from .states import flatten

FORMAT = 1
# A datablock before and after one call. None where it did not exist.
Step = tuple[Record | None, Record | None]


@dataclass
class Entry:
    kind: str
    # The latest uid and name. The name from before is before["name"].
    uid: int
    name: str
    # What the states of this delta call the datablock.
    key: str
    before: State | None
    after: State | None
    # Whether its pixels changed, which no state holds.
    painted: bool = False


@dataclass
class Delta:
    # By uid, oldest first.
    steps: dict[int, list[Step]] = field(default_factory=dict)
    painted: set[int] = field(default_factory=set)
    # Whether changes may be missing: the file was too large to compare, or snapshots do not hold what was written.
    incomplete: bool = False
    # What a delta that was read from JSON has in place of steps.
    stored: list[Entry] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.steps or self.stored)

    def has_added(self, number: int) -> bool:
        return number in self.steps and self.steps[number][0][0] is None

    def extend(self, later: "Delta") -> None:
        for number, steps in later.steps.items():
            self.steps.setdefault(number, []).extend(steps)
        self.painted |= later.painted
        self.incomplete |= later.incomplete

    def entries(self, key_of: KeyOf = identities.key_of) -> list[Entry]:
        """One for each datablock that differs. Datablocks to which key_of gives one key count as one."""
        lines: dict[str, list[int]] = {}
        for number in sorted(self.steps):
            lines.setdefault(key_of(number), []).append(number)
        found = list(self.stored)
        for key, numbers in lines.items():
            steps = [step for number in numbers for step in self.steps[number]]
            before, after = _add_up(steps, key_of)
            painted = not self.painted.isdisjoint(numbers)
            if before != after or (painted and after):
                latest = next(record for step in reversed(steps) for record in reversed(step) if record)
                found.append(Entry(latest.kind, numbers[-1], latest.name, key, before, after, painted))
        return found

    def to_json(self) -> dict[str, Any]:
        entries = [dict(vars(entry)) for entry in self.entries()]
        return {"format": FORMAT, "incomplete": self.incomplete, "entries": entries}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Delta":
        if stored.get("format") != FORMAT:
            raise ValueError("another version of Burin recorded this change: update Burin")
        return cls(incomplete=stored["incomplete"], stored=[Entry(**entry) for entry in stored["entries"]])


def _state(record: Record | None, key_of: KeyOf) -> State | None:
    is_gone = record is not None and record.kind == "Key" and record.state is None  # it has outlived its mesh
    return None if record is None or is_gone else flatten(record, key_of)


def _add_up(steps: list[Step], key_of: KeyOf) -> tuple[State | None, State | None]:
    """What others changed between two calls is no part of the sum."""
    states = [(_state(old, key_of), _state(new, key_of)) for old, new in steps]
    before, after = states[0]
    for (_, left), (found, new) in pairwise(states):
        theirs = differing(left, found) if left and found else []
        after = new and dict(new)
        if before and found:
            before = dict(before)
            _copy_paths(theirs, found, before)
        elif after and left and found:  # added here, so their edits must show as edits made since
            _copy_paths([path for path in theirs if after.get(path) == found.get(path)], left, after)
    return before, after


def _copy_paths(paths: list[str], source: State, target: State) -> None:
    for path in paths:
        if path in source:
            target[path] = source[path]
        else:
            target.pop(path, None)
