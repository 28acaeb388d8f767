"""Running a script's code under the guard, and stepping out from under it for Burin's own work."""

import contextlib
from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Any

import bpy

from ..common import chance
from ..common.host import Kit
from ..common.link import Message, Refusal
from ..effects.recognise import Effect
from ..guard.watch import Guard
from ..stop import Stopped, Stopper
from ..undo.editor import Editor
from ..undo.turns import Turn
from . import compiling, execute, hooks
from .hooks import Watcher
from .writes import Writes

# The reason of a stop after which the script starts again.
NEEDS_STEP = "needs a step"


class Runner:
    """It serves one call."""

    def __init__(self, request: Message, turn: Turn | None, editor: Editor, stopper: Stopper, kit: Kit) -> None:
        self._request, self._turn = request, turn
        self._editor, self._stopper, self._kit = editor, stopper, kit
        self.writes = Writes(editor, self)
        # None until code has run that may do more than read.
        self.guard: Guard | None = None
        self.variables: dict[str, Any] = {}
        # By exported file, the materials that lose their look in it.
        self._lost_looks: dict[str, list[Message]] = {}

    @contextlib.contextmanager
    def watching(self, prepared: compiling.Script, goes_on: bool = False) -> Iterator[None]:
        """Inside, run the script's code with self.variables. One that goes on from another shares its guard."""
        kit = self._kit.helpers
        self.variables = execute.namespace(kit, hooks.builtins_for(kit))
        with contextlib.ExitStack() as stack:
            stack.enter_context(chance.seeded())
            if prepared.acts:
                turn = require_turn(self._turn)
                self.guard = (self.guard if goes_on else None) or Guard(
                    self._request, turn, self._stopper, self.around_load, self.require_step, self._note_export
                )
                stack.enter_context(self.guard.watching())
            stack.enter_context(Watcher(self.writes, self.guard, self._stopper, kit).watching())
            yield

    def lost_looks(self) -> list[Message]:
        """Each material that has lost its look in a file that the script exported."""
        return list({one["material"]: one for in_file in self._lost_looks.values() for one in in_file}.values())

    def require_step(self) -> None:
        """A step pushed now would share its arrays with elements that the script holds, so the script starts again."""
        if not self._editor.protected:
            self._stopper.request(NEEDS_STEP)
            raise Stopped

    @contextlib.contextmanager
    def own_work(self) -> Iterator[None]:
        watcher, Watcher.active = Watcher.active, None
        try:
            with self._stopper.paused(), self._unguarded():
                yield
        finally:
            Watcher.active = watcher

    def ask_about_pixels(self, image: str) -> None:
        if self.guard:
            self.guard.check_effect(Effect("pixels", image))

    def forbid_second_run(self) -> None:
        if self.guard:
            self.guard.forbid_second_run()

    @contextlib.contextmanager
    def around_load(self) -> Iterator[None]:
        """Loading frees the window that the context points to, and empties the undo stack."""
        self._editor.view.drop()
        with self._unguarded():
            try:
                yield
            finally:
                self.variables.update(D=bpy.data)
                self._editor.view.hold()
                if self.writes.begun:
                    self.writes.forget()
                    self._editor.open()

    def _unguarded(self) -> AbstractContextManager[object]:
        return self.guard.paused() if self.guard else contextlib.nullcontext()

    def _note_export(self, operator: str, options: dict[str, Any]) -> None:
        with self.own_work(), contextlib.suppress(ModuleNotFoundError):  # an older kit cannot tell
            lost_looks = self._kit.function("delivery.own_exports.lost_looks")
            self._lost_looks[str(options.get("filepath"))] = lost_looks(operator, options)


def require_turn(turn: Turn | None) -> Turn:
    if not turn:
        raise Refusal("no_turn", "an edit needs a turn")
    return turn
