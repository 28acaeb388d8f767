"""What the `check` function of each area returns. The client words and scores it."""

from typing import TypedDict


class Finding(TypedDict):
    kind: str
    subjects: list[str]
    detail: str


class Report(TypedDict):
    findings: list[Finding]
    # How many of each thing were looked at, such as {"meshes": 12}.
    checked: dict[str, int]


def finding(kind: str, *subjects: str, detail: str = "") -> Finding:
    """One fault: whom it concerns, and what was measured."""
    return Finding(kind=kind, subjects=list(subjects), detail=detail)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
