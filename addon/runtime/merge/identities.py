"""Knowing a datablock again after a merge has put another in its place, which has a new uid."""

from typing import Any

from ..common.datablocks import by_uid, uid

# For each stand-in, the uid of the first datablock in its line. Blender never uses a uid twice.
_first: dict[int, int] = {}
_written: set[int] = set()


def key_of(number: int) -> str:
    """The key under which a delta knows the datablock with this uid."""
    return str(_first.get(number, number))


def note_stand_in(block: Any, key: str) -> None:
    if key.isdigit() and int(key) != uid(block):
        _first[uid(block)] = int(key)


def live_by_key() -> dict[str, Any]:
    """The references die at the next undo or file load, so never keep the result."""
    return {key_of(number): block for number, block in by_uid().items()}


def note_written(number: int) -> None:
    _written.add(number)


def take_written() -> set[int]:
    """The uids of what merges wrote to. Blender does not report all of that."""
    written = set(_written)
    _written.clear()
    return written
