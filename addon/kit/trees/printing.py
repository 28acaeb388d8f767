"""A node tree as lines of the node language. Running them on an empty tree `t` builds an equal one.

Each node's variable is its name, as `t["name"]` finds it. Only what differs from a fresh node is printed. Where
nodes lie is left out, and so are reroutes and the copies of Group Input.
"""

import contextlib
import json
import math
import re
from collections.abc import Iterator
from typing import Any

import bpy

from . import interface, names, settings
from .names import keyed, slug, sockets
from .values import collection_of, plain, type_of
from .wiring import Wiring, frames_around, output_kind

# The attributes of Tree and of Node, which hide nodes and outputs of the same name.
TREE_WORDS = ("input", "output", "panel", "section", "group", "set", "clear", "configure", "tree", "modifier", "name")
NODE_WORDS = ("set", "source", "insert", "remove", "end", "node", "socket")
_OPERATORS = {"ADD": "+", "SUBTRACT": "-", "MULTIPLY": "*", "DIVIDE": "/"}
_TREE_SETTINGS = ("description", "color_tag", "is_modifier", "is_tool", "is_mode_", "is_type_", "use_wait_for_click")
_SCRATCH_NAME = ".Burin fresh nodes"
_UNPRINTED = ("NodeFrame", "NodeReroute", "NodeGroupInput")


def print_tree(tree: Any) -> list[str]:
    with _scratch_like(tree) as scratch:
        return _Printer(tree, scratch).lines()


@contextlib.contextmanager
def _scratch_like(tree: Any) -> Iterator[Any]:
    """An empty tree for fresh nodes. Before 5.0, only a scene's own tree takes Render Layers."""
    needs_scene = tree.type == "COMPOSITING" and tree.is_embedded_data
    blocks: Any = bpy.data.scenes if needs_scene else bpy.data.node_groups
    block = blocks.new(_SCRATCH_NAME) if needs_scene else blocks.new(_SCRATCH_NAME, tree.bl_idname)
    try:
        if needs_scene:
            block.use_nodes = True
            block.node_tree.nodes.clear()
        yield block.node_tree if needs_scene else block
    finally:
        blocks.remove(block)


class _Code(str):
    """Text that is printed without quotes."""


def literal(value: Any) -> str:
    if isinstance(value, _Code):
        return value
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False) if value.isprintable() else repr(value)
    if isinstance(value, float):
        return f"{value:.6g}" if math.isfinite(value) else f'float("{value}")'
    if isinstance(value, bpy.types.ID):
        return f"D.{collection_of(value.bl_rna)}[{literal(value.name)}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(key)}: {literal(part)}" for key, part in value.items()) + "}"
    if isinstance(value, (tuple, list)):
        inner = ", ".join(map(literal, value))
        return f"[{inner}]" if isinstance(value, list) or len(value) == 1 else f"({inner})"
    return repr(value)


def _call(function: str, positional: list[Any], keywords: dict[str, Any]) -> str:
    parts = [*map(literal, positional), *(f"{key}={literal(value)}" for key, value in keywords.items())]
    return f"{function}({', '.join(parts)})"


def _without_alpha(shade: Any) -> Any:
    return shade[:3] if len(shade) == 4 and shade[3] == 1 else shade


def _value(socket: Any) -> Any:
    value = plain(getattr(socket, "default_value", None))
    return _without_alpha(value) if socket.type == "RGBA" else value


def _difference(value: Any, fresh: Any) -> Any:
    if isinstance(value, dict) and isinstance(fresh, dict):
        return {key: _difference(part, fresh.get(key)) for key, part in value.items() if part != fresh.get(key)}
    return value


def _changed_settings(node: Any, fresh: Any) -> dict[str, Any]:
    """Each is also given to the fresh node, since it may change other defaults."""
    changed = {}
    for name in settings.names_of(node):
        value, default = settings.read(node, name), settings.read(fresh, name)
        if value == default:
            continue
        if name == "stops":
            value = [(position, _without_alpha(shade)) for position, shade in value]
        elif name == "curves":
            value = [None if points == usual else points for points, usual in zip(value, default, strict=True)]
            value = value if any(value[:-1]) else value[-1]
        elif isinstance(value, list):
            value = _items(getattr(node, name), getattr(fresh, name))
        value = _difference(value, default)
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
        more = _difference(settings.fields(item), settings.fields(settings.new_item(fresh_items, *head)))
        printed.append((*head, more) if more else head if kind else name)
    return printed


