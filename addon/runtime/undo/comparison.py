"""Showing the scene before and after a turn, by a visit to earlier undo steps.

A step that is pushed during the visit would drop every later one. So the user's input and any request that may edit
end the visit first. Other add-ons cannot be held back, but their pushes can, and their edits are made again afterwards.
"""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import bpy

from ..common.link import Client, Message, Refusal
from ..common.preferences import overridden
from ..common.view import redraw
from . import past_edits
from .editor import Editor
from .input_lock import InputLock
from .steps import Stack, require_undo
from .turns import Turn


@dataclass
class _Visit:
    # The stack as it was before.
    home: Stack
    # None once it has gone.
    client: Client | None
    lock: InputLock = field(default_factory=InputLock)
    preferences: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)
    edits: list[past_edits.PastEdit] = field(default_factory=list)


class Comparison:
    def __init__(
        self, editor: Editor, add_chore: Callable[[Callable[[], bool]], None], new_path: Callable[[], Path]
    ) -> None:
        """new_path gives a place for a .blend file."""
        self._editor, self._add_chore, self._new_path = editor, add_chore, new_path
        self._visit: _Visit | None = None
        # Edits to the past that conflict with the present, and of which no client has heard yet.
        self._set_aside: list[Message] = []

    @property
    def is_showing(self) -> bool:
        return self._visit is not None

    def serve(self, client: Client, request: Message) -> Message:
        """Show the side "before" or "after" of a turn, or the scene as it is "now"."""
        if request["side"] == "now":
            self.end(asked_by=client)
            set_aside, self._set_aside = self._set_aside, []
            return {"set_aside": set_aside}
        turn = self._editor.turns.get(request["turn"])
        with self._editor.view:
            home = self._visit.home if self._visit else self._secure_present(turn)
            first, last = _span(turn, home)
            if self._visit:
                self._lift_edits(self._visit)
            visit = self._visit or self._begin(home, client)
            visit.client = client
            self._go_to(first - 1 if request["side"] == "before" else last, home)
        visit.lock.say(f"Burin shows the scene {request['side']} a turn. A click or a key returns to the present.")
        return {"is_present": last == home.active}

    def lose(self, client: Client) -> None:
        if self._visit and client is self._visit.client:
            self._visit.client = None

    def end(self, asked_by: Client | None = None) -> None:
        visit = self.abandon(asked_by)
        if not visit or self._editor.steps.read().steps != visit.home.steps:
            return
        with self._editor.view:
            try:
                self._lift_edits(visit)
            finally:
                self._go_to(visit.home.active, visit.home)
            for edit in visit.edits:
                if not past_edits.make_again(self._editor, edit):
                    self._set_aside.append({"names": edit.names, "path": str(edit.path)})
        self._editor.release()

    def abandon(self, asked_by: Client | None = None) -> _Visit | None:
        """End the visit and stay where it is, as after a file load, which leaves no present to return to."""
        visit, self._visit = self._visit, None
        if visit:
            visit.preferences.close()
            visit.lock.release()
            if visit.client and visit.client is not asked_by:
                visit.client.send({"event": "comparison_ended"})
        return visit

    def _begin(self, home: Stack, client: Client) -> _Visit:
        visit = self._visit = _Visit(home, client)
        preferences = bpy.context.preferences
        # With no steps allowed, Blender ignores a push and keeps the steps that it has. Quitting must not save that.
        visit.preferences.enter_context(overridden(preferences, "use_preferences_save", False))
        visit.preferences.enter_context(overridden(preferences.edit, "undo_steps", 0))
        self._add_chore(self._watch)
        return visit

    def _watch(self) -> bool:
        if self._visit and (self._visit.client is None or self._visit.lock.user_wants_out):
            self.end()
        return self.is_showing

    def _secure_present(self, turn: Turn) -> Stack:
        """See that a step holds the present scene, since that is the only way back to it."""
        editor = self._editor
        require_undo()
        _span(turn, editor.steps.read())
        if editor.turns.running():
            raise Refusal("busy", "a turn is running: compare when it has ended")
        editor.open_for_script(may_write=True)
        if not editor.protected:
            raise Refusal("others", "a comparison would cost the redo history or your latest edits: redo first")
        return editor.steps.read()

    def _lift_edits(self, visit: _Visit) -> None:
        top = self._editor.steps.read().top
        if top and top.whole_file and (edit := past_edits.lift(self._editor, self._new_path)):
            visit.edits.append(edit)

    def _go_to(self, index: int, home: Stack) -> None:
        editor = self._editor
        editor.steps.move_to(index)
        editor.turns.follow(home)  # to clients, no turn has been undone
        editor.adopt_active_step()
        if self.is_showing:
            editor.left_mode = None  # entering Dyntopo would push a step, even with none allowed
        editor.release()
        redraw()


def _span(turn: Turn, stack: Stack) -> tuple[int, int]:
    """The turn's first and last step."""
    if not turn.status:
        raise Refusal("nothing", "that turn changed nothing in this scene, so there is nothing to compare")
    positions = turn.positions(stack)
    if not positions or positions[0] == 0:
        raise Refusal("left_stack", "the turn has left Blender's undo history, so it cannot be shown")
    return positions[0], positions[-1]
