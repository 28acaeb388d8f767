"""The journal's files, which lie beside the checkpoints and which only their owner can read."""

import contextlib
import hashlib
import itertools
import json
import os
import secrets
import time
from pathlib import Path

from ..common.link import Addon, Message
from ..common.stamps import earlier_paths

FORMAT = 1
KEPT_BYTES = 1 << 30
KEPT_FILES = 5000
KEPT_SECONDS = 30 * 24 * 3600
_PRUNING_SECONDS = 60


class Folder:
    def __init__(self, addon: Addon) -> None:
        self._addon = addon
        self._pruned_at = 0.0

    def path(self, name: str) -> Path:
        return self._addon.state_folder() / "checkpoints" / "journal" / name

    def prepare(self, name: str) -> Path:
        """The path of a new file, in a folder that exists."""
        path = self.path(name)
        for folder in (path.parent.parent, path.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return path

    def new_blend(self) -> Path:
        return self.prepare(f"{secrets.token_hex(8)}.blend")

    def write(self, name: str, content: Message) -> None:
        path = self.prepare(name)
        draft = path.with_suffix(".tmp")
        # In one piece, because json.dump is several times slower.
        text = json.dumps({"format": FORMAT, **content}, separators=(",", ":"))
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w", encoding="utf-8") as file:
            file.write(text)
        draft.replace(path)

    def read(self, name: str) -> Message | None:
        """None if the file has been pruned, is damaged, or is from a newer Burin."""
        try:
            content = json.loads(self.path(name).read_bytes())
        except (OSError, ValueError):
            return None
        return content if isinstance(content, dict) and content.get("format") == FORMAT else None

    def read_index(self, blend: str) -> Message | None:
        """The index of a .blend file, also if that has been moved or renamed since it was saved."""
        for path in itertools.chain([blend], earlier_paths(blend, self._addon.state_folder())):
            if index := self.read(index_name(Path(path))):
                return index
        return None

    def prune_if_due(self) -> None:
        """Keep the newest files. One that is too large for the room left does not push out the smaller ones."""
        now = time.time()
        if now - self._pruned_at < _PRUNING_SECONDS:
            return
        self._pruned_at = now
        found = []
        for path in self.path("").glob("*"):
            with contextlib.suppress(OSError):  # another Blender may be pruning
                status = path.stat()
                found.append((status.st_mtime, status.st_size, path))
        kept = size = 0
        for modified, length, path in sorted(found, reverse=True):
            if kept < KEPT_FILES and size + length <= KEPT_BYTES and now - modified < KEPT_SECONDS:
                kept, size = kept + 1, size + length
            else:
                with contextlib.suppress(OSError):
                    path.unlink()


def index_name(blend: Path) -> str:
    """The name of the file that says which turns a .blend file holds."""
    return f"file-{hashlib.sha256(os.fsencode(os.path.realpath(blend))).hexdigest()[:24]}.json"
