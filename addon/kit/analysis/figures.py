"""The parts of one rigged figure, such as its limbs, clothes and gear, overlap and hover by design."""

from typing import Any


def armature_of(obj: Any) -> Any:
    """The armature that deforms or carries the object, or None."""
    while obj and obj.type != "ARMATURE":
        obj = obj.find_armature() or obj.parent
    return obj


def are_one_figure(first: Any, second: Any) -> bool:
    armature = armature_of(first)
    return armature is not None and armature == armature_of(second)
