"""Knowing a datablock again after a merge has put another in its place, or its file was reopened: the uid is new."""

import secrets
from typing import Any

from ..common.datablocks import by_uid, uid

# Added to a uid, so that the keys of two loads never meet.
_offset = 0
# For each stand-in, the key of the first datablock in its line. Blender never uses a uid twice.
_first: dict[int, int] = {}
_written: set[int] = set()


def key_of(number: int) -> str:
    """The key under which a delta knows the datablock with this uid."""
    return str(_first.get(number, _offset + number))


def note_stand_in(block: Any, key: str) -> None:
    if key.isdigit() and key != key_of(uid(block)):
        _first[uid(block)] = int(key)


def live_by_key() -> dict[str, Any]:
    """The references die at the next undo or file load, so never keep the result."""
    return {key_of(number): block for number, block in by_uid().items()}


def start_afresh() -> None:
    take_over({"offset": secrets.randbits(24) << 32, "first": {}})


def hand_over() -> dict[str, Any]:
    return {"offset": _offset, "first": dict(_first)}


def take_over(records: dict[str, Any]) -> None:
    global _offset, _first
    _offset, _first = records["offset"], records["first"]


def note_written(number: int) -> None:
    _written.add(number)


def take_written() -> set[int]:
    """The uids of what merges wrote to. Blender does not report all of that."""
    written = set(_written)
    _written.clear()
    return written
