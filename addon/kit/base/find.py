"""Looking things up by name, with errors that offer the near misses."""

import difflib
from collections.abc import Iterable
from typing import Any

import bpy

from ...runtime.common.remedies import fault

_MAX_COMPARED = 3000


def nearest(word: str, choices: Iterable[str], count: int = 5) -> list[str]:
    """The choices that contain the word or look like it, best first."""
    by_lower = {choice.lower(): choice for choice in choices}
    word = word.lower()
    containing = sorted((low for low in by_lower if word in low or (len(low) > 3 and low in word)), key=len)
    similar = difflib.get_close_matches(word, list(by_lower)[:_MAX_COMPARED], count, 0.6)
    return [by_lower[low] for low in dict.fromkeys(similar[:1] + containing + similar)][:count]


def near(word: str, choices: Iterable[str]) -> str:
    found = nearest(word, choices)
    return "near: " + ", ".join(found) if found else "nothing is near it"


def named(blocks: Any, name: str) -> Any:
    """The datablock with this name, or the only one that differs from it in letter case or outer spaces, or None."""
    if (block := blocks.get(name)) is not None:
        return block
    alike = [block for block in blocks if block.name.strip().casefold() == name.strip().casefold()]
    return alike[0] if len(alike) == 1 else None


def an_object(wanted: Any) -> Any:
    """The object itself, or the one with this name."""
    if not isinstance(wanted, str):
        return wanted
    if (obj := bpy.data.objects.get(wanted)) is None:
        raise fault(
            f"there is no object named {wanted!r} ({near(wanted, bpy.data.objects.keys())})",
            for_model="see get_scene_info",
            for_person="@ completes names",
        )
    return obj


def some_objects(wanted: Any) -> list[Any]:
    """One object or several, by name or as they are."""
    single = isinstance(wanted, (str, bpy.types.Object))
    return [an_object(one) for one in ([wanted] if single else wanted or ())]


def listing(items: Iterable[str], limit: int = 12) -> str:
    """Join the first few, and count the rest."""
    names = list(items)
    return ", ".join(names[:limit]) + (f" (+{len(names) - limit} more)" if len(names) > limit else "")
