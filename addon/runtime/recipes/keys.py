"""What a build calls each datablock, so that it is known again in the next build, or after a rename or a reload.

A part's key comes from the name that the script gave it. Any other datablock's comes from the name that it had then.
"""

import re
from collections import Counter
from typing import Any

from ..common.datablocks import by_uid, kind_of, uid
from ..merge import identities
from ..receipt.ledger import Record
from ..receipt.values import Link, Struct

# The custom property by which a recipe's part is known in a file that was opened again.
TAG = "burin_part"
_NUMBERED = re.compile(r"(.*?)(?:\.(\d{3,9}))?", re.DOTALL)
# Owners get their keys before what they own.
_OWNERS_FIRST = {"Object": 0, "Key": 2, "Action": 3}


class Keys:
    def __init__(self) -> None:
        self.blocks = by_uid()
        self._keys: dict[int, str] = {}
        # The uid of the datablock that stands for each key in the scene.
        self.uids: dict[str, int] = {}

    def refresh(self) -> None:
        """Call this after anything that may have added or removed a datablock."""
        self.blocks = by_uid()

    def adopt(self, merged: dict[str, Any]) -> None:
        """A merge may have put other datablocks in the place of those that stood for these keys."""
        self.refresh()
        for key, block in merged.items():
            if block is not None:
                self._keys[uid(block)], self.uids[key] = key, uid(block)

    def find(self, key: str) -> Any:
        return self.blocks.get(self.uids.get(key, 0))

    def give(self, number: int, key: str) -> None:
        """A new part shares its key with the old one, which goes on standing for it."""
        self._keys[number] = key
        if self.find(key) is None:
            self.uids[key] = number

    def of(self, number: int, record: Record | None = None) -> str:
        """The record is for a datablock that has been renamed or removed."""
        if number not in self._keys:
            block = self.blocks.get(number)
            if record:
                key = f"{record.kind}/{record.name}"
            else:
                key = f"{kind_of(block)}/{block.name_full}" if block else f"Gone/{number}"
            while self.find(key) is not None:
                key += "+"
            self.give(number, key)
        return self._keys[number]

    def recognise_by_identity(self, identity_keys: dict[str, str]) -> None:
        """This works until the file is opened again."""
        numbers = {identities.key_of(number): number for number in self.blocks}
        for key, identity in identity_keys.items():
            if identity in numbers:
                self.give(numbers[identity], key)

    def recognise_by_tag(self, recipe_id: str, names: dict[str, str]) -> None:
        """Names holds each part's latest name. A duplicate has the tag too, but not that name."""
        wanted = {tag_for(recipe_id, key): key for key in names if key not in self.uids}
        found: dict[str, list[Any]] = {}
        for block in self.blocks.values() if wanted else ():
            tag = block.get(TAG)
            if isinstance(tag, str) and tag in wanted and not block.library:
                found.setdefault(wanted[tag], []).append(block)
        for key, blocks in found.items():
            original = min(blocks, key=lambda block: (block.name != names[key], _split(block.name)[1]))
            self.give(uid(original), key)

    def recognise_by_name(self, names: dict[str, str]) -> None:
        """Names holds the latest names of datablocks that are no parts."""
        wanted = {(key.partition("/")[0], name): key for key, name in names.items() if key not in self.uids}
        labels = {name for _, name in wanted}
        for number, block in self.blocks.items() if wanted else ():
            is_candidate = block.name_full in labels and number not in self._keys
            if is_candidate and (key := wanted.get((kind_of(block), block.name_full))):
                self.give(number, key)


def tag_for(recipe_id: str, key: str) -> str:
    return f"{recipe_id} {key}"


def part_keys(added: dict[int, Record]) -> dict[int, str]:
    """Blender's .001 depends on what else is in the file, so parts of one name are counted instead.

    An object's data, shape keys and action often have no name of the script's choosing, and go by their owner.
    """
    keys: dict[int, str] = {}
    counts: Counter[tuple[str, str]] = Counter()
    in_order = sorted(added.items(), key=lambda item: (_OWNERS_FIRST.get(item[1].kind, 1), _split(item[1].name)))
    for number, record in in_order:
        if number not in keys:
            stem = _split(record.name)[0]
            counts[record.kind, stem] += 1
            keys[number] = f"{record.kind}:{stem}:{counts[record.kind, stem]}"
        links = [field(record.state, "data"), field(record.state, "shape_keys"), Link(record.action)]
        for link in links:
            if isinstance(link, Link) and link.uid in added:
                keys.setdefault(link.uid, f"{added[link.uid].kind} of {keys[number]}")
    return keys


def field(struct: Struct | None, name: str) -> Any:
    return struct.values[struct.names.index(name)] if struct and name in struct.names else None


def _split(name: str) -> tuple[str, int]:
    parts = _NUMBERED.fullmatch(name)
    assert parts  # it matches any text
    return parts[1], int(parts[2] or -1)
