"""What snapshots are made of, besides numbers, text and tuples."""

from typing import Any, NamedTuple


class Link(NamedTuple):
    """A reference to another datablock, which stays equal when that is renamed."""

    uid: int


class Struct(NamedTuple):
    names: tuple[str, ...]
    values: tuple[Any, ...]


class Items(NamedTuple):
    keys: tuple[str | int, ...]
    values: tuple[Any, ...]
