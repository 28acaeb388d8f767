"""Making a call atomic, and keeping its turn in one undo step that holds nobody else's work.

open      leave the user's mode, learn what others changed, and see that a step holds it
(the call runs)
measure   what did the call change?
commit    amend the turn's step, or roll_back to the step that was active
release   give the user their mode back, once no further edit is waiting
"""

from dataclasses import replace

import bpy

from .context import Mode, View, enter_mode, leave_all_modes, leave_mode
from .ledger import MAX_PROVABLE, SMALL_FILE, Ledger, Suspicion
from .receipt import Receipt
from .steps import Memo, Stack, Step, Steps, require_undo
from .turns import Turn, Turns

BASELINE = "Before Burin"
_SCRATCH = "Burin: failed call"
_NO_STACK = Stack((), -1)


class Editor:
    def __init__(self, turns: Turns) -> None:
        self.turns = turns
        self.view = View()
        self.reset()

    def reset(self) -> None:
        """Start afresh, as a file load does with the undo stack."""
        self.ledger = Ledger()
        self.steps = Steps()
        self.unpushed = Receipt()
        self.undone_from: Step | None = None
        self._mode: Mode | None = None
        self._inside = False
        self._protected = False
        # The stack at the last moment when its active step was known to hold the whole scene.
        self._whole_at = _NO_STACK
        self._before_move = _NO_STACK
        self._moved = False

    @property
    def inside(self) -> bool:
        return self._inside

    def observe(self, suspicion: Suspicion | None = None) -> None:
        """Credit to others whatever changed since the last call."""
        if self._inside:
            return
        bpy.context.view_layer.update()
        untouched = not self.ledger.stirred
        self._mode = leave_mode()
        self._inside = True
        theirs = self.ledger.sync(suspicion)
        # A trip through Edit Mode may rewrite a mesh, and playback moves the frame; neither is an edit.
        for key, change in list(theirs.changes.items()):
            change.details.pop("frame_current", None)
            converted = untouched and self._mode and key in self._mode.data and self.steps.read() == self._whole_at
            if converted or (change.verb == "changed" and not change.details):
                del theirs.changes[key]
        theirs.selection, theirs.outside = False, []
        self.unpushed.extend(theirs)
        for receipt in [turn.by_others for turn in self.turns.running()] + [self.turns.meanwhile]:
            receipt.extend(theirs)

    def has_unpushed_work(self) -> bool:
        return bool(self.unpushed) and self.steps.read() == self._whole_at

    def open(self, suspicion: Suspicion | None = None) -> None:
        require_undo()
        self.observe(suspicion)
        if not self._protected:
            self._protect()
            self._protected = True

    def _protect(self) -> None:
        """See that the active step holds the present scene, since undo and rollback return to it."""
        stack = self.steps.read()
        top = stack.top
        editing = top is not None and top.kind.startswith("Edit ")
        only_edit_data = self._mode is not None and self.unpushed.changes.keys() <= self._mode.data
        if (stack == self._whole_at and not self.unpushed) or (editing and stack.can_redo and only_edit_data):
            self._note_whole(stack)
        elif top and stack != self._whole_at and (top.whole_file or editing) and not self._is_turn_step(stack):
            # The user made this step, but a script may have written since. Amending it covers
            # both cases without costing them a Ctrl+Z that does nothing.
            known = self._whole_at != _NO_STACK or editing
            self._push(top.name, known)
        else:
            # Sculpt and paint steps are deltas, which cannot take a turn back.
            self._push(BASELINE)

    def _is_turn_step(self, stack: Stack) -> bool:
        return any(stack.top and turn.owns(stack.top) for turn in self.turns.stepped())

    def measure(self, suspicion: Suspicion, ran_operator: bool) -> tuple[Receipt, bool]:
        """Return the call's receipt, and whether the scene may differ from before."""
        leave_all_modes()
        receipt = self.ledger.sync(suspicion)
        count = len(self.ledger.records)
        if not receipt and (count > SMALL_FILE or suspicion.only_operators) and count <= MAX_PROVABLE:
            receipt = self.ledger.sync(replace(suspicion, blocks=[], everything=True))
        unsure = ran_operator or self.ledger.blind or count > MAX_PROVABLE or self.steps.read() != self._whole_at
        return receipt, bool(receipt) or unsure

    def step_count(self, turn: Turn) -> int:
        return len(turn.positions(self.steps.read())) if turn.status else 0

    def commit(self, turn: Turn) -> None:
        turn.strays.update(set(self.steps.read().steps) - set(self._whole_at.steps))
        self._push(self.turns.label(turn))
        turn.status = "applied"
        self.turns.latest = turn

    def roll_back(self) -> bool:
        """Return to the step under the call. False if Blender's undo memory limit has dropped it."""
        anchor = self._whole_at.top
        stack = self.steps.push(_SCRATCH, Memo(self.ledger.take_touched(), None))
        if anchor is None or anchor not in stack.steps:
            return False
        self.steps.move_to(stack.steps.index(anchor))
        leave_all_modes()
        self.ledger.sync()
        # Amending drops the scratch step, so that nothing half-made can be redone.
        self._push(anchor.name, anchor in self.steps.memos)
        return True

    def release(self) -> None:
        self.view.drop()
        self.return_mode()

    def return_mode(self) -> None:
        if self._inside and self._mode:
            with self.view:
                enter_mode(self._mode)
                bpy.context.view_layer.update()
            self.ledger.ignore_reports()
        self._inside = self._protected = False

    def before_move(self) -> None:
        self._before_move = self.steps.read()

    def after_move(self) -> None:
        """Called from undo and redo handlers, where operators must not run."""
        stack = self.steps.read()
        self.steps.refresh_evaluated(self._before_move, stack)
        self.turns.follow(stack)
        if not self.steps.moving:
            self.turns.end_all("undo")
            self._moved = True

    def settle(self) -> None:
        """Finish what an undo or redo inside Blender began."""
        if self._moved:
            self._moved = False
            with self.view:
                self.adopt_active_step()
            self.release()

    def adopt_active_step(self) -> None:
        """The scene is now exactly the active step. Steps pushed here were pushed outside the user's mode."""
        stack = self.steps.read()
        memo = self.steps.memos.get(stack.top) if stack.top else None
        self._mode = memo.mode if memo else None
        self._inside, self._protected = True, False
        if self.ledger.warm and stack.top and stack.top.whole_file:
            self.ledger.sync()
            self._note_whole(stack)

    def _push(self, label: str, touched_is_known: bool = True) -> None:
        touched = self.ledger.take_touched()
        self._note_whole(self.steps.push(label, Memo(touched if touched_is_known else None, self._mode)))

    def _note_whole(self, stack: Stack) -> None:
        self._whole_at, self.unpushed = stack, Receipt()
        self.ledger.take_touched()
