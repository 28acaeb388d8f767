"""The latest script, which `revise` changes when it is given no name."""

import time
from dataclasses import dataclass, field

from ..common.link import Message, Refusal
from ..merge.deltas import Delta
from ..undo.turns import Turn
from . import store
from .builds import Build
from .keys import Keys
from .surroundings import Surroundings

_KEPT_REVISIONS = 16


@dataclass
class Run:
    """A script that has run. A recipe's build is in the file; any other's is here."""

    name: str
    source: str
    seconds: float = 0.0
    turn: Turn | None = None
    build: Build | None = None
    # Few scripts are ever revised, so a plain one's build is made from these when it is needed.
    delta: Delta | None = None
    surroundings: Surroundings | None = None
    started: float = field(default_factory=time.time)

    def result(self) -> Build | None:
        if self.build is None and self.delta and self.surroundings:
            keys = Keys()
            self.build = Build(self.surroundings, seconds=self.seconds)
            self.build.note(self.delta, keys, ignored=set(), ran_at=self.started)
            self.build.surroundings = self.surroundings.by_key(keys.of)
            self.build.note_identities(keys)
        return self.build


@dataclass
class Failure:
    run: Run
    # Whether it was to take the place of the latest script.
    was_revision: bool = False
    has_written: bool = True
    # A script that only looks does not displace an edit, even if it fails.
    is_likely_a_read: bool = False


class Latest:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        # The latest script that changed the scene and its revisions, oldest first, since any may be undone.
        self._edits: list[Run] = []
        self._read: Run | None = None
        self._failed: Failure | None = None
        # The last turn that edited, and how things stood before it.
        self._before_turn: tuple[Turn | None, list[Run], Failure | None] = (None, [], None)

    def rewind(self, turn: Turn) -> None:
        """Forget the scripts of a turn that has been taken back without a trace."""
        if self._before_turn[0] is turn:
            _, self._edits, self._failed = self._before_turn

    def note_read(self, run: Run) -> None:
        self._read = run
        if self._failed and not self._failed.has_written:
            self._failed.is_likely_a_read = True

    def note_edit(self, run: Run, is_revision: bool) -> None:
        if self._before_turn[0] is not run.turn:
            self._before_turn = (run.turn, self._edits, self._failed)
        self._edits = [*self._edits[-_KEPT_REVISIONS:], run] if is_revision else [run]
        self._failed = None

    def note_failure(self, failure: Failure) -> None:
        self._failed = failure

    def note_mended(self) -> None:
        self._failed = None

    def versions(self, name: str) -> list[Run]:
        """What can be revised, the likeliest first: a version that has just failed, and the one in the scene."""
        failure = self._failed
        if failure and name and store.folded(failure.run.name) != store.folded(name):
            failure = None
        applied = self.applied(name or (failure.run.name if failure else ""))
        if versions := [run for run in (failure and failure.run, applied) if run]:
            return versions[::-1] if failure and failure.is_likely_a_read else versions
        if not name and (unapplied := self._edits[-1] if self._edits else self._read):
            return [Run(unapplied.name, unapplied.source, unapplied.seconds)]
        names = ", ".join(f'"{recipe.name}"' for recipe in store.all()[:20])
        problem = f'There is no recipe "{name[:100]}".' if name else "No script has run since this file was opened."
        remedy = f"Give one of these names: {names}." if names else "Run a whole script first."
        raise Refusal("no_script", f"{problem} {remedy}")

    def applied(self, name: str) -> Run | None:
        """The recipe with this name, or with none the latest script whose result is in the scene."""
        if not name:
            run = next((run for run in reversed(self._edits) if not (run.turn and run.turn.status == "undone")), None)
            if run is None or not run.name:
                return run
            name = run.name
        recipe = store.find(name)
        return Run(recipe.name, recipe.source) if recipe else None

    def replaced_by(self, version: Run) -> Run | None:
        """Whose result a revision of this version takes the place of."""
        if self._failed and version is self._failed.run:
            return self.applied(version.name) if version.name or self._failed.was_revision else None
        return version

    def is_unknown(self, version: Run) -> bool:
        """Whether it is code from the file that this user has never let run."""
        from_file = bool(version.name) and not (self._failed and version is self._failed.run)
        return from_file and not store.Recipe(version.name, version.source).trusted

    def describe_versions(self, name: str) -> list[Message]:
        return [
            {"name": run.name, "source": run.source, "unknown": self.is_unknown(run)} for run in self.versions(name)
        ]


latest = Latest()
