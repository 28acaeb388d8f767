"""How nodes and interfaces differ from fresh ones, which are made in a scratch tree.

Making and removing that tree has Blender rebuild the scene's dependencies, so every answer is remembered.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import bpy

from . import interface, settings
from .literals import Code, literal, value_of, without_alpha
from .names import keyed, sockets

_SCRATCH_NAME = ".Burin fresh nodes"
_TREE_SETTINGS = ("description", "color_tag", "is_modifier", "is_tool", "is_mode_", "is_type_", "use_wait_for_click")
_MAX_REMEMBERED = 5000
_remembered: dict[str, Any] = {}


@dataclass(frozen=True)
class FreshNode:
    """Datablocks are held as text, since this outlives them."""

    changed_settings: dict[str, Code]
    input_defaults: dict[str, str]
    common: dict[str, Any]


class Fresh:
    def __init__(self, tree: Any) -> None:
        self._tree = tree
        # Before 5.0, only a scene's own tree takes Render Layers.
        self._needs_scene = tree.type == "COMPOSITING" and tree.is_embedded_data
        self._block: Any = None

    def close(self) -> None:
        if self._block is not None:
            blocks: Any = bpy.data.scenes if self._needs_scene else bpy.data.node_groups
            blocks.remove(self._block)

    def node(self, node: Any) -> FreshNode | None:
        """None for a node that this Blender cannot make."""
        ends = filter(None, (node, getattr(node, "paired_output", None)))
        state: list[Any] = [[settings.read(end, name) for name in settings.names_of(end)] for end in ends]
        if group := getattr(node, "node_tree", None):
            state += [settings.fields(item) for item in interface.items(group, "INPUT")]
        if hasattr(node, "scene"):
            state.append(bpy.context.scene)
        found: FreshNode | None = self._recall([node.bl_idname, state], lambda scratch: _fresh_node(scratch, node))
        return found

    def changed_in_tree(self) -> dict[str, Any]:
        def read(tree: Any) -> dict[str, Any]:
            rules = [rule for rule in tree.bl_rna.properties if rule.identifier.startswith(_TREE_SETTINGS)]
            return {rule.identifier: getattr(tree, rule.identifier) for rule in rules}

        return dict(difference(read(self._tree), self._recall("tree", read)))

    def changed_in_panel(self, panel: Any) -> dict[str, Any]:
        usual = self._recall("panel", lambda scratch: settings.fields(scratch.interface.new_panel("Panel")))
        return dict(difference(settings.fields(panel), usual | {"name": panel.name}))

    def changed_in_socket(self, item: Any, side: str) -> dict[str, Any]:
        kind = interface.type_name(item)
        usual = self._recall(
            [side, kind], lambda scratch: settings.fields(interface.new_socket(scratch, side, "A", kind))
        )
        return dict(difference(settings.fields(item), usual | {"name": item.name}))

    def _recall(self, question: Any, answer: Callable[[Any], Any]) -> Any:
        key = literal([self._tree.bl_idname, self._needs_scene, question])
        if key not in _remembered:
            if len(_remembered) >= _MAX_REMEMBERED:
                _remembered.clear()
            _remembered[key] = answer(self._empty_scratch())
        return _remembered[key]

    def _empty_scratch(self) -> Any:
        if self._block is None and self._needs_scene:
            self._block = bpy.data.scenes.new(_SCRATCH_NAME)
            self._block.use_nodes = True
        elif self._block is None:
            self._block = bpy.data.node_groups.new(_SCRATCH_NAME, self._tree.bl_idname)
        scratch = self._block.node_tree if self._needs_scene else self._block
        scratch.nodes.clear()
        return scratch


def _fresh_node(scratch: Any, node: Any) -> FreshNode | None:
    try:
        fresh = scratch.nodes.new(node.bl_idname)
    except RuntimeError:
        return None
    common = {name: getattr(fresh, name, None) for name in settings.COMMON}
    changed = {}
    if end := getattr(node, "paired_output", None):
        fresh_end = scratch.nodes.new(end.bl_idname)
        fresh.pair_with_output(fresh_end)
        changed = _changed_settings(end, fresh_end)
    changed |= _changed_settings(node, fresh)
    defaults = {key: literal(value_of(socket)) for key, socket in keyed(sockets(fresh.inputs)).items()}
    return FreshNode({name: Code(literal(value)) for name, value in changed.items()}, defaults, common)


def difference(value: Any, fresh: Any) -> Any:
    if isinstance(value, dict) and isinstance(fresh, dict):
        return {key: difference(part, fresh.get(key)) for key, part in value.items() if part != fresh.get(key)}
    return value


def _changed_settings(node: Any, fresh: Any) -> dict[str, Any]:
    """Each is also given to the fresh node, since it may change other defaults."""
    changed = {}
    for name in settings.names_of(node):
        value, default = settings.read(node, name), settings.read(fresh, name)
        if value == default:
            continue
        if name == "stops":
            value = [(position, without_alpha(shade)) for position, shade in value]
        elif name == "curves":
            value = [None if points == usual else points for points, usual in zip(value, default, strict=True)]
            value = value if any(value[:-1]) else value[-1]
        elif isinstance(value, list):
            value = _items(getattr(node, name), getattr(fresh, name))
        value = difference(value, default)
        try:
            settings.apply(fresh, name, value)
        except ValueError:
            if value == "":  # a mode that means nothing in the node's present state
                continue
        changed[name] = value
    return changed


def _items(items: Any, fresh_items: Any) -> Any:
    printed = []
    for item in items:
        name, kind = getattr(item, "name", getattr(item, "path", None)), settings.item_type(item)
        if name is None:
            return len(items)
        fresh_items.clear()
        head = (name, kind) if kind else (name,)
        more = difference(settings.fields(item), settings.fields(settings.new_item(fresh_items, *head)))
        printed.append((*head, more) if more else head if kind else name)
    return printed