class _Printer:
    def __init__(self, tree: Any, scratch: Any) -> None:
        self.tree, self.scratch, self.wiring = tree, scratch, Wiring(tree)
        self.nodes = [node for node in tree.nodes if node.bl_idname not in _UNPRINTED]
        self.zone_starts = {node.paired_output: node for node in self.nodes if getattr(node, "paired_output", None)}
        outputs = [node for node in self.nodes if node.bl_idname == output_kind(tree)]
        self.output = max(outputs, key=lambda node: getattr(node, "is_active_output", True), default=None)
        self.taken = {"t", "kit", "float"}
        self.variables = {node: self._variable(node.name) for node in self.nodes}
        self.inputs: dict[str, str] = {}
        self.panels: dict[int, _Code] = {}

    def _variable(self, name: str) -> str:
        variable = names.unused(slug(name), self.taken)
        self.taken.add(variable)
        return variable

    def lines(self) -> list[str]:
        lines = [] if self.tree.is_embedded_data else self._head()
        section: tuple[str, ...] = ()
        for node in self._in_order():
            if node.bl_idname == "NodeGroupOutput":
                continue
            if frames_around(node) != section:
                section = frames_around(node)
                lines.append(_call("t.section", list(section), {}))
            lines.append(f"{self.variables[node]} = {self._expression(node)}{self._remark(node)}")
        return lines if self.tree.is_embedded_data else lines + self._declarations("OUTPUT")

    def _in_order(self) -> list[Any]:
        """Each node after those that feed it, and the nodes of a frame together where that allows."""
        needs = {node: self.wiring.feeders(node) & self.variables.keys() for node in self.nodes}
        for end, start in self.zone_starts.items():
            needs[end].add(start)
        frames = {node: frames_around(node) for node in self.nodes}
        ordered: list[Any] = []
        while needs:
            ready = [node for node, missing in needs.items() if not missing] or list(needs)
            frame = frames[ordered[-1]] if ordered else ()
            batch = [node for node in ready if frames[node] == frame]
            batch = batch or [node for node in ready if frames[node] == frames[ready[0]]]
            ordered += batch
            done = set(batch)
            needs = {node: missing - done for node, missing in needs.items() if node not in done}
        return ordered

    def _head(self) -> list[str]:
        own = [rule.identifier for rule in self.tree.bl_rna.properties if rule.identifier.startswith(_TREE_SETTINGS)]
        changed = {name: getattr(self.tree, name) for name in own}
        changed = {name: value for name, value in changed.items() if value != getattr(self.scratch, name)}
        lines = [_call("t.configure", [], changed)] if changed else []
        seen = set()
        for panel in interface.panels(self.tree):
            options = _difference(settings.fields(panel), settings.fields(self.scratch.interface.new_panel(panel.name)))
            options |= self._place(panel) | ({"new": True} if panel.name in seen else {})
            seen.add(panel.name)
            self.panels[panel.index] = _Code(self._variable(f"{panel.name} panel"))
            lines.append(f"{self.panels[panel.index]} = {_call('t.panel', [panel.name], options)}")
        return lines + self._declarations("INPUT")

    def _place(self, item: Any) -> dict[str, Any]:
        panel = interface.panel_of(item)
        return {"panel": self.panels[panel.index]} if panel else {}

    def _declarations(self, side: str) -> list[str]:
        lines, seen = [], set()
        for item in interface.items(self.tree, side):
            kind, options = interface.type_name(item), self._item_options(item, side)
            options |= self._place(item) | ({"new": True} if item.name in seen else {})
            seen.add(item.name)
            if side == "INPUT":
                default = [options.pop("default")] if "default" in options else []
                variable = self.inputs[item.identifier] = self._variable(item.name)
                lines.append(f"{variable} = {_call('t.input', [item.name, *default], {'type': kind} | options)}")
                continue
            ends = self.output.inputs if self.output else ()
            given = [self._argument(one) for one in ends if one.identifier == item.identifier]
            given = [one for one in given if isinstance(one, _Code) or (any(one) if isinstance(one, tuple) else one)]
            lines.append(_call("t.output", [item.name, *given], {"type": kind} | options))
        return lines

    def _item_options(self, item: Any, side: str) -> dict[str, Any]:
        fresh = interface.new_socket(self.scratch, side, item.name, interface.type_name(item))
        options = _difference(settings.fields(item), settings.fields(fresh))
        (
            self.scratch.interface if interface.has_panels(self.tree) else getattr(self.scratch, f"{side.lower()}s")
        ).clear()
        short = {long: word for word, long in interface.SHORT_SETTINGS.items()}
        return {short.get(name, name): value for name, value in options.items()}

    def _reference(self, socket: Any) -> _Code:
        if socket.node.bl_idname == "NodeGroupInput":
            return _Code(self.inputs.get(socket.identifier, "None"))
        variable, outputs = self.variables[socket.node], keyed(sockets(socket.node.outputs))
        key = next(key for key, one in outputs.items() if one == socket)
        if key == next(iter(outputs)):
            return _Code(variable)
        return _Code(f'{variable}["{key}"]' if key in NODE_WORDS else f"{variable}.{key}")

    def _argument(self, socket: Any) -> Any:
        sources = [self._reference(source) for source in self.wiring.sources(socket)]
        if not sources:
            return _value(socket)
        return _Code(literal(sources)) if len(sources) > 1 else sources[0]

    def _remark(self, node: Any) -> str:
        idle = [f"{why} link into {slug(socket.name)}" for socket, why in self.wiring.idle.get(node, ())]
        return "  # " + ", ".join(idle) if idle else ""

    def _expression(self, node: Any) -> str:
        try:
            fresh = self.scratch.nodes.new(node.bl_idname)
        except RuntimeError:
            linked = {key: self._argument(one) for key, one in keyed(node.inputs).items() if one.is_linked}
            return _call("t.undefined", [], linked)
        try:
            return self._describe(node, fresh)
        finally:
            self.scratch.nodes.clear()

    def _describe(self, node: Any, fresh: Any) -> str:
        common = self._common_settings(node, fresh)
        if end := getattr(node, "paired_output", None):
            fresh_end = self.scratch.nodes.new(end.bl_idname)
            fresh.pair_with_output(fresh_end)
            changed = _changed_settings(end, fresh_end) | _changed_settings(node, fresh)
        else:
            changed = _changed_settings(node, fresh)
        defaults = {key: _value(socket) for key, socket in keyed(sockets(fresh.inputs)).items()}
        inputs = names.inputs_in_order(node)
        given = {key: self._argument(socket) for key, socket in inputs.items()}
        given = {key: value for key, value in given.items() if isinstance(value, _Code) or value != defaults.get(key)}
        given = {key: value for key, value in given.items() if value != "" or inputs[key].type != "MENU"}
        actual = {key: (self.wiring.sources(inputs[key]) or [value])[0] for key, value in given.items()}
        setting = settings.type_setting(node)
        if setting and settings.inferred_type(node, actual) not in (None, getattr(node, setting)):
            changed[setting] = getattr(node, setting)

        function, positional = "t." + names.short_name(self.tree, node.bl_idname, TREE_WORDS), []
        if node in self.zone_starts:
            function, changed = f"{self.variables[self.zone_starts[node]]}.end", {}
        elif node == self.output:
            function = "t.output"
        elif changed.get("node_tree") and node.type == "GROUP":
            function, positional = "t.group", [changed.pop("node_tree").name]
        elif changed.keys() <= {"operation"} and (arithmetic := self._arithmetic(node, common)):
            return arithmetic
        first = next(iter(inputs), "")
        is_plain_link = isinstance(given.get(first), _Code) and type_of(actual[first]) == inputs[first].type
        if is_plain_link and (not setting or first == "geometry"):
            positional.append(given.pop(first))
        options = {settings.keyword_for(node, name): value for name, value in (changed | common).items()}
        return _call(function, positional, given | options)

    def _common_settings(self, node: Any, fresh: Any) -> dict[str, Any]:
        own = [name for name in settings.COMMON if getattr(node, name, None) != getattr(fresh, name, None)]
        # The variable tells a name such as "Math.003" well enough.
        is_usual = re.sub(r"\.\d+$", "", node.name) in (fresh.name, node.bl_rna.name, "Group")
        if "name" in own and is_usual and self.variables[node] == slug(node.name):
            own.remove("name")
        return {name: getattr(node, name) for name in own}

    def _arithmetic(self, node: Any, common: dict[str, Any]) -> str:
        """A Math node as `a * b` or `t.sin(a)`, if that would build the same node."""
        if node.type not in ("MATH", "VECT_MATH"):
            return ""
        vector, inputs = node.type == "VECT_MATH", sockets(node.inputs)
        types = {type_of((self.wiring.sources(one) or [_value(one)])[0]) for one in inputs}
        if "RGBA" in types or ("VECTOR" in types) != vector:
            return ""
        operands = [self._argument(socket) for socket in inputs]
        if node.operation in _OPERATORS and not common and any(isinstance(one, _Code) for one in operands):
            return f" {_OPERATORS[node.operation]} ".join(map(literal, operands))
        word = next(word for word, operation in names.operations(vector).items() if operation == node.operation)
        return "" if names.kinds_called(self.tree, word) else _call(f"t.{word}", operands, common)
