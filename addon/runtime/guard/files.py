"""Following one call's effects on files: what each would really do, and in the end what was done."""

import os
from collections import defaultdict
from pathlib import PurePath

from ..effects.recognise import Effect
from ..files.backups import FOLDER, MISSING, Backup, Entry, Store, has_other_names, is_under, stamp_of

KINDS = ("write", "save", "delete", "move")
# A receipt names this many files of one kind in one folder, and counts them from there on.
_MAX_LISTED = 8
_DESTRUCTIVE = ("replace", "change", "save_over", "delete", "move")


class Files:
    def __init__(self, store: Store) -> None:
        self.backup = Backup(store)
        # Temporary files and folders that the script or an exporter made for itself.
        self.scratch: set[str] = set()
        # What the call has had leave to overwrite, and what of that holds nothing but its own work.
        self._written: set[str] = set()
        self._own: set[str] = set()
        # What has had leave to go or to arrive with all below it. Libraries then do that piece by piece.
        self._leaving: set[str] = set()
        self._arriving: set[str] = set()
        self._done: dict[str, Effect] = {}

    def is_scratch(self, path: str) -> bool:
        return is_under(path, self.scratch)

    def specify(self, effect: Effect, manner: str) -> list[Effect]:
        """Return an effect for each file that needs leave.

        Manner says how it writes: "folder", "change" or "replace" for Python, and "native" for Blender.
        """
        if effect.kind == "move":
            source, target = effect.paths[:2]
            if stamp_of(target) == FOLDER and os.listdir(target):
                return []  # the system refuses that, unless only the letter case changes
            arrival = self._specify_write(target, "replace")
            if stamp_of(target) == FOLDER:
                arrival = [Effect("replace", target, (target,))]
            if self._may_go(source):
                return arrival
            return [effect, *(found for found in arrival if found.kind == "replace")]
        if effect.kind == "delete":
            return [Effect("delete", path, (path,)) for path in effect.paths if not self._may_go(path)]
        found = [one for path in effect.paths for one in self._specify_write(path, manner)]
        if effect.kind == "save" and found and found[0].paths[0] == effect.paths[0]:
            found[0] = found[0]._replace(kind="save" if found[0].kind == "write" else "save_over")
        return found

    def _may_go(self, path: str) -> bool:
        return path in self._own or self.is_scratch(path) or is_under(path, self._leaving) or not os.path.lexists(path)

    def _specify_write(self, path: str, manner: str) -> list[Effect]:
        stamp = stamp_of(path)
        if (path in self._written or self.is_scratch(path)) and not has_other_names(path):
            return []
        if (stamp == MISSING or manner == "change") and is_under(path, self._arriving):
            return []
        if stamp == MISSING:
            kind = "folder" if manner == "folder" else "write"
        elif stamp == FOLDER:
            # Python cannot open a folder, but can change its mode.
            return {"native": [Effect("fill", path, (path,))], "change": [Effect("change", path)]}.get(manner, [])
        else:
            kind = "change" if manner == "change" else "replace"
        return [Effect(kind, path, (path,))]

    def can_keep(self, effects: list[Effect]) -> bool:
        if any(effect.kind == "fill" or (effect.kind in KINDS and not effect.paths) for effect in effects):
            return False
        if any(path in self._own and has_other_names(path) for effect in effects for path in effect.paths):
            return False  # a link that the script made to a file of which nothing is known
        return self.backup.can_keep(
            path for effect in effects if effect.kind in _DESTRUCTIVE for path in effect.paths[:1]
        )

    def prepare(self, effect: Effect, with_copy: bool) -> None:
        """The effect is allowed and about to happen."""
        path = effect.paths[0]
        self.backup.keep(path, with_copy)
        self._done[path] = effect
        if effect.kind == "move":
            target = effect.paths[1]
            self.backup.keep(target, with_copy)
            self._done[target] = effect
            self._arriving.add(target)
            self._written.discard(target)
            self._leaving.discard(target)
            self._own.clear()  # any folder of the call's own may now hold the user's file
        if effect.kind in ("move", "delete"):
            self._leaving.add(path)
        elif effect.kind != "change":
            self._written.add(path)
        if effect.kind in ("write", "folder") and not os.path.lexists(path):
            self._own.add(path)

    def report(self, changed: list[Entry]) -> list[Effect]:
        """What the disk shows, which may be more or less than was foreseen."""
        groups: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        whole = {entry.path for entry in changed if entry.after == MISSING or self._was_moved(entry.path)}
        for entry in changed:
            if whole.isdisjoint(map(str, PurePath(entry.path).parents)):
                kind, detail = self._deed(entry)
                groups[kind, "" if kind == "move" else os.path.dirname(entry.path)][detail] = None
        found = []
        for (kind, _), details in groups.items():
            if len(details) > _MAX_LISTED:
                found.append(Effect(kind, f"{min(details)} and {len(details) - 1} more"))
            else:
                found += [Effect(kind, detail) for detail in details]
        return found

    def _was_moved(self, path: str) -> bool:
        return path in self._done and self._done[path].kind == "move"

    def _deed(self, entry: Entry) -> tuple[str, str]:
        effect = self._done.get(entry.path)
        if effect and effect.kind == "move" and (entry.before == MISSING or entry.path == effect.paths[0]):
            return "move", effect.detail
        if entry.after == MISSING:
            return "delete", entry.path
        if effect and effect.kind in ("save", "save_over", "change"):
            return effect.kind, entry.path
        if entry.before == MISSING:
            return "folder" if entry.after == FOLDER else "write", entry.path
        return "replace", entry.path
