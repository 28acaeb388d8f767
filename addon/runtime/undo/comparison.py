"""Showing the scene before and after a turn, by a visit to earlier undo steps.

An edit during the visit would drop every later step. So whatever might edit, the user or a request, ends it first.
"""

from collections.abc import Callable

from ..common.link import Client, Message, Refusal
from ..common.view import redraw
from . import input_lock
from .editor import Editor
from .steps import Stack, require_undo
from .turns import Turn


class Comparison:
    def __init__(self, editor: Editor, add_chore: Callable[[Callable[[], bool]], None]) -> None:
        self._editor, self._add_chore = editor, add_chore
        # The stack as it was before the visit, or None outside one.
        self._home: Stack | None = None
        self._client: Client | None = None
        self._lock: input_lock.InputLock | None = None

    def serve(self, client: Client, request: Message) -> Message:
        """Show the side "before" or "after" of a turn, or the scene as it is "now"."""
        if request["side"] == "now":
            self.end()
            return {}
        editor = self._editor
        turn = editor.turns.get(request["turn"])
        with editor.view:
            home = self._home or self._secure_present(turn)
            first, last = _span(turn, home)
            if not self._home:
                self._home, self._lock = home, input_lock.InputLock()
                self._add_chore(self._watch)
            self._client = client
            self._visit(first - 1 if request["side"] == "before" else last, home)
        if self._lock:
            self._lock.say(f"Burin shows the scene {request['side']} a turn. A click or a key returns to the present.")
        return {"is_present": last == home.active}

    def lose(self, client: Client) -> None:
        if client is self._client:
            self._client = None

    def end(self) -> None:
        home, lock, self._home, self._lock = self._home, self._lock, None, None
        if lock:
            lock.release()
        # Other steps mean that a file was loaded.
        if home and self._editor.steps.read().steps == home.steps:
            with self._editor.view:
                self._visit(home.active, home)

    def _watch(self) -> bool:
        if self._client is None or (self._lock and self._lock.user_wants_out):
            self.end()
        return self._home is not None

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

    def _visit(self, index: int, home: Stack) -> None:
        editor = self._editor
        if editor.steps.read().active != index:
            editor.steps.move_to(index)
            editor.turns.follow(home)  # to clients, no turn has been undone
            editor.adopt_active_step()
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
