"""What the kit and the runtime know of each other.

A client's kit may be older or newer than the runtime in Blender, so these interfaces change only with the protocol.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, Protocol

from .link import Message

# The file name under which a script's own lines appear in tracebacks.
SCRIPT_FILENAME = "<script>"


class CallingTurn(Protocol):
    id: str
    # Why it has ended, or "".
    ended: str
    # None while its client is away.
    client: Any


class Pointing(Protocol):
    """The user's marks. runtime/pointing/tracker.py describes them."""

    def show(self) -> list[Message]: ...

    def spend(self) -> None: ...

    def for_scripts(self) -> list[Message]: ...

    def lend(self, groups: list[Message]) -> None: ...


class Host(Protocol):
    """The runtime, as the kit sees it."""

    @property
    def document(self) -> str:
        """Names the open document, which a path cannot: it may have none, or get another."""

    @property
    def calling_turn(self) -> CallingTurn | None: ...

    def change_mark(self) -> object:
        """A value that stays equal only while the scene stays as it is."""

    def add_chore(self, chore: Callable[[], bool]) -> None:
        """Run this at each tick until it returns False."""

    def deferring_stops(self) -> AbstractContextManager[None]:
        """Inside, a stop or a timeout takes effect only at a stop_point."""

    def stop_point(self) -> None: ...

    def list_recipes(self) -> list[Message]:
        """The name and the values of each recipe in the file."""

    def state_folder(self) -> Path: ...

    def write_private(self, path: Path, content: Message) -> None: ...

    def note_checkpoint(self, path: Path) -> None:
        """A revert may take old datablocks from this copy of the present scene."""

    def note_copy(self, path: Path, of: Path | None = None) -> None:
        """This file is to hold the present scene, or what the checkpoint `of` holds, so its turns can be reverted."""


class ChangeSummary(NamedTuple):
    kind: str
    verb: str
    paths: tuple[str, ...]
    # The paths of the parts that are new, such as modifiers and nodes.
    added_paths: tuple[str, ...] = ()


class Kit(Protocol):
    """A client's kit, as the runtime sees it."""

    # What scripts know as `kit`.
    helpers: ModuleType

    def function(self, name: str) -> Callable[..., Any]:
        """The function that a request names, such as "inspection.scene.survey"."""

    def explain(self, error: BaseException, source: str) -> list[str]:
        """Fixes for a script's error."""

    def tidy(self, changes: dict[int, ChangeSummary]) -> list[Any]:
        """Lay out the nodes that a call has added. Return the datablocks concerned."""

    def annotate(self, changes: dict[int, ChangeSummary]) -> dict[int, Message]:
        """More fields for a receipt's entries, by uid."""


_host: Host | None = None


def connect(host: Host) -> None:
    global _host
    _host = host


def is_connected() -> bool:
    """False in an exported script, which runs the kit without Burin."""
    return _host is not None


def keeps_journal() -> bool:
    """False under a runtime from before note_checkpoint and note_copy."""
    return hasattr(_host, "note_copy")


def current() -> Host:
    if _host is None:
        raise RuntimeError("this needs Burin, and cannot run from an exported script")
    return _host


def recipes() -> list[Message]:
    """There are none in an exported script, nor under a runtime that is older than recipes."""
    return _host.list_recipes() if _host and hasattr(_host, "list_recipes") else []


def pointing() -> Pointing | None:
    """None in an exported script, and under a runtime that is older than marks."""
    return getattr(_host, "pointing", None)
