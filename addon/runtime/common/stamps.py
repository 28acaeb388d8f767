"""The size and time of each saved file. By them a client knows the file again after it was moved or renamed."""

import contextlib
import hashlib
import os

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
