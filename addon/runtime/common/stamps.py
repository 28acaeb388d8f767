"""The size and time of each saved file. By them Burin knows the file again after it was moved or renamed."""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path

from . import host


def note_name(file: str) -> str:
    """The name of a note about this file in the state folder."""
    return hashlib.sha256(os.fsencode(file)).hexdigest()[:24] + ".json"


def stamp(file: str, written_as: str = "") -> None:
    """agent/history/moved.go reads these. A full disk must not fail the save."""
    with contextlib.suppress(OSError):
        status, runtime = os.stat(written_as or file), host.current()
        note = {"format": 1, "file": file, "size": status.st_size, "modified": status.st_mtime_ns}
        runtime.write_private(runtime.state_folder() / "stamps" / note_name(file), note)


def earlier_paths(file: str, state_folder: Path) -> Iterator[str]:
    """Where a file of this size and time was saved."""
    for path in (state_folder / "stamps").glob("*.json"):
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            note, status = json.loads(path.read_bytes()), os.stat(file)
            if (note["size"], note["modified"]) == (status.st_size, status.st_mtime_ns):
                yield note["file"]
