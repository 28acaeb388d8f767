"""What a script did to datablocks that it did not make. A rebuild takes that back before the script runs again."""

import contextlib
import functools
from collections.abc import Callable
from typing import Any

from ..merge.merging import merge
from ..merge.parts import Clash, Conflict, Names, Part, Unavailable
from ..merge.paths import State, differing
from ..merge.planning import CHANGED
from .builds import Build, Changed, Origin, own_state, used_by
from .keys import Keys

# Lends a datablock as it was before a change, or None, for the length of a with block.
OldDatablocks = Callable[[Changed, Origin], contextlib.AbstractContextManager[Any]]


class Others:
    def __init__(self, build: Build, keys: Keys, force: bool) -> None:
        self._changes, self._origins, self._keys, self._force = build.changes, build.origins, keys, force
        self._names = Names(keys.of, keys.find)
        # The state of each datablock that somebody has edited since the script did.
        self._edited: dict[str, State] = {}

    def take_back(self, old_datablocks: OldDatablocks) -> None:
        """This overwrites later edits too. Whether they conflict shows only once the script has run again."""
        with contextlib.ExitStack() as lent:

            @functools.cache
            def source(key: str) -> Any:
                loans = (old_datablocks(self._changes[key], origin) for origin in self._origins.get(key, ()))
                return next(filter(None, map(lent.enter_context, loans)), None)

            parts = {}
            for key, (kind, before, after) in self._changes.items():
                live = self._keys.find(key)
                if live and after and (state := own_state(live, self._keys)) != after:
                    self._edited[key] = state
                if (live is None) == (after is None):  # otherwise it has been deleted since, or brought back
                    parts[key] = Part(key, kind, after, before, live, functools.partial(source, key))
            self._leave_out_the_lost(parts)
            try:
                if parts:
                    self._keys.adopt(merge(list(parts.values()), self._names, force=True))
            except Unavailable as error:
                raise Unavailable(f"{error}: make the change with a script of its own") from None
        self._keys.refresh()

    def _leave_out_the_lost(self, parts: dict[str, Part]) -> None:
        """A script that removed something can often run without it, so that is no reason to refuse."""

        def is_lost(part: Part) -> bool:
            needed = used_by(part.wanted or {})
            return not (all(key in parts or self._keys.find(key) for key in needed) and part.source())

        while lost := [key for key, part in parts.items() if part.live is None and is_lost(part)]:
            for key in lost:
                kind, before, _ = self._changes[key]
                print(f'{kind} "{before["name"]}", which an earlier run removed, cannot be brought back.')
                del parts[key]

    def restore_their_edits(self) -> None:
        parts = []
        for key, theirs in self._edited.items():
            kind, _, base = self._changes[key]
            live = self._keys.find(key)
            if live and base:
                if self._force:  # the script wins, and here it is the live side
                    overruled = set(differing(base, own_state(live, self._keys)))
                    theirs = {path: value for path, value in theirs.items() if path not in overruled}
                    theirs |= {path: base[path] for path in overruled if path in base}
                parts.append(Part(key, kind, base, theirs, live))
            elif base and not self._force:
                raise Conflict([Clash(kind, theirs["name"], "", CHANGED)])
        if parts:
            self._keys.adopt(merge(parts, self._names, self._force))
