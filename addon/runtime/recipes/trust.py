"""Which recipes this user's Burin has run. Any other came with a file, and is a stranger's code."""

import contextlib
import hashlib
from pathlib import Path

from ..common import host
from .values import without_values


def is_trusted(source: str) -> bool:
    try:
        return _mark(source).is_file()
    except OSError:
        return False


def trust(source: str) -> None:
    with contextlib.suppress(OSError):  # then the user is only asked again
        if not (mark := _mark(source)).is_file():
            host.current().write_private(mark, {})


def _mark(source: str) -> Path:
    """A file for each, so that two Blenders never write to the same list."""
    code = without_values(source.replace("\r\n", "\n")).strip()
    digest = hashlib.sha256(code.encode(errors="backslashreplace")).hexdigest()
    return host.current().state_folder() / "trusted-recipes" / f"{digest}.json"
