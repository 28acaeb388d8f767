"""Running a script: its namespace, its output and its errors."""

import contextlib
import io
import math
import random
import sys
import traceback
from collections.abc import Iterator
from typing import Any

import bmesh
import bpy
import mathutils

from ..common.host import SCRIPT_FILENAME
from ..common.link import Message
from ..merge.parts import Conflict, Unavailable

OUTPUT_HEAD = 3000
OUTPUT_TAIL = 3000
_MAX_MESSAGE = 1500
_MAX_FRAMES = 8
_MODULES = {"bpy": bpy, "bmesh": bmesh, "math": math, "mathutils": mathutils, "random": random}
_TYPES = {name: getattr(mathutils, name) for name in ("Color", "Euler", "Matrix", "Quaternion", "Vector")}


class Output(io.TextIOBase):
    """Keeps the head and the tail, however much is printed."""

    def __init__(self) -> None:
        self._head = self._tail = ""
        self._length = 0

    def write(self, text: str) -> int:
        room = OUTPUT_HEAD - len(self._head)
        self._head += text[:room]
        self._tail = (self._tail + text[max(room, len(text) - OUTPUT_TAIL) :])[-OUTPUT_TAIL:]
        self._length += len(text)
        return len(text)

    def text(self) -> str:
        omitted = self._length - len(self._head) - len(self._tail)
        return self._head + (f"\n[{omitted} characters left out]\n" if omitted else "") + self._tail

    @contextlib.contextmanager
    def capturing(self) -> Iterator[None]:
        """With nothing to read, input() fails at once instead of waiting on Blender's console."""
        streams = sys.stdin, sys.stdout, sys.stderr
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), self, self
        try:
            yield
        finally:
            sys.stdin, sys.stdout, sys.stderr = streams


def namespace(kit: Any, builtins: dict[str, Any]) -> dict[str, Any]:
    shortcuts = {"C": bpy.context, "D": bpy.data, "kit": kit}
    return {"__name__": "__main__", "__builtins__": builtins, **shortcuts, **_MODULES, **_TYPES}


def describe(error: BaseException) -> Message:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename == SCRIPT_FILENAME]
    line = own[-1].lineno if own else None
    lines = [f"  line {frame.lineno}, in {frame.name}: {(frame.line or '')[:200]}" for frame in own]
    message = str(error).strip()
    if isinstance(error, SyntaxError) and error.filename == SCRIPT_FILENAME:
        line, message = error.lineno, error.msg
        lines = [f"  line {line}: {(error.text or '').strip()[:200]}"]
    elif isinstance(error, EOFError):
        vars(error)["for_person"] = f"{message} (nobody can answer input() here)"
        message += " (nobody can answer input(); ask the user in your reply)"
    if len(lines) > _MAX_FRAMES:
        lines[2 : 2 - _MAX_FRAMES] = ["  …"]
    kind = "ValueError" if isinstance(error, Unavailable) else type(error).__name__
    described: Message = {"type": kind, "message": message[:_MAX_MESSAGE], "line": line, "trace": "\n".join(lines)}
    if for_person := getattr(error, "for_person", None):
        described["for_person"] = str(for_person)[:_MAX_MESSAGE]
    if isinstance(error, Conflict):
        described["conflicts"] = error.wire()
    return described
