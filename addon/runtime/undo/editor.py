"""Making a call atomic, and keeping its turn in one undo step that holds nobody else's work.

open_for_script     leave the user's mode
open                before a call may write: learn what others changed, and see that a step holds it
commit              amend the turn's step, or else roll_back to the step that was active
release             give the user their mode back, once no further call is waiting
"""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import bpy

from ..common.datablocks import with_uids
from ..common.undo_settings import undo_problem
from ..common.view import View
from ..receipt.changes import Receipt
from ..receipt.ledger import Ledger
from .modes import Mode, enter_mode, in_object_mode, leave_all_modes, leave_mode
from .pixels import PixelStore
from .rereading import reread
from .selection import Selection
from .steps import Carried, Memo, Stack, Step, Steps, complete_steps, require_undo
from .turns import Turn, Turns

BASELINE = "Before Burin"
_SCRATCH = "Burin: failed call"
_NO_STACK = Stack((), -1)


class Editor:
    def __init__(self, turns: Turns, on_change: Callable[[Receipt], None], before_edit: Callable[[], None]) -> None:
        """on_change is told what changed outside any call. before_edit runs just before a call may write."""
        self.turns = turns
        self._on_change, self._before_edit = on_change, before_edit
        self.view = View()
        self.pixel_store = PixelStore()
        self.reset()

    def reset(self) -> None:
        """Start afresh, as a file load does with the undo stack."""
        self.ledger = Ledger()
        self.steps = Steps()
        self.unpushed = Receipt()
        self.undone_from: Step | None = None
        # The user's mode, which release gives back.
        self.left_mode: Mode | None = None
        # By uid, what the objects in that mode were called when it was left.
        self._edited_names: dict[int, str] = {}
        # Leaving Edit Mode writes its data to the file's own. Until a step holds that, undo does not take it back.
        self._wrote_edit_data = False
        self._inside = False
        self._observed = False
        # Whether the active step is known to hold the scene, so that a call may write.
        self.protected = False
        self._carried: Carried = {}
        # The stack at the last moment when its active step was known to hold the whole scene.
        self._whole_at = _NO_STACK
        # What was selected at that moment. The step may not hold it, since the chat selects without pushing one.
        self._selection: Selection | None = None
        self._before_move = _NO_STACK
        # -1 after an undo inside Blender, and 1 after a redo, until settle has run.
        self._moved = 0
        # Leaving and entering Sculpt Mode with Dyntopo pushes steps, which change nothing.
        self.mode_steps: set[Step] = set()
        self._steps_with_edits: set[Step] = set()

    @property
    def inside(self) -> bool:
        return self._inside

    def _enter_object_mode(self) -> None:
        """Only there is all data whole, so that a script reads the same whatever mode the user is in."""
        if self._inside or in_object_mode():
            return
        if self.ledger.warm:
            self.observe()
        else:
            self._leave_mode()

    def observe(self) -> None:
        """Credit to others whatever changed since the last call."""
        if self._observed:
            return
        bpy.context.view_layer.update()
        untouched = not self.ledger.has_updates
        if not (untouched or self.ledger.warm):  # without snapshots, what others changed cannot be told
            self._whole_at = _NO_STACK
        if not self._inside and not in_object_mode():
            self._leave_mode()
        self._inside = self._observed = True
        theirs = self.ledger.sync()
        # A trip through Edit Mode may rewrite a mesh, which is no edit.
        if untouched and self.left_mode and self.steps.read() == self._whole_at:
            for key in self.left_mode.data:
                theirs.changes.pop(key, None)
        self._credit_to_others(theirs)

    def _credit_to_others(self, theirs: Receipt) -> None:
        for key, change in list(theirs.changes.items()):
            change.details.pop("frame_current", None)  # playback is no edit
            if change.verb == "changed" and not change.details:
                del theirs.changes[key]
        theirs.selection, theirs.outside = False, []
        self.unpushed.extend(theirs)
        self._on_change(theirs)
        for receipt in [turn.by_others for turn in self.turns.running()] + [self.turns.meanwhile]:
            receipt.extend(theirs)

    def whole_stack(self) -> Stack | None:
        """The stack, if its active step is known to hold the present scene."""
        is_whole = self.ledger.warm and not (self.unpushed or self.ledger.has_updates)
        return self._whole_at if is_whole else None

    def has_unpushed_work(self) -> bool:
        return bool(self.unpushed) and self.steps.read() == self._whole_at

    def steps_with_edits(self, stack: Stack) -> set[Step]:
        """The steps that may hold changes by others. A script's edit ends up in the next step, whatever its name."""
        unsure = self.unpushed or self._whole_at == _NO_STACK
        recent = set(stack.steps) - set(self._whole_at.steps) if unsure else set()
        return (self._steps_with_edits | recent) & set(stack.steps)

    def open(self) -> None:
        if not self.protected:
            require_undo()
            self.observe()
            self._protect(may_push=True)
        self._before_edit()

    def open_for_script(self, may_write: bool) -> None:
        """Go to Object Mode and open, as far as that keeps the redo history. The script may turn out only to read."""
        sculpted = bpy.context.sculpt_object if bpy.context.mode == "SCULPT" else None
        if sculpted and sculpted.use_dynamic_topology_sculpting and (not may_write or self.steps.read().can_redo):
            bpy.ops.ed.flush_edits()  # leaving Dyntopo would push steps
            return
        self._enter_object_mode()
        if may_write and not self.protected and not undo_problem():
            self.observe()
            self._protect(may_push=not self.steps.read().can_redo)
        if may_write and self.protected:
            self._before_edit()

    def refresh(self, about_to_change: list[Any]) -> None:
        """Blender does not report every edit of the user's, and a receipt must not claim them."""
        self._credit_to_others(self.ledger.refresh(about_to_change))

    def _protect(self, may_push: bool) -> None:
        """See that the active step holds the present scene, since undo and rollback return to it."""
        stack = self.steps.read()
        top = stack.top
        editing = top is not None and top.of_edit_mode
        only_edit_data = self.left_mode is not None and self.unpushed.changes.keys() <= self.left_mode.data
        if (stack == self._whole_at and not self.unpushed) or (editing and stack.can_redo and only_edit_data):
            self.note_whole(stack)
        elif not may_push:
            return
        elif top and stack != self._whole_at and (top.whole_file or editing) and not self._owner(top):
            # The user made this step, but a script may have written since. Amending it covers
            # both cases without costing them a Ctrl+Z that does nothing.
            known = self._whole_at != _NO_STACK or editing
            self._push(top.name, known)
        else:
            # Sculpt and paint steps are deltas, which cannot take a turn back.
            self._push(BASELINE)
        self.protected = True

    def _owner(self, step: Step | None) -> Turn | None:
        return next((turn for turn in self.turns.stepped() if step and turn.owns(step)), None)

    def carry(self, carried: Carried) -> None:
        """Have the next step hold these too."""
        self._carried = carried

    def stack_has_moved(self) -> bool:
        """Some operators push a step of their own."""
        return self.steps.read() != self._whole_at

    def step_count(self, turn: Turn) -> int:
        """Steps of one turn that follow each other count as one, because one Ctrl+Z takes them all back."""
        positions = turn.positions(self.steps.read()) if turn.status else []
        return sum(position - 1 not in positions for position in positions)

    def commit(self, turn: Turn) -> None:
        turn.strays.update(set(self.steps.read().steps) - set(self._whole_at.steps))
        self._push(self.turns.label(turn))
        turn.status = "applied"
        self.turns.latest = turn

    def roll_back(self) -> bool:
        """Return to the step under the call. False if Blender's undo memory limit has dropped it."""
        under_call = self._whole_at.steps[: self._whole_at.active + 1]
        anchor = next((s for s in reversed(under_call) if s.whole_file or s not in self.mode_steps), None)
        stack = self.steps.push(_SCRATCH, self.take_memo(None))
        if anchor is None or anchor not in stack.steps:
            return False
        self.steps.move_to(stack.steps.index(anchor))
        leave_all_modes()
        if self._selection:
            self._selection.put_back()
        self.ledger.sync()
        # Amending drops the scratch step, so that nothing half-made can be redone.
        self._push(anchor.name, anchor in self.steps.memos)
        return True

    def roll_back_keeping_redo(self) -> bool:
        """Like roll_back, which it falls back on if there is no redo history, or none that can be kept."""
        stack = self.steps.read()
        # A step of Edit Mode finds its objects by name, and Blender crashes if one is missing.
        in_edit_mode = stack.top and stack.top.of_edit_mode
        is_safe = not in_edit_mode or (self._edited_names and self._edited_names == _names_of(self.left_mode))
        if not (stack.can_redo and is_safe and stack == self._whole_at and reread(self.steps)):
            return self.roll_back()
        complete_steps([self.take_memo(None)], backwards=True)  # such as pixels, which are outside Blender's undo
        leave_all_modes()
        self.ledger.sync()
        self.note_whole(stack)
        return True

    def drop_redo(self) -> None:
        """Amending the active step drops those after it."""
        if top := self.steps.read().top:
            self._push(top.name, top in self.steps.memos)

    def release(self) -> None:
        self.view.drop()
        if self._inside:
            self.pixel_store.sweep()
        self.return_mode()

    def return_mode(self) -> None:
        if self._inside and self.left_mode:
            with self.view, self._adopting_mode_steps():
                enter_mode(self.left_mode)
                bpy.context.view_layer.update()
            if self._observed:
                self.ledger.ignore_reports()
        self.left_mode = None
        self._inside = self._observed = self.protected = False

    def _leave_mode(self) -> None:
        with self._adopting_mode_steps():
            self.left_mode, self._inside = leave_mode(), True
        self._edited_names = _names_of(self.left_mode)
        stack = self.steps.read()
        if stack.top and stack.top.of_edit_mode:
            self._wrote_edit_data = True

    @contextlib.contextmanager
    def _adopting_mode_steps(self) -> Iterator[None]:
        before = self.steps.read()
        yield
        stack = self.steps.read()
        pushed = set(stack.steps) - set(before.steps)
        self.mode_steps = (self.mode_steps & set(stack.steps)) | pushed
        self.steps.memos.update(dict.fromkeys(pushed, Memo(None, self.left_mode, {})))
        if turn := self._owner(before.top):
            turn.strays |= pushed
        if self._whole_at == before:
            self._whole_at = stack

    def before_move(self) -> None:
        self._before_move = self.steps.read()

    def after_move(self) -> None:
        """Called from undo and redo handlers, where operators must not run."""
        stack = self.steps.read()
        self.ledger.unreported |= self.steps.complete_move(self._before_move, stack)
        self.turns.follow(stack)
        if not self.steps.moving:
            self.turns.end_all("undo")
            self._moved = -1 if stack.active < self._before_move.active else 1

    def settle(self) -> None:
        """Finish what an undo or redo inside Blender began."""
        if self._moved:
            direction, self._moved = self._moved, 0
            with self.view:
                self.steps.move_to(self._edge_of_turn(direction))
                self.adopt_active_step()
            self.release()

    def _edge_of_turn(self, direction: int) -> int:
        """Some operators push steps of their own, so an undo or a redo may have stopped in the middle of a turn."""
        steps, index = self.steps.read()
        while 0 < index < len(steps) - 1:
            turn, following = self._owner(steps[index]), steps[index + 1]
            if not ((turn and turn.owns(following)) or (direction < 0 and following in self.mode_steps)):
                break
            index += direction
        return index

    def adopt_active_step(self) -> None:
        """The scene is now exactly the active step. Steps pushed here were pushed outside the user's mode."""
        stack = self.steps.read()
        if self._wrote_edit_data and stack.top and stack.top.whole_file:
            self._wrote_edit_data = False
            reread(self.steps)
        memo = self.steps.memos.get(stack.top) if stack.top else None
        self.left_mode = memo.mode if memo else None
        self._inside, self._observed, self.protected = True, True, False
        if self.ledger.warm and stack.top and stack.top.whole_file:
            self._on_change(self.ledger.sync())
            self.note_whole(stack)

    def _push(self, label: str, touched_is_known: bool = True) -> None:
        memo, self._wrote_edit_data = self.take_memo(self.left_mode), False
        self.note_whole(self.steps.push(label, memo if touched_is_known else memo._replace(touched=None)))

    def take_memo(self, mode: Mode | None) -> Memo:
        carried, self._carried = self._carried, {}
        return Memo(self.ledger.take_touched(), mode, carried)

    def note_whole(self, stack: Stack) -> None:
        self._steps_with_edits = self.steps_with_edits(stack)
        self._whole_at, self.unpushed = stack, Receipt()
        self._selection = Selection.read()
        self.ledger.take_touched()


def _names_of(mode: Mode | None) -> dict[int, str]:
    found = with_uids(dict.fromkeys(mode.objects, "Object")) if mode else {}
    return {key: obj.name for key, obj in found.items()}
