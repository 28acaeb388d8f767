"""A node tree as lines of the node language. Running them on an empty tree `t` builds an equal one.

Each node's variable is its name, as `t["name"]` finds it. Only what differs from a fresh node is printed. Where
nodes lie is left out, and so are reroutes and the copies of Group Input.
"""

import contextlib
import re
from typing import Any

from . import interface, names, settings
from .fresh import Fresh, FreshNode
from .literals import Code, call, literal, value_of
from .names import keyed, slug, sockets
from .values import type_of
from .wiring import Wiring, frames_around, output_kind

# The attributes of Tree and of Node, which hide nodes and outputs of the same name.
TREE_WORDS = ("input", "output", "panel", "section", "group", "set", "clear", "configure", "tree", "modifier", "name")
NODE_WORDS = ("set", "source", "insert", "remove", "end", "node", "socket")
_OPERATORS = {"ADD": "+", "SUBTRACT": "-", "MULTIPLY": "*", "DIVIDE": "/"}
_UNPRINTED = ("NodeFrame", "NodeReroute", "NodeGroupInput")


def print_tree(tree: Any) -> list[str]:
    with contextlib.closing(Fresh(tree)) as fresh:
        return _Printer(tree, fresh).lines()


class _Printer:
    def __init__(self, tree: Any, fresh: Fresh) -> None:
        self.tree, self.fresh, self.wiring = tree, fresh, Wiring(tree)
        self.nodes = [node for node in tree.nodes if node.bl_idname not in _UNPRINTED]
        self.zone_starts = {node.paired_output: node for node in self.nodes if getattr(node, "paired_output", None)}
        outputs = [node for node in self.nodes if node.bl_idname == output_kind(tree)]
        self.output = max(outputs, key=lambda node: getattr(node, "is_active_output", True), default=None)
        self.taken = {"t", "kit", "float"}
        self.variables = {node: self._variable(node.name) for node in self.nodes}
        self.inputs: dict[str, str] = {}
        self.panels: dict[int, Code] = {}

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
                lines.append(call("t.section", list(section), {}))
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
        changed = self.fresh.changed_in_tree()
        lines = [call("t.configure", [], changed)] if changed else []
        seen = set()
        for panel in interface.panels(self.tree):
            options = self.fresh.changed_in_panel(panel)
            options |= self._place(panel) | ({"new": True} if panel.name in seen else {})
            seen.add(panel.name)
            self.panels[panel.index] = Code(self._variable(f"{panel.name} panel"))
            lines.append(f"{self.panels[panel.index]} = {call('t.panel', [panel.name], options)}")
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
                lines.append(f"{variable} = {call('t.input', [item.name, *default], {'type': kind} | options)}")
                continue
            ends = self.output.inputs if self.output else ()
            given = [self._argument(one) for one in ends if one.identifier == item.identifier]
            given = [one for one in given if isinstance(one, Code) or (any(one) if isinstance(one, tuple) else one)]
            lines.append(call("t.output", [item.name, *given], {"type": kind} | options))
        return lines

    def _item_options(self, item: Any, side: str) -> dict[str, Any]:
        options = self.fresh.changed_in_socket(item, side)
        short = {long: word for word, long in interface.SHORT_SETTINGS.items()}
        return {short.get(name, name): value for name, value in options.items()}

    def _reference(self, socket: Any) -> Code:
        if socket.node.bl_idname == "NodeGroupInput":
            return Code(self.inputs.get(socket.identifier, "None"))
        variable, outputs = self.variables[socket.node], keyed(sockets(socket.node.outputs))
        key = next(key for key, one in outputs.items() if one == socket)
        if key == next(iter(outputs)):
            return Code(variable)
        return Code(f'{variable}["{key}"]' if key in NODE_WORDS else f"{variable}.{key}")

    def _argument(self, socket: Any) -> Any:
        sources = [self._reference(source) for source in self.wiring.sources(socket)]
        if not sources:
            return value_of(socket)
        return Code(literal(sources)) if len(sources) > 1 else sources[0]

    def _remark(self, node: Any) -> str:
        idle = [f"{why} link into {slug(socket.name)}" for socket, why in self.wiring.idle.get(node, ())]
        return "  # " + ", ".join(idle) if idle else ""

    def _expression(self, node: Any) -> str:
        fresh = self.fresh.node(node)
        if fresh is None:
            linked = {key: self._argument(one) for key, one in keyed(node.inputs).items() if one.is_linked}
            return call("t.undefined", [], linked)
        common = self._common_settings(node, fresh)
        changed: dict[str, Any] = dict(fresh.changed_settings)
        inputs = names.inputs_in_order(node)
        given = {key: self._argument(socket) for key, socket in inputs.items()}
        given = {key: value for key, value in given.items() if literal(value) != fresh.input_defaults.get(key)}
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
            function, positional = "t.group", [node.node_tree.name]
            del changed["node_tree"]
        elif changed.keys() <= {"operation"} and (arithmetic := self._arithmetic(node, common)):
            return arithmetic
        first = next(iter(inputs), "")
        is_plain_link = isinstance(given.get(first), Code) and type_of(actual[first]) == inputs[first].type
        if is_plain_link and (not setting or first == "geometry"):
            positional.append(given.pop(first))
        options = {settings.keyword_for(node, name): value for name, value in (changed | common).items()}
        return call(function, positional, given | options)

    def _common_settings(self, node: Any, fresh: FreshNode) -> dict[str, Any]:
        own = [name for name in settings.COMMON if getattr(node, name, None) != fresh.common[name]]
        # The variable tells a name such as "Math.003" well enough.
        is_usual = re.sub(r"\.\d+$", "", node.name) in (fresh.common["name"], node.bl_rna.name, "Group")
        if "name" in own and is_usual and self.variables[node] == slug(node.name):
            own.remove("name")
        return {name: getattr(node, name) for name in own}

    def _arithmetic(self, node: Any, common: dict[str, Any]) -> str:
        """A Math node as `a * b` or `t.sin(a)`, if that would build the same node."""
        if node.type not in ("MATH", "VECT_MATH"):
            return ""
        vector, inputs = node.type == "VECT_MATH", sockets(node.inputs)
        types = {type_of((self.wiring.sources(one) or [value_of(one)])[0]) for one in inputs}
        if "RGBA" in types or ("VECTOR" in types) != vector:
            return ""
        operands = [self._argument(socket) for socket in inputs]
        if node.operation in _OPERATORS and not common and any(isinstance(one, Code) for one in operands):
            return f" {_OPERATORS[node.operation]} ".join(map(literal, operands))
        word = next(word for word, operation in names.operations(vector).items() if operation == node.operation)
        return "" if names.kinds_called(self.tree, word) else call(f"t.{word}", operands, common)
