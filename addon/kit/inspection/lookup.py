"""The facts behind get_object_info: finds what a name such as "material:Steel" stands for, and describes it."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import bpy

from ..base.find import an_object, listing, named, near
from ..base.measure import brief
from .animation import action_lines, animation_of
from .objects import data_settings, object_lines
from .rendering import render_lines
from .shading import image_source, material_lines, own_tree, tree_lines
from .values import all_settings, custom_properties, is_missing, named_settings, provenance

_LONGEST_LINE = 1500
_MOST_NAMES = 200
_SURFACE_SETTINGS = "surface_render_method blend_method use_backface_culling displacement_method"
_ALIASES = {"nodes": "node_groups", "particle": "particles"}


def describe(object_name: str, offset: int, limit: int) -> list[str]:
    """Some lines of the description. Those after them are never worked out."""
    pieces = (
        line[start : start + _LONGEST_LINE]
        for line in _lines(object_name)
        for start in range(0, len(line) or 1, _LONGEST_LINE)
    )
    return list(islice(pieces, offset, offset + limit))


def _lines(wanted: str) -> Iterator[str]:
    # An object's own name comes first, since importers make names such as "world" and "rig:Hips".
    if wanted in bpy.data.objects:
        yield from object_lines(bpy.data.objects[wanted])
        if wanted in ("world", "compositor", "render"):
            yield f"This is the object of that name. For the scene's {wanted}, ask for '{wanted}:'."
        return
    kind, colon, name = wanted.partition(":")
    kind = kind.strip().lower()
    scene = bpy.context.scene
    if kind == "render" and not name:
        yield from render_lines()
    elif kind == "compositor" and not name:
        tree = own_tree(scene)
        yield f"compositor, use_compositing={scene.render.use_compositing}" if tree else "the scene has no compositor"
        yield from tree_lines(tree) if tree else ()
    elif kind == "world" and not name:
        yield from _datablock("world", scene.world) if scene.world else ["the scene has no world"]
    elif not colon:
        yield from object_lines(_object(wanted))
    elif name:
        yield from _datablock(kind, _find(kind, name))
    else:
        blocks = _blocks(kind)
        yield f"{len(blocks)} of type {kind}"
        yield from (f"{kind}:{block.name}{provenance(block)}, {block.users} users" for block in blocks)


def _kinds() -> dict[str, str]:
    """For each type's name in lower case, its collection in bpy.data."""
    properties: Any = bpy.types.BlendData.bl_rna.properties
    lists = [prop for prop in properties if prop.type == "COLLECTION" and prop.identifier != "all_ids"]
    return {prop.fixed_type.identifier.lower(): prop.identifier for prop in lists} | _ALIASES


def _blocks(kind: str) -> Any:
    kinds = _kinds()
    attribute = kinds.get(kind.replace("_", ""), kind)
    if attribute not in kinds.values():
        raise ValueError(f"no object has that name, and {kind!r} is no type: use one of {', '.join(sorted(kinds))}")
    return getattr(bpy.data, attribute)


def _find(kind: str, name: str) -> Any:
    blocks = _blocks(kind)
    block = named(blocks, name)
    if block is None:
        raise ValueError(f"there is no {kind} named {name!r} ({near(name, blocks.keys())}): '{kind}:' lists them all")
    return block


def _object(name: str) -> Any:
    for kind in ("material", "nodes", "action", "image", "collection"):
        if name in _blocks(kind):
            raise ValueError(f"there is no object named {name!r}: ask for '{kind}:{name}'")
    return an_object(named(bpy.data.objects, name) or name)


def _datablock(kind: str, block: Any) -> Iterator[str]:
    if isinstance(block, bpy.types.Object):
        yield from object_lines(block)
        return
    data: Any = bpy.data
    users = data.user_map(subset=[block])[block]
    names = sorted(f"{user.name} ({user.bl_rna.name})" for user in users)
    yield f"{kind}:{block.name}{provenance(block)}, used by {listing(names) or 'nothing'}"
    yield from _contents(block)
    yield from custom_properties(block)
    yield from animation_of(block) if not isinstance(block, bpy.types.NodeTree) else ()


def _contents(block: Any) -> Iterator[str]:
    if isinstance(block, bpy.types.Action):
        yield from action_lines(block)
    elif isinstance(block, bpy.types.NodeTree):
        yield from tree_lines(block)
    elif isinstance(block, bpy.types.Text):
        yield from block.as_string().splitlines()
    elif isinstance(block, bpy.types.Image):
        state = ", missing" * is_missing(block) + ", has unsaved changes" * block.is_dirty
        yield f"{image_source(block)}, {brief(block.size)} pixels, {block.channels} channels{state}"
        yield all_settings(block, "source alpha_mode", ("pixels", "filepath_raw", "resolution"))
    elif isinstance(block, bpy.types.Material):
        yield ", ".join(named_settings(block, _SURFACE_SETTINGS))
        yield from material_lines(block)
    elif isinstance(block, bpy.types.World) and (tree := own_tree(block)):
        yield from tree_lines(tree)
    else:
        if values := data_settings(block):
            yield values
        yield from _members(block)
        if tree := own_tree(block):
            yield from tree_lines(tree)


def _members(block: Any) -> Iterator[str]:
    """What its lists hold, such as a collection's objects or a mesh's vertices."""
    for prop in block.bl_rna.properties:
        if prop.type != "COLLECTION" or prop.identifier.startswith(
            ("all_", "collection_", "loop_tri", "texture_paint")
        ):
            continue
        if members := getattr(block, prop.identifier):
            is_named = "name" in prop.fixed_type.properties
            yield f"{prop.identifier}: {listing(members.keys(), _MOST_NAMES) if is_named else len(members)}"
