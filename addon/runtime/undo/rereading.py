"""A rollback that keeps the redo history.

Undo takes back only what a step holds, and pushing a step drops all that could be redone. But with the preference
Undo Legacy it reads the whole file again, so a redo and an undo wipe out whatever no step holds.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

import bpy

from .editor import Editor
from .modes import leave_all_modes
from .steps import Memo


def roll_back(editor: Editor) -> bool:
    """Return to the active step. False, with nothing done, if there is no redo history that this could keep."""
    steps, stack = editor.steps, editor.steps.read()
    if editor.stack_has_moved() or not stack.can_redo:
        return False
    here, ahead = stack.steps[stack.active : stack.active + 2]
    # The steps of Edit and Sculpt Mode hold only a part of the file.
    if not (here.whole_file and ahead.whole_file) or here.hidden or ahead.hidden:
        return False
    if not hasattr(bpy.context.preferences.experimental, "use_undo_legacy"):
        return False
    memo = steps.memos.get(ahead)
    with _reading_whole_file():
        steps.move_to(stack.active + 1)
        # The way back also restores what the call changed outside Blender's undo, such as pixels.
        steps.memos[ahead] = editor.take_memo(None).amended_by(memo or Memo(None, None, {}))
        steps.move_to(stack.active)
    del steps.memos[ahead]
    if memo:
        steps.memos[ahead] = memo
    leave_all_modes()
    editor.ledger.sync()
    editor.note_whole(stack)
    return True


@contextlib.contextmanager
def _reading_whole_file() -> Iterator[None]:
    preferences: Any = bpy.context.preferences
    view, experimental = preferences.view, preferences.experimental
    before = view.show_developer_ui, experimental.use_undo_legacy, preferences.is_dirty
    view.show_developer_ui = experimental.use_undo_legacy = True  # the second counts only with the first
    try:
        yield
    finally:
        view.show_developer_ui, experimental.use_undo_legacy, preferences.is_dirty = before
