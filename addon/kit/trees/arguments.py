"""Spreading the arguments of a call over a node's settings, inputs and items."""

from typing import Any

import bpy

from ..base.find import listing, near
from . import settings
from .linking import feed, fits, is_link, offered
from .names import inputs_in_order, keyed, slug, sockets, squashed
from .nodes import RENAMED_SOCKETS
from .values import NoChoicesYet, type_of

_RENAMED = {slug(old): slug(new) for old, new in RENAMED_SOCKETS.items()} | {"coat": "coat_weight"}
_LAYOUT = ("location", "width", "hide", "parent")
# An unknown keyword adds an item to the first of these that the node has.
_OPEN_LISTS = ("repeat_items", "state_items", "capture_items", "bundle_items", "format_items", "input_items")


def find_socket(side: Any, key: str | int) -> Any:
    """An active socket by keyword, by its name in any version, or by position. None if there is none."""
    active = keyed(sockets(side))
    if isinstance(key, int):
        return dict(enumerate(active.values())).get(key)
    # Blender 5 turned settings such as glare_type and filter_type into an input called Type.
    for wanted in (key, slug(key), _RENAMED.get(slug(key)), "type" if key.endswith("_type") else None):
        if wanted in active:
            return active[wanted]
    return next((one for name, one in active.items() if squashed(name) == squashed(key)), None)


def sample(value: Any) -> Any:
    """The socket or the plain value that tells an argument's type."""
    return offered(value)[0] if is_link(value) else value


def give(node: Any, positional: tuple[Any, ...], keywords: dict[str, Any], is_new: bool = False) -> dict[str, Any]:
    """Settings come first, since they decide which inputs there are. Returns the menus that have no choices yet."""
    inputs = {}
    for key in sorted(keywords, key=lambda key: settings.order(key.rstrip("_"))):
        if not _apply_setting(node, key, keywords[key]):
            inputs[key] = keywords[key]
    inputs = {key: value for key, value in keywords.items() if key in inputs}
    if is_new and (setting := settings.type_setting(node)) and setting not in keywords:
        given = dict(zip(keyed(sockets(node.inputs)), positional, strict=False)) | inputs
        kind = settings.inferred_type(node, {key: sample(value) for key, value in given.items() if value is not None})
        if kind and kind != getattr(node, setting):
            setattr(node, setting, kind)
            # A new type may have put the operation back.
            give(node, (), {key: value for key, value in keywords.items() if key == "operation"})
    _give_in_order(node, list(positional))
    waiting = {}
    for key, value in inputs.items():
        try:
            feed(find_socket(node.inputs, key) or _new_input(node, key, value), value)
        except NoChoicesYet:
            waiting[key] = value
    return waiting


def _apply_setting(node: Any, key: str, value: Any) -> bool:
    if key in keyed(sockets(node.inputs)):
        return False
    name = key.removesuffix("_")
    owners = [node, *filter(None, [getattr(node, "paired_output", None)])]
    owner = next((one for one in owners if name in (*settings.names_of(one), *settings.COMMON, *_LAYOUT)), None)
    if owner is None and hasattr(node, "color_ramp") and name in settings.fields(node.color_ramp):
        owner = node.color_ramp
    if owner is None:
        return False
    if is_link(value):
        if find_socket(node.inputs, key):
            return False
        raise ValueError(f"{name} is a setting of {node.name!r}, so it takes a value and no node")
    settings.apply(owner, name, value)
    return True


def _give_in_order(node: Any, values: list[Any]) -> None:
    if not values:
        return
    own = settings.names_of(node)
    if "index_switch_items" in own and len(values) > 1 + len(node.index_switch_items):
        settings.apply(node, "index_switch_items", len(values) - 1)
    if "stops" in own and len(values) == 2:
        settings.apply(node, "stops", values.pop())
    if "operation" in own and isinstance(values[0], str):
        settings.apply(node, "operation", values.pop(0))
    free = sockets(node.inputs)
    # As in t.value(3), t.attribute("wear") and t.image(picture).
    main = next((name for name in own if _takes_main_value(node, name)), None)
    if values and main and (not free or (isinstance(values[0], (str, bpy.types.ID)) and main == "image")):
        settings.apply(node, main, values.pop(0))
    free = list(inputs_in_order(node).values())
    while values:
        # Geometry, shaders, names and datablocks go to the next input that takes them.
        while len(free) > 1 and not _belongs(values[0], free[0]):
            free.pop(0)
        if not free:
            raise ValueError(f"{node.name!r} got too many arguments; {_choices(node)}")
        target = free.pop(0)
        if target.is_multi_input and len(values) > 1 and all(map(is_link, values)):
            feed(target, values)
            return
        feed(target, values.pop(0))


def _belongs(value: Any, target: Any) -> bool:
    if not is_link(value):
        is_name = isinstance(value, (str, bpy.types.ID)) and type_of(value) != "RGBA"
        return not (is_name and (target.type == "GEOMETRY" or fits("VALUE", target.type)))
    # Only geometry is sought among the later outputs, or a sphere's UV map would pass for a selection.
    outputs = offered(value) if target.type == "GEOMETRY" else offered(value)[:1]
    return any(fits(output.type, target.type) for output in outputs)


def _takes_main_value(node: Any, name: str) -> bool:
    rule = node.bl_rna.properties.get(name)
    return rule is None or (rule.type != "ENUM" and not rule.is_readonly and not name.endswith("_dimensions"))


def _new_input(node: Any, key: str, value: Any) -> Any:
    owner = getattr(node, "paired_output", None) or node
    items = next((getattr(owner, name) for name in _OPEN_LISTS if hasattr(owner, name)), None)
    if items is None or value is None or not hasattr(items, "new"):
        known = [*keyed(sockets(node.inputs)), *settings.names_of(node)]
        raise ValueError(f"{node.name!r} takes no {key!r} ({near(key, known)}); {_choices(node)}")
    kind = "VALUE" if type(value) is int else type_of(sample(value))
    name = key if hasattr(owner, "format_items") else key.replace("_", " ").title()
    return find_socket(node.inputs, settings.new_item(items, name, kind).name)


def _choices(node: Any) -> str:
    inputs, own = listing(keyed(sockets(node.inputs)), 40), listing(settings.names_of(node), 20)
    return f"its inputs are {inputs or 'none'}" + (f", and its settings {own}" if own else "")
