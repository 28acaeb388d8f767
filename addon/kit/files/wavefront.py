"""OBJ files as other systems write them, which Blender's importer would read wrongly without a word."""

import codecs
import contextlib
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import bpy

_LIBRARY = re.compile(rb"^[ \t]*mtllib[ \t]+(.+?)[ \t\r]*$", re.MULTILINE)
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_MARKS = (codecs.BOM_UTF8, *_UTF16_MARKS)
_HEAD_BYTES = 1 << 20  # libraries are named before the geometry


@contextlib.contextmanager
def cleaned(file: Path, notes: list[str]) -> Iterator[Path]:
    """Yield the file, or a copy without byte order marks whose material libraries are where it says."""
    written = [name.decode(errors="replace").strip('"') for name in _LIBRARY.findall(_text(file, _HEAD_BYTES))]
    found = {name: _find_library(file, name) for name in written}
    if lost := [name for name, library in found.items() if not library]:
        notes.append(f"Its materials are lost, because there is no {', '.join(lost)}.")
    libraries = {name: library for name, library in found.items() if library}
    is_astray = any(library != file.parent / name for name, library in libraries.items())
    if not is_astray and not any(map(_has_mark, (file, *libraries.values()))):
        yield file
        return
    with tempfile.TemporaryDirectory(dir=bpy.app.tempdir) as folder:
        Path(folder, "all.mtl").write_bytes(b"\n".join(map(_text, libraries.values())))
        copy = Path(folder, file.name)
        copy.write_bytes(b"mtllib all.mtl\n" + _LIBRARY.sub(b"", _text(file)))
        yield copy


def _find_library(file: Path, written: str) -> Path | None:
    wanted = file.parent / written.replace("\\", "/")
    with contextlib.suppress(OSError):  # the name may be too long for a path
        if wanted.is_file():
            return wanted
    beside = {path.name.lower(): path for path in file.parent.iterdir()}
    return beside.get(wanted.name.lower()) or beside.get(f"{file.stem.lower()}.mtl")


def _has_mark(file: Path) -> bool:
    with file.open("rb") as opened:
        return opened.read(len(codecs.BOM_UTF8)).startswith(_MARKS)


def _text(file: Path, most: int = -1) -> bytes:
    with file.open("rb") as opened:
        data = opened.read(most)
    if data.startswith(_UTF16_MARKS):
        return data.decode("utf-16", "replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)
