"""Moving files between the client and Blender as bytes, since the two may share no disk."""

import base64
import shutil
import tempfile
from pathlib import Path

import bpy

CHUNK = 8 << 20


def new_folder() -> str:
    """A folder that Blender removes when it quits, if the client has not."""
    return tempfile.mkdtemp(prefix="burin-", dir=bpy.app.tempdir)


def sees(path: str, size: int) -> bool:
    """Whether the client's file is here too, which saves sending it."""
    file = Path(path)
    return file.is_file() and file.stat().st_size == size


def put(folder: str, name: str, data: str) -> None:
    """Append a chunk to a file."""
    path = Path(folder, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        file.write(base64.b64decode(data))


def get(folder: str, name: str, offset: int) -> str:
    """Read a chunk; an empty one is the end."""
    with Path(folder, name).open("rb") as file:
        file.seek(offset)
        return base64.b64encode(file.read(CHUNK)).decode()


def discard(folder: str) -> None:
    shutil.rmtree(folder, ignore_errors=True)
