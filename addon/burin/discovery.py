"""The owner-only file through which clients find this Blender."""

import contextlib
import json
import os
import sys
from pathlib import Path

from .frames import Message


def state_folder() -> Path:
    """Must agree with blenderlink.StateDir."""
    if home := os.environ.get("BURIN_HOME"):
        return Path(home)
    if sys.platform == "win32":
        return Path(os.environ["LOCALAPPDATA"], "burin")
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/burin"
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "burin")


def write_private(path: Path, content: Message) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_suffix(".tmp")
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w", encoding="utf-8") as file:
        json.dump({"format": 1, **content}, file)
    draft.replace(path)


def address_file() -> Path:
    return state_folder() / "address.json"


def kept_address() -> tuple[int, str]:
    """The port and token that the user wants kept, or 0 and "" for fresh ones."""
    try:
        kept = json.loads(address_file().read_bytes())
        return int(kept["port"]), str(kept["token"])
    except (OSError, ValueError, KeyError):
        return 0, ""


class Listing:
    def __init__(self, instance: str, folder: Path | None) -> None:
        self._path = (folder or state_folder() / "blenders") / f"{instance}.json"
        self._published: Message = {}

    def publish(self, entry: Message) -> None:
        if entry == self._published:
            return
        earlier, self._published = self._published, entry
        try:
            write_private(self._path, entry)
        except PermissionError:
            if not earlier or sys.platform != "win32":
                raise
            self._published = earlier  # Windows refuses while a client reads the file, so the next tick tries again

    def withdraw(self) -> None:
        with contextlib.suppress(PermissionError):  # then the next client removes it
            self._path.unlink(missing_ok=True)
