"""A turn as a series of stages, so that a revert can treat the rebuilds of recipes apart from all else."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from .deltas import Delta


@dataclass
class Version:
    """A recipe at one moment."""

    source: str
    # Tells one build from another, also of the same source.
    build: int
    # Those of its Build, for the lines and parts that a revert brings back.
    marks: str = field(default="[]", compare=False)
    identities: dict[str, str] = field(default_factory=dict, compare=False)


@dataclass
class Revision:
    """The rebuild of a recipe that was there before the turn."""

    name: str
    before: Version
    after: Version


Stage = Revision | Delta


def joined(stages: list[Stage]) -> list[Stage]:
    """Neighbours become one stage if both are deltas, or both revise the same recipe."""
    found: list[Stage] = []
    for stage in filter(None, stages):
        last = found[-1] if found else None
        if isinstance(stage, Delta):
            if not isinstance(last, Delta):
                last = Delta()
                found.append(last)
            last.extend(stage)
        elif isinstance(last, Revision) and last.name == stage.name:
            found[-1] = replace(last, after=stage.after)
        else:
            found.append(stage)
    return found


def to_json(stages: list[Stage]) -> list[dict[str, Any]]:
    return [{"delta": stage.to_json()} if isinstance(stage, Delta) else asdict(stage) for stage in stages]


def from_json(stored: list[dict[str, Any]]) -> list[Stage]:
    return [
        Delta.from_json(stage["delta"])
        if "delta" in stage
        else Revision(stage["name"], Version(**stage["before"]), Version(**stage["after"]))
        for stage in stored
    ]
