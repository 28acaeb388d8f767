"""Listing datablocks, and knowing them again after a rename or an undo."""

import ctypes
import functools
import itertools
import operator
import re
from array import array
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import bpy

# Undo leaves these alone, or they are tools rather than work.
_UNTRACKED = {"all_ids", "brushes", "screens", "window_managers", "workspaces"}
_HAS_UID = "session_uid" in bpy.types.ID.bl_rna.properties
# Before 4.1 the number exists but Python has no name for it. Those releases share one ID layout.
_UID_OFFSET = 132
_MAX_LOOKED_UP = 8  # each look-up by position walks the list


def _read_uid(block: Any) -> int:
    return ctypes.c_uint32.from_address(block.as_pointer() + _UID_OFFSET).value


uid: Callable[[Any], int] = operator.attrgetter("session_uid") if _HAS_UID else _read_uid


def uids(collection: Any) -> list[int]:
    if not _HAS_UID:
        return list(map(uid, collection))
    numbers = array("i", bytes(4 * len(collection)))
    collection.foreach_get("session_uid", numbers)
    return numbers.tolist()


@functools.cache
def _kinds() -> list[tuple[str, str]]:
    properties: Any = bpy.types.BlendData.bl_rna.properties
    return [
        (prop.identifier, prop.fixed_type.identifier)
        for prop in properties
        if prop.type == "COLLECTION" and prop.identifier not in _UNTRACKED
    ]


def collections() -> Iterator[tuple[str, Any]]:
    """Yield each type's name with its collection in bpy.data, unless that is empty."""
    for attribute, kind in _kinds():
        if collection := getattr(bpy.data, attribute):
            yield kind, collection


def attribute_of(kind: str) -> str:
    """The name in bpy.data of the collection for a type."""
    return next(attribute for attribute, listed in _kinds() if listed == kind)


def named(kind: str, name: str) -> Any:
    """The local datablock with this name, or None."""
    return getattr(bpy.data, attribute_of(kind)).get((name, None))


def free_name(kind: str, name: str) -> str:
    """Blender would number a taken name too, but some versions give the number to the datablock that had it."""
    stem = re.sub(r"\.\d{3,}$", "", name).encode()[:56].decode(errors="ignore")
    taken = set(getattr(bpy.data, attribute_of(kind)).keys())
    return next(free for number in itertools.count(1) if (free := f"{stem}.{number:03}") not in taken)


def kind_of(block: Any) -> str:
    """The type's name without its refinement: Light, not PointLight."""
    return next(kind.__name__ for kind in type(block).__mro__ if bpy.types.ID in kind.__bases__)


def by_uid() -> dict[int, Any]:
    """The references die at the next undo or file load, so never keep the result."""
    found: dict[int, Any] = {}
    for _, collection in collections():
        found.update(zip(uids(collection), collection.values(), strict=True))
    return found


def with_uids(kinds: dict[int, str]) -> dict[int, Any]:
    """The datablocks with these uids, given the type of each. Cheaper than by_uid in a large file."""
    found, wanted = {}, set(kinds.values())
    for kind, collection in collections():
        if kind in wanted:
            rows = {key: row for row, key in enumerate(uids(collection)) if key in kinds}
            blocks = collection.values() if len(rows) > _MAX_LOOKED_UP else collection
            found.update({key: blocks[row] for key, row in rows.items()})
    return found


def remove(blocks: Iterable[Any]) -> None:
    """Shape keys go with their owner and only so. Blender 3.4 would leave them behind."""
    owners = [block for block in blocks if not isinstance(block, bpy.types.Key)]
    if owners:
        bpy.data.batch_remove(owners + [owner.shape_keys for owner in owners if getattr(owner, "shape_keys", None)])


def users_of(blocks: list[Any]) -> dict[Any, set[Any]]:
    """This walks the whole file, so ask for many at once."""
    data: Any = bpy.data
    return dict(data.user_map(subset=blocks))


def is_interface(block: Any) -> bool:
    """Windows, their editors and brushes, which undo leaves alone."""
    return isinstance(block, (bpy.types.Brush, bpy.types.Screen, bpy.types.WindowManager, bpy.types.WorkSpace))


def is_temporary(block: Any) -> bool:
    """Whether this is the result of to_mesh or to_curve, which is no part of the file."""
    for kind, collection in ((bpy.types.Mesh, bpy.data.meshes), (bpy.types.Curve, bpy.data.curves)):
        if isinstance(block, kind):
            return block not in collection.values()
    return False


def embedded_owners() -> dict[int, tuple[Any, str]]:
    """For the uid of each node tree or collection that lives inside a datablock: that owner, and the path from it."""
    data = bpy.data
    owners: dict[int, Any] = {uid(scene.collection): (scene, "collection.") for scene in data.scenes}
    for collection in (data.materials, data.worlds, data.lights, data.scenes, data.textures, data.linestyles):
        for owner in collection:
            if tree := getattr(owner, "node_tree", None):
                owners[uid(tree)] = owner, "node_tree."
    return owners


def related(block: Any) -> list[Any]:
    """The datablocks that a function of this one may change too: its data, shape keys and actions."""
    data = getattr(block, "data", None)
    found = [data, getattr(data or block, "shape_keys", None)]
    for owner in (block, getattr(block, "node_tree", None)):
        found.append(getattr(getattr(owner, "animation_data", None), "action", None))
    return [other for other in found if other is not None]


def action_curves(action: Any, slot: Any = None) -> list[Any]:
    """An action's F-curves, on either side of the layered actions of 4.4."""
    if not getattr(action, "layers", None):
        return list(getattr(action, "fcurves", ()))
    bags = [bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags]
    return [curve for bag in bags if slot is None or bag.slot == slot for curve in bag.fcurves]


def fcurves(block: Any) -> list[Any]:
    """The F-curves that animate a datablock."""
    animation = getattr(block, "animation_data", None)
    if animation is None or animation.action is None:
        return []
    return action_curves(animation.action, getattr(animation, "action_slot", None))


def link_key(link: Any) -> str:
    return f"{link.from_node.name}.{link.from_socket.identifier} → {link.to_node.name}.{link.to_socket.identifier}"


def animated_paths(block: Any) -> set[str]:
    """The paths, as snapshots write them, that a change of frame rewrites."""
    paths = set()
    for prefix, owner in (("", block), ("node_tree.", getattr(block, "node_tree", None))):
        if animation := getattr(owner, "animation_data", None):
            for curve in (*fcurves(owner), *animation.drivers):
                paths.add(prefix + curve.data_path)
                paths.add(prefix + _by_name(owner, curve.data_path))
    return paths


def _by_name(owner: Any, path: str) -> str:
    """F-curves address sockets by position and custom properties by subscript; snapshots use names."""
    if path.startswith('["'):
        return "custom properties." + path[2:-2]
    if not path.endswith("].default_value"):
        return path
    try:
        socket = owner.path_resolve(path.removesuffix(".default_value"))
    except ValueError:
        return path
    return f'{path.rpartition("[")[0]}["{socket.name}"].default_value'
