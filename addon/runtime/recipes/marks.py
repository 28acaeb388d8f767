"""Which of the user's marks each line of a script means.

A line keeps the marks that were the latest when it was written. So a second "stamp it here" can go into the same
recipe, and the first stamp stays where it is. A group is {"marks": […], "lines": [[number, text], …]}.
"""

import difflib
import json
import re

from ..common.link import Message

_USES_MARKS = re.compile(r"\b(marks|marked)\b")


def lines_with_marks(code: str) -> list[tuple[int, str]]:
    if not _USES_MARKS.search(code):
        return []
    return [(number, line.strip()) for number, line in enumerate(code.split("\n"), 1) if _USES_MARKS.search(line)]


def groups_in(stored: str) -> list[Message]:
    found: list[Message] = json.loads(stored)
    # An earlier Burin stored the marks alone, for all lines.
    return [{"marks": found, "lines": []}] if found and "marks" not in found[0] else found


def assign(code: str, kept: list[Message], offered: list[Message]) -> list[Message]:
    """The groups for this code. A line that was there, or is a rewording of one, has its kept marks."""
    if kept and not kept[0]["lines"]:
        kept, offered = [], kept
    lines = lines_with_marks(code)
    found: dict[str, Message] = {}
    for line, old, new in zip(lines, _matched(lines, kept), _matched(lines, offered), strict=True):
        if group := old or new or next(iter(offered), None):
            marks = group["marks"]
            found.setdefault(json.dumps(marks), {"marks": marks, "lines": []})["lines"].append(line)
    return list(found.values())


def _matched(lines: list[tuple[int, str]], groups: list[Message]) -> list[Message | None]:
    """For each line, the group of the line that it was before."""
    old = sorted((number, text, index) for index, group in enumerate(groups) for number, text in group["lines"])
    old_texts, new_texts = [text for _, text, _ in old], [text for _, text in lines]
    found: list[Message | None] = [None] * len(lines)
    matcher = difflib.SequenceMatcher(None, old_texts, new_texts, autojunk=False)
    for _, old_start, old_end, start, end in matcher.get_opcodes():
        for was, now in _paired(old_texts[old_start:old_end], new_texts[start:end]):
            found[start + now] = groups[old[old_start + was][2]]
    return found


def _paired(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """Pair each line of the shorter list with the most similar one of the longer, in order."""
    if len(old) > len(new):
        return [(was, now) for now, was in _paired(new, old)]
    pairs, start = [], 0
    for was, text in enumerate(old):
        likeness = [
            difflib.SequenceMatcher(None, text, line).ratio() for line in new[start : was + 1 + len(new) - len(old)]
        ]
        start += likeness.index(max(likeness))
        pairs.append((was, start))
        start += 1
    return pairs
