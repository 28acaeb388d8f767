"""Keeping the old bytes of the files that a script changes, and putting them back. Nothing here touches bpy."""

import contextlib
import filecmp
import os
import secrets
import shutil
import stat
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ..common import host

MAX_TURN_BYTES = 1 << 30
MAX_TURN_FILES = 10_000
MAX_TURNS = 20
_SPARE_DISK_BYTES = 100 << 20

# A file's size and time of change, or one of the three below.
Stamp = tuple[int, int]
MISSING: Stamp = (-1, 0)
FOLDER: Stamp = (-2, 0)
UNKNOWN: Stamp = (-3, 0)


@dataclass
class Entry:
    path: str
    before: Stamp
    after: Stamp = MISSING
    copy: str = ""
    # Why it cannot be put back: "changed", "not_kept", "needed", or the system's message.
    obstacle: str = ""


def stamp_of(path: str) -> Stamp:
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return MISSING
    return FOLDER if stat.S_ISDIR(status.st_mode) else (status.st_size, status.st_mtime_ns)


def walk(path: str) -> Iterator[str]:
    """The path and all below it. Links are not followed."""
    yield path
    if stamp_of(path) == FOLDER:
        for folder, folders, files in os.walk(path):
            yield from (os.path.join(folder, name) for name in folders + files)


def is_under(path: str, tops: set[str]) -> bool:
    """Whether the path is one of these, or lies below one."""
    while path not in tops:
        path, name = os.path.split(path)
        if not name:
            return False
    return True


class Store:
    """One turn's copies, in a folder of the state folder."""

    def __init__(self) -> None:
        self._folder: Path | None = None
        self._bytes = self._files = 0

    def has_room_for(self, paths: Iterable[str]) -> bool:
        size = files = 0
        for path in paths:
            size, files = size + max(0, stamp_of(path)[0]), files + 1
            if self._bytes + size > MAX_TURN_BYTES or self._files + files > MAX_TURN_FILES:
                return False
            if os.path.isfile(path) and not os.access(path, os.R_OK):
                return False
        try:
            return not files or shutil.disk_usage(_root()).free > size + _SPARE_DISK_BYTES
        except OSError:
            return False

    def copy(self, path: str) -> str:
        if self._folder is None:
            self._folder = Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=_root()))
            _prune()
        self._bytes, self._files = self._bytes + stamp_of(path)[0], self._files + 1
        name = f"{self._files}-{os.path.basename(path)[-60:]}"
        return str(shutil.copy2(path, self._folder / name, follow_symlinks=False))


def _root() -> Path:
    root = host.current().state_folder() / "replaced"
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    return root


def _prune() -> None:
    for folder in sorted(_root().iterdir(), key=os.path.getmtime)[:-MAX_TURNS]:
        shutil.rmtree(folder, ignore_errors=True)


class Backup:
    """How the files were before one call."""

    def __init__(self, store: Store) -> None:
        self.entries: dict[str, Entry] = {}
        self._store = store
        # The paths below which all that was there before the call has an entry.
        self._known: set[str] = set()
        self._started = time.time_ns()
        # For each folder that native code writes in: the names that it held, and the stems of the files written.
        self._neighbours: dict[str, tuple[set[str], set[str]]] = {}

    def can_keep(self, paths: Iterable[str]) -> bool:
        inside = (inner for path in paths for inner in walk(path))
        return self._store.has_room_for(p for p in inside if not is_under(p, self._known) and stamp_of(p) != MISSING)

    def keep(self, path: str, with_copy: bool) -> None:
        """Call this before the path changes."""
        if is_under(path, self._known):
            return
        for inner in walk(path) if with_copy else [path]:
            if not is_under(inner, self._known):
                entry = Entry(inner, stamp_of(inner))
                if with_copy and (os.path.isfile(inner) or os.path.islink(inner)):
                    entry.copy = self._store.copy(inner)
                elif not with_copy and entry.before == FOLDER:
                    entry.before = UNKNOWN
                self.entries[inner] = entry
        self._known.add(path)
        for parent in map(str, Path(path).parents):  # exporters create the folders that they need
            if os.path.lexists(parent):
                break
            self.entries.setdefault(parent, Entry(parent, MISSING))
            self._known.add(parent)

    def watch_neighbours(self, path: str) -> None:
        """Native code writes unseen, and names its side files after the main one."""
        folder, name = os.path.split(path)
        if folder not in self._neighbours:
            self._neighbours[folder] = set(_names_in(folder)), set()
        self._neighbours[folder][1].add(os.path.splitext(name)[0] + ".")

    def seal(self) -> list[Entry]:
        """Return what has really changed."""
        self._add_side_files()
        for path in self._known:
            for inner in walk(path) if self.entries[path].before != UNKNOWN else ():
                self.entries.setdefault(inner, Entry(inner, MISSING))
        for entry in self.entries.values():
            entry.after = stamp_of(entry.path)
        return [entry for entry in self.entries.values() if entry.after != entry.before or _differs(entry)]

    def _add_side_files(self) -> None:
        for folder, (earlier, stems) in self._neighbours.items():
            prefixes = tuple(stems)
            for name in _names_in(folder):
                path = os.path.join(folder, name)
                if name.startswith(prefixes) and path not in self.entries:
                    if name not in earlier:
                        self.entries[path] = Entry(path, MISSING)
                    elif stamp_of(path)[1] > self._started:
                        self.entries[path] = Entry(path, UNKNOWN)  # replaced unforeseen, so there is no copy


