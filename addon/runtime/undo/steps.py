"""Blender's undo stack: reading it, pushing and amending steps, and moving through it."""

import ctypes
import os
import re
import tempfile
from typing import Any, NamedTuple

import bpy

from ..common import datablocks, unkeyed
from ..common.link import Refusal
from ..common.undo_settings import undo_problem
from .modes import Mode

MAX_LABEL_BYTES = 63
_STEP = re.compile(r"^\[(.)..(.)\] +\d+ \{(\w+)\} type='([^']*)', name='(.*)'\r?$", re.MULTILINE)
_STEP_COUNT = re.compile(r"^Undo (\d+) Steps", re.MULTILINE)
_C_LIBRARY = ctypes.CDLL("ucrtbase" if os.name == "nt" else None)


class Step(NamedTuple):
    address: str
    kind: str
    name: str
    hidden: bool

    @property
    def whole_file(self) -> bool:
        return self.kind == "Global Undo"

    @property
    def of_edit_mode(self) -> bool:
        return self.kind.startswith("Edit ")


class Stack(NamedTuple):
    steps: tuple[Step, ...]
    active: int

    @property
    def top(self) -> Step | None:
        return self.steps[self.active] if self.steps else None

    @property
    def can_redo(self) -> bool:
        return self.active < len(self.steps) - 1


# What Blender's undo does not hold, by uid and data path: the state before a step and after it. Each side has a method
# put_back(datablock), or is None if it could not be kept.
Carried = dict[tuple[int, str], tuple[Any, Any]]


class Memo(NamedTuple):
    """What Blender does not remember about a step that was pushed here."""

    touched: set[int] | None  # None: unknown, so anything
    mode: Mode | None
    carried: Carried

    def amended_by(self, later: "Memo") -> "Memo":
        touched = None if self.touched is None or later.touched is None else self.touched | later.touched
        carried = dict(self.carried)
        for key, (before, after) in later.carried.items():
            carried[key] = (carried[key][0] if key in carried else before, after)
        return Memo(touched, later.mode, carried)


def require_undo() -> None:
    if problem := undo_problem():
        raise Refusal("undo_off", problem)


def fit_label(text: str) -> str:
    words = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    if len(words.encode()) <= MAX_LABEL_BYTES:
        return words
    return words.encode()[: MAX_LABEL_BYTES - 3].decode(errors="ignore") + "…"


class Steps:
    def __init__(self) -> None:
        self.memos: dict[Step, Memo] = {}
        self.moving = False

    @staticmethod
    def ensure_stack() -> None:
        """Under -b there is no stack until the first push, and printing it would crash."""
        if bpy.app.background:
            bpy.ops.ed.undo_push(message="Original")

    @staticmethod
    def read() -> Stack:
        """Blender only prints its stack, to C's standard output. A pipe would fill; a file cannot."""
        with _scratch_file() as capture:
            _C_LIBRARY.fflush(None)
            console = os.dup(1)
            os.dup2(capture.fileno(), 1)
            try:
                bpy.context.window_manager.print_undo_steps()
                _C_LIBRARY.fflush(None)
            finally:
                os.dup2(console, 1)
                os.close(console)
            capture.seek(0)
            printed = capture.read().decode(errors="replace")
        if not printed:
            raise Refusal("no_stack", "the undo history cannot be read: free some space in the temporary folder")
        rows = _STEP.findall(printed)
        counted = _STEP_COUNT.search(printed)
        if len(rows) != int(counted[1]) if counted else not rows:
            raise Refusal(
                "no_stack", "this Blender lists its undo history in a form that Burin does not know: update Burin"
            )
        steps = tuple(Step(address, kind, name, skip == "S") for _, skip, address, kind, name in rows)
        return Stack(steps, next((i for i, row in enumerate(rows) if row[0] == "*"), len(rows) - 1))

    def push(self, label: str, memo: Memo) -> Stack:
        """Push a step, or amend the active one if it has this label."""
        replaced = self.read().top
        if replaced and replaced.name == label and replaced in self.memos:
            memo = self.memos[replaced].amended_by(memo)
        _push_grouped(label)
        stack = self.read()
        self.memos = {step: self.memos[step] for step in stack.steps if step in self.memos}
        if stack.top:
            self.memos[stack.top] = memo
        return stack

    def move_to(self, index: int) -> Stack:
        stack = self.read()
        backwards = index < stack.active
        move: Any = bpy.ops.ed.undo if backwards else bpy.ops.ed.redo
        self.moving = True
        try:
            for _ in range(abs(index - stack.active)):
                if (stack.active > index if backwards else stack.active < index) and move.poll():
                    move()
                    stack = self.read()
        finally:
            self.moving = False
        return stack

    def complete_move(self, before: Stack, after: Stack) -> set[int]:
        """Do what Blender's undo or redo leaves undone for the steps that were pushed here. Return what they hold."""
        low, high = sorted((before.active, after.active))
        crossed = [self.memos[step] for step in after.steps[low + 1 : high + 1] if step in self.memos]
        if crossed:
            complete_steps(crossed, backwards=after.active < before.active)
        return set().union(*(memo.touched or () for memo in crossed))


def complete_steps(crossed: list[Memo], backwards: bool) -> None:
    """Put back what these steps carry, and have what they touched evaluated again."""
    blocks = datablocks.by_uid()
    for memo in reversed(crossed) if backwards else crossed:
        for (key, _), (old, new) in memo.carried.items():
            state = old if backwards else new
            # One state on both sides is a spare copy of unsaved pixels, which Blender may have dropped.
            if state and key in blocks and not (old is new and blocks[key].is_dirty):
                state.put_back(blocks[key])
    # Amending a step loses its record of what to re-evaluate, so undo would leave the old picture.
    for key in set().union(*(blocks if memo.touched is None else memo.touched for memo in crossed)):
        if key in blocks:
            _tag(blocks[key])
    if bpy.data.actions:
        # Now, because the next undo would keep a wiped value in any datablock that it does not reread.
        with unkeyed.kept():
            bpy.context.view_layer.update()


def _scratch_file() -> Any:
    """In memory where the system can, so that a full disk does not matter."""
    if hasattr(os, "memfd_create"):
        return open(os.memfd_create("burin"), "r+b", buffering=0)
    return tempfile.TemporaryFile(buffering=0)


def _tag(block: Any) -> None:
    if isinstance(block, bpy.types.Object):
        block.update_tag(refresh={"OBJECT", "DATA"})
        return
    block.update_tag()
    if tree := getattr(block, "node_tree", None):
        tree.update_tag()


def _push_grouped(label: str) -> None:
    class BURIN_OT_step(bpy.types.Operator):
        bl_idname = "burin.step"
        bl_label = label
        # A context of its own keeps a label such as "Move" from being translated.
        bl_translation_context = "Burin"
        bl_options = {"UNDO_GROUPED", "INTERNAL"}  # noqa: RUF012

        def execute(self, _context: Any) -> Any:
            return {"FINISHED"}

    bpy.utils.register_class(BURIN_OT_step)
    try:
        bpy.ops.burin.step("EXEC_DEFAULT", True)  # type: ignore[attr-defined]
    finally:
        # This also clears Adjust Last Operation, which would otherwise undo the turn unasked.
        bpy.utils.unregister_class(BURIN_OT_step)
