"""The open file, and all that the runtime keeps about it."""

import secrets
from collections.abc import Callable

from .announcer import Announcer
from .common.link import Addon, Message
from .pointing.tracker import Tracker
from .recipes.latest import latest
from .revert.journal import Journal
from .undo.editor import Editor
from .undo.turns import Turn, Turns


class Workspace:
    def __init__(self, addon: Addon) -> None:
        self.turns = Turns()
        self.journal = Journal(addon, self.turns)
        self.editor = Editor(
            self.turns,
            on_change=lambda receipt: self.journal.copies.note_changes(receipt),
            before_edit=lambda: self.journal.before_edit(self.calling_turn),
        )
        self.pointing = Tracker()
        self.announcer = Announcer(addon, self.turns, self.journal)
        # Names the open document, which a path cannot: it may have none, or get another.
        self.document = secrets.token_hex(8)
        self.revision = 0
        # The turn of the call that is running.
        self.calling_turn: Turn | None = None
        # Whether idle time goes into the first snapshots.
        self.warming = False
        # Run at each tick until they return False.
        self.chores: list[Callable[[], bool]] = []

    def add_chore(self, chore: Callable[[], bool]) -> None:
        self.chores.append(chore)

    def run_chores(self) -> None:
        self.chores = [chore for chore in self.chores if chore()]

    def file_loaded(self) -> None:
        self.pointing.file_loaded()
        self.turns.end_all("file")
        self.turns.forget_steps()
        self.editor.reset()
        latest.forget()
        self.journal.file_opened()
        self.editor.steps.ensure_stack()
        self.document = secrets.token_hex(8)
        self.announcer.mark_unsaved(False)

    def announce(self) -> Message:
        return self.announcer.announce(self.document, self.revision)