def _names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _differs(entry: Entry) -> bool:
    """A coarse clock can give new contents the old time."""
    try:
        return bool(entry.copy) and not filecmp.cmp(entry.copy, entry.path, shallow=False)
    except OSError:
        return False


def plan(history: Iterable[Entry], in_use: str) -> list[Entry]:
    """Say what putting back would do. Each path goes back as far as nobody else changed it in between."""
    merged: dict[str, Entry] = {}
    for entry in history:
        earlier = merged.get(entry.path)
        merged[entry.path] = replace(earlier if earlier and earlier.after == entry.before else entry, after=entry.after)
    earlier_files = {_identity(path) for path, entry in merged.items() if entry.before != MISSING}
    planned = []
    for path, entry in sorted(merged.items()):
        if entry.before == MISSING and _identity(path) in earlier_files:
            continue  # an old file under a new spelling, which must not be removed once it is back
        now = stamp_of(path)
        if now == entry.before and not (now == entry.after and _differs(entry)):
            continue
        if now != entry.after:
            entry.obstacle = "changed"
        elif entry.before not in (MISSING, FOLDER) and not os.path.lexists(entry.copy):
            entry.obstacle = "not_kept"
        elif entry.before == MISSING and Path(in_use).is_relative_to(path):
            entry.obstacle = "needed"
        planned.append(entry)
    _spare_last_copies(planned)
    return planned


def _identity(path: str) -> tuple[str, int]:
    """The same for all spellings of a path where letter case does not count, as is usual on Windows and macOS."""
    try:
        return path.casefold(), os.lstat(path).st_ino
    except OSError:
        return path, 0


def _spare_last_copies(entries: list[Entry]) -> None:
    """If a file is gone for good, it may live on in one that the script made."""
    if any(entry.obstacle == "not_kept" or (entry.obstacle and entry.after == MISSING) for entry in entries):
        for entry in entries:
            if entry.after != MISSING:
                entry.obstacle = entry.obstacle or "needed"


def put_back(planned: list[Entry]) -> None:
    """What cannot be done gets an obstacle."""
    # A file where a folder was, or the reverse, must go first. All else goes only once the old files are back.
    swapped = {e.path for e in planned if MISSING not in (e.before, e.after) and FOLDER in (e.before, e.after)}
    _remove([entry for entry in planned if is_under(entry.path, swapped) and entry.after != MISSING])
    for entry in planned:
        if entry.before != MISSING and not entry.obstacle:
            with _noting_failure(entry):
                _restore(entry)
    created = [entry for entry in planned if entry.before == MISSING and not is_under(entry.path, swapped)]
    _spare_last_copies(created + [entry for entry in planned if entry.obstacle])
    _remove(created)


def _remove(entries: list[Entry]) -> None:
    for entry in reversed(entries):  # a folder's contents go before it
        if not entry.obstacle:
            with _noting_failure(entry):
                (os.rmdir if entry.after == FOLDER else os.remove)(entry.path)


@contextlib.contextmanager
def _noting_failure(entry: Entry) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        entry.obstacle = error.strerror or str(error)


def _restore(entry: Entry) -> None:
    if entry.before == FOLDER:
        os.makedirs(entry.path, exist_ok=True)
        return
    if has_other_names(entry.path):  # which a new file would leave with the new contents
        shutil.copy2(entry.copy, entry.path)
        return
    draft = Path(entry.path).with_name(f".burin-{secrets.token_hex(6)}")
    draft.parent.mkdir(parents=True, exist_ok=True)
    try:
        shutil.copy2(entry.copy, draft, follow_symlinks=False)
        draft.replace(entry.path)
    finally:
        draft.unlink(missing_ok=True)


def has_other_names(path: str) -> bool:
    return os.path.isfile(path) and os.lstat(path).st_nlink > 1
