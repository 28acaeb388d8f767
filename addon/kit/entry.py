"""How the runtime reaches this kit."""

import importlib
from collections.abc import Callable
from typing import Any

from .. import kit
from ..runtime.common import host
from ..runtime.common.link import Message
from .analysis import notes
from .looks import sharing
from .looks.tidying import follow_changed_parts
from .trees import starters, tidying


class Kit:
    helpers = kit

    def __init__(self, runtime: host.Host) -> None:
        host.connect(runtime)

    def function(self, name: str) -> Callable[..., Any]:
        module, _, function = name.rpartition(".")
        found: Callable[..., Any] = getattr(importlib.import_module(f"{__package__}.{module}"), function)
        return found

    def explain(self, error: BaseException, source: str) -> list[str]:
        from .reference import hints  # large, and needed only once a script fails

        return hints.explain(error, source)

    def tidy(self, changes: dict[int, host.ChangeSummary]) -> list[Any]:
        sharing.forget()
        starters.forget()
        return tidying.place_added_nodes(changes) + follow_changed_parts(changes)

    def annotate(self, changes: dict[int, host.ChangeSummary]) -> dict[int, Message]:
        return notes.annotate(changes)
