"""What a script did to datablocks that it did not make. A rebuild takes that back before the script runs again."""

from ..merge.merging import merge
from ..merge.parts import Names, Part
from ..merge.paths import State, differing
from .builds import Changed, own_state
from .keys import Keys


class Others:
    def __init__(self, changes: dict[str, Changed], keys: Keys, force: bool) -> None:
        self._changes, self._keys, self._force = changes, keys, force
        self._names = Names(keys.of, keys.find)
        # The state of each datablock that somebody has edited since the script did.
        self._edited: dict[str, State] = {}

    def take_back(self) -> None:
        """This overwrites later edits too. Whether they conflict shows only once the script has run again."""
        parts = []
        for key, (kind, before, after) in self._changes.items():
            live = self._keys.find(key)
            if live and after and (state := own_state(live, self._keys)) != after:
                self._edited[key] = state
            if (live is None) == (after is None):  # otherwise it has been deleted since, or brought back
                parts.append(Part(key, kind, after, before, live))
        if parts:
            self._keys.adopt(merge(parts, self._names, force=True))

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
        if parts:
            self._keys.adopt(merge(parts, self._names, self._force))
