"""What a merge is given, and how it refuses."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from .paths import KeyOf, State

MAX_CONFLICTS = 200


@dataclass
class Part:
    """One datablock of a merge. A state is None where the datablock does not exist."""

    # What states call it when they point to it.
    key: str
    kind: str
    # The state that the change starts from, and the one that it leads to.
    base: State | None
    wanted: State | None
    live: Any
    # Gives a real datablock in the wanted state, or None. It is asked only for what a state cannot hold. A linked one
    # is copied. A local one may itself become the live datablock: see what merge returns before removing it.
    source: Callable[[], Any] = lambda: None


class Names(NamedTuple):
    """How states refer to the datablocks that are not among the parts."""

    key_of: KeyOf
    # Gives the live datablock with this key, or None.
    find: Callable[[str], Any]


class Clash(NamedTuple):
    type: str
    name: str
    # Empty if it is about the whole datablock.
    property: str
    reason: str


class Conflict(Exception):
    """Both sides changed the same thing. With force the wanted side would win."""

    def __init__(self, clashes: list[Clash]) -> None:
        super().__init__("the change conflicts with what was done since")
        self.clashes = list(dict.fromkeys(clashes))

    def wire(self) -> list[dict[str, str]]:
        return [clash._asdict() for clash in self.clashes[:MAX_CONFLICTS]]


class Unavailable(ValueError):
    """The wanted state cannot be had, with or without force. The message is a sentence for the reader."""
