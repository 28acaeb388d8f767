"""The scene as a tree for the chat's inspector, and choosing an object in it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

import bpy


def outline(limit: int, folded: list[str] | None = None) -> dict[str, Any]:
    """The first rows of the tree. Folded holds the keys of the rows whose children are left out."""
    rows = list(islice(_rows(set(folded or ())), limit + 1))
    return {"rows": rows[:limit], "cut": len(rows) > limit, "objects": len(bpy.context.scene.objects)}


def _rows(folded: set[str]) -> Iterator[dict[str, Any]]:
    # A stack and no recursion, since a chain of parents can be longer than Python allows calls to nest.
    root = bpy.context.view_layer.layer_collection
    top, family = _contents(root)
    waiting = [(item, 0, family) for item in reversed(top)]
    while waiting:
        item, depth, family = waiting.pop()
        row: dict[str, Any] = {"name": item.name, "depth": depth}
        if isinstance(item, bpy.types.LayerCollection):
            children, family = _contents(item)
            row.update(key="collection:" + item.name, type="COLLECTION", hidden=not item.is_visible)
        else:
            children = family.get(item, [])
            row.update(key="object:" + item.name, type=item.type, hidden=not item.visible_get())
            row["selected"] = item.select_get()
            if item.parent and item.parent not in family:
                row["parent"] = item.parent.name
        row.update(children=len(children), folded=row["key"] in folded)
        yield row
        if not row["folded"]:
            waiting += [(child, depth + 1, family) for child in reversed(children)]


def _contents(layer: Any) -> tuple[list[Any], dict[Any, list[Any]]]:
    """What lies directly under a collection, and the children that its objects have within it."""
    objects = sorted(layer.collection.objects, key=_name_order)
    members = set(objects)
    top = list(layer.children)
    family: dict[Any, list[Any]] = defaultdict(list)
    for obj in objects:
        parent = obj.parent
        (family[parent] if parent in members else top).append(obj)
    return top, family


def _name_order(obj: Any) -> tuple[str, int, str]:
    """By name, with Post 2 before Post 10. A collection's own order changes with each rebuild and undo."""
    name = obj.name
    return name.rstrip("0123456789").casefold(), len(name), name


def select(name: str) -> str:
    """Select one object, and return a remark if that went otherwise than a click in Object Mode would.

    No operator runs and no undo step is pushed, since a step would drop the redo history.
    """
    objects = bpy.context.view_layer.objects
    chosen = objects.get(name)
    if chosen is None:
        return f"{name} is not in the view layer, so it cannot be selected"
    if not chosen.visible_get():
        return f"{name} is hidden, so it cannot be selected"
    chosen.select_set(True)
    if not chosen.select_get():
        return f"{name} is locked against selection"
    for obj in objects.selected.values():
        if obj != chosen and obj.mode == "OBJECT":
            obj.select_set(False)
    active = objects.active
    if active and active != chosen and active.mode != "OBJECT":  # the mode belongs to the active object
        return f"{name} is selected; {active.name} stays active, in {active.mode.replace('_', ' ').title()} Mode"
    objects.active = chosen
    return ""
