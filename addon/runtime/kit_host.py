"""The runtime as the kit sees it. Host in common/host.py describes each member."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from .calls import Calls
from .common.link import Addon, Message
from .recipes import store
from .stop import Stopped
from .undo.turns import Turn
from .workspace import Workspace


class KitHost:
    def __init__(self, addon: Addon, workspace: Workspace, calls: Calls) -> None:
        self._addon, self._workspace, self._calls = addon, workspace, calls
        self.pointing = workspace.pointing

    @property
    def document(self) -> str:
        return self._workspace.document

    @property
    def calling_turn(self) -> Turn | None:
        return self._workspace.calling_turn

    def change_mark(self) -> object:
        return self._workspace.revision, self._workspace.editor.steps.read()

    def add_chore(self, chore: Callable[[], bool]) -> None:
        self._workspace.add_chore(chore)

    def deferring_stops(self) -> AbstractContextManager[None]:
        return self._calls.stopper.deferred()

    def stop_point(self) -> None:
        if self._calls.stopper.reason:
            raise Stopped

    def list_recipes(self) -> list[Message]:
        return [recipe.summary() for recipe in store.all()]

    def state_folder(self) -> Path:
        return self._addon.state_folder()

    def write_private(self, path: Path, content: Message) -> None:
        self._addon.write_private(path, content)

    def note_checkpoint(self, path: Path) -> None:
        self._workspace.journal.checkpoint_taken(path)

    def note_copy(self, path: Path, of: Path | None = None) -> None:
        with self._calls.own_work():
            self._workspace.journal.file_saved(path, of)
