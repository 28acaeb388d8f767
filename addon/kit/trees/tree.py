"""A node tree as scripts see it: `t = kit.nodes(owner)`, and then each node is a call on `t`."""

import contextlib
from collections.abc import Callable
from typing import Any

from ..base.find import listing, near
from . import arithmetic, interface, modifiers, names, settings, starters
from .arguments import give, sample
from .expressions import Node
from .linking import feed, is_link
from .names import slug, squashed
from .values import NoChoicesYet, datablock, type_of
from .wiring import output_kind

_GROUP_NODES = {"SHADER": "ShaderNodeGroup", "GEOMETRY": "GeometryNodeGroup", "COMPOSITING": "CompositorNodeGroup"}


class Tree:
    def __init__(self, tree: Any, modifier: Any = None, starter: Any = None) -> None:
        self.tree, self.modifier = tree, modifier
        # The untouched shader of a new material. The first call for its type takes it, and another output removes it.
        self._starter = starter
        # The names of the nodes that the script has looked up, and so may still link.
        self._looked_up: set[str] = set()
        self._frame: Any = None
        self._frames: dict[tuple[str, ...], Any] = {}
        self._separators: dict[tuple[str, str], str] = {}
        # A menu learns its choices from a later link, so its value is tried again after each one.
        self._waiting_menus: list[Callable[[], None]] = []

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in ("nodes", "links", "interface", "name"):
            return getattr(self.tree, name)  # type: ignore[no-any-return]

        def add(*inputs: Any, **keywords: Any) -> Any:
            is_shader = [is_link(one) and sample(one).type == "SHADER" for one in inputs]
            node = self._new("mix_shader" if name == "mix" and any(is_shader) else name)
            if node is not None:
                return self._set_up(node, inputs, keywords)
            if arithmetic.is_function(name):
                return arithmetic.calculate(self, name, *inputs, **keywords)
            if name == "node" and inputs:
                return self._add(*inputs, **keywords)
            if name == "position" and self.tree.type == "SHADER":  # a node of its own only in geometry trees
                return self._add("geometry").position
            raise self._unknown(name)

        return add

    def __getitem__(self, name: str) -> Node:
        """A node by its name, by its variable in a printed tree, by its label, or by a type that only it has."""
        nodes, kinds = self.tree.nodes, names.kinds_called(self.tree, name)
        tests: list[Callable[[Any], bool]] = [
            lambda node: node.name == name,
            lambda node: slug(node.name) == name,
            lambda node: bool(node.label) and node.type != "FRAME" and squashed(node.label) == squashed(name),
            lambda node: node.bl_idname in kinds or node.type == name,
            lambda node: name == "output" and node == self._output_node(),
        ]
        for test in tests:
            found = list(filter(test, nodes))
            if len(found) > 1:
                raise KeyError(f"{name!r} fits several nodes: name one of {listing(node.name for node in found)}")
            if found:
                if found[0] == self._starter:
                    self._starter = None
                self._looked_up.add(found[0].name)
                return Node(self, found[0])
        known = [slug(node.name) for node in nodes]
        raise KeyError(f"this tree has no node {name!r} ({near(name, known)}); it has {listing(known, 30)}")

    def group(self, group: Any, /, *inputs: Any, **keywords: Any) -> Node:
        """Add a node that runs another tree."""
        group = datablock("node_groups", group) if isinstance(group, str) else getattr(group, "tree", group)
        if group.type != self.tree.type or group == self.tree:
            raise ValueError(f"{group.name!r} cannot run here: give another {self.tree.type.lower()} group")
        node = self.tree.nodes.new(_GROUP_NODES[self.tree.type])
        node.node_tree = group
        return self._set_up(node, inputs, keywords)

    def input(self, name: str = "", default: Any = None, *limits: float, type: str = "", **options: Any) -> Node:
        """An exposed input, added if there is none of this name. Without a name, the geometry or the picture."""
        if not name and self.tree.type == "COMPOSITING":
            layers = [node for node in self.tree.nodes if node.type == "R_LAYERS"]
            return Node(self, layers[0]) if layers else self._add("render_layers")
        if not name:
            geometry = [item for item in interface.items(self.tree, "INPUT") if interface.type_name(item) == "geometry"]
            name, type = geometry[0].name if geometry else "Geometry", "geometry"
        options = dict(zip(("min", "max"), limits, strict=False)) | options
        kind = type or (type_of(default) if default is not None else "")
        if kind == "INT" and any(isinstance(options.get(limit), float) for limit in ("min", "max")):
            kind = "float"
        identifier, is_new = self._declare("INPUT", name, kind, options)
        if default is not None:
            self._set_default(identifier, default, is_new)
        node = next((node for node in self.tree.nodes if node.type == "GROUP_INPUT"), None)
        return Node(self, node or self.tree.nodes.new("NodeGroupInput"), identifier)

    def output(self, /, *values: Any, **keywords: Any) -> Node:
        """Give the tree its result. A group takes output(value), output("Name", value) or output(name=value)."""
        node = self._output_node()
        if node is None:
            node = self.tree.nodes.new(output_kind(self.tree))
            self._put_in_section(node)
        if self.tree.is_embedded_data:
            self._give(node, values, keywords)
            if self._starter and not self._starter.outputs[0].is_linked:
                self.tree.nodes.remove(self._starter)
                self._starter = None
            starters.drop_replaced(self.tree, self._looked_up)
        elif values and isinstance(values[0], str):
            self._give_output(node, *values, **keywords)
        else:
            existing = [item.name for item in interface.items(self.tree, "OUTPUT")]
            for index, value in enumerate(values):
                name = existing[index] if index < len(existing) else getattr(sample(value), "name", "Value")
                self._give_output(node, name, value, new=index >= len(existing))
            for key, value in keywords.items():
                self._give_output(node, key.replace("_", " ").title() if key.islower() else key, value)
        return Node(self, node)

    def panel(self, name: str, panel: Any = None, new: bool = False, **options: Any) -> Any:
        """A panel of the interface, for the `panel` argument of an input. Blender 3.4 has none."""
        if not interface.has_panels(self.tree):
            return None
        found = None if new else next((one for one in interface.panels(self.tree) if one.name == name), None)
        found = found or self.tree.interface.new_panel(name)
        self._put_in_panel(found, panel)
        settings.apply_all(found, options)
        return found

    def section(self, *labels: str) -> contextlib.ExitStack:
        """Put the nodes that follow into a frame, up to the next section or the end of a `with` block."""
        restore = contextlib.ExitStack()
        restore.callback(setattr, self, "_frame", self._frame)
        self._frame = None
        for depth, label in enumerate(labels, 1):
            if labels[:depth] not in self._frames:
                frame = self._frames[labels[:depth]] = self.tree.nodes.new("NodeFrame")
                frame.label, frame.parent = label, self._frame
            self._frame = self._frames[labels[:depth]]
        return restore

    def set(self, values: dict[str, Any] | None = None, /, **more: Any) -> "Tree":
        """Set the modifier's inputs by name."""
        if self.modifier is None:
            raise ValueError('set is for the inputs of kit.nodes(object); change a node with t["name"].set(…)')
        modifiers.set_inputs(self.modifier, (values or {}) | more)
        return self

    def configure(self, **options: Any) -> None:
        settings.apply_all(self.tree, options)

    def clear(self) -> "Tree":
        """Remove every node. The interface stays, and with it the values in modifiers."""
        self.tree.nodes.clear()
        self._starter, self._frame, self._frames, self._separators = None, None, {}, {}
        return self

    def _new(self, name: str) -> Any:
        for kind in names.kinds_called(self.tree, name):
            if self._starter and self._starter.bl_idname == kind:
                node, self._starter = self._starter, None
                return node
            with contextlib.suppress(RuntimeError):
                return self.tree.nodes.new(kind)
        return None

    def _unknown(self, name: str) -> ValueError:
        known = {*names.all_names(self.tree), *names.operations(False), *names.operations(True)} - {name}
        return ValueError(
            f"a {self.tree.type.lower()} tree has no node {name!r} in this Blender ({near(name, sorted(known))})"
        )

    def _add(self, name: str, /, *inputs: Any, **keywords: Any) -> Node:
        node = self._new(name)
        if node is None:
            raise self._unknown(name)
        return self._set_up(node, inputs, keywords)

    def _set_up(self, node: Any, inputs: tuple[Any, ...], keywords: dict[str, Any]) -> Node:
        self._put_in_section(node)
        if hasattr(node, "pair_with_output"):
            node.pair_with_output(self.tree.nodes.new(node.bl_idname.removesuffix("Input") + "Output"))
        self._give(node, inputs, keywords, is_new=True)
        return Node(self, node)

    def _give(self, node: Any, inputs: tuple[Any, ...], keywords: dict[str, Any], is_new: bool = False) -> None:
        keywords = {key: self._combined(value) for key, value in keywords.items()}
        self._give_or_wait(node, tuple(map(self._combined, inputs)), keywords, is_new)
        retries, self._waiting_menus = self._waiting_menus, []
        for retry in retries:
            retry()

    def _give_or_wait(self, node: Any, inputs: tuple[Any, ...], keywords: dict[str, Any], is_new: bool = False) -> None:
        if menus := give(node, inputs, keywords, is_new):
            name, nodes = node.name, self.tree.nodes
            self._waiting_menus.append(lambda: self._give_or_wait(nodes[name], (), menus) if name in nodes else None)

    def _combined(self, value: Any) -> Any:
        """A vector with nodes among its parts, such as (0, 0, height), becomes a Combine XYZ."""
        has_nodes = isinstance(value, (tuple, list)) and len(value) == 3 and any(map(is_link, value))
        if has_nodes and all(type_of(sample(part)) in ("VALUE", "INT", "BOOLEAN") for part in value):
            return self._add("combine_xyz", *value)
        return value

    def _separated(self, vector: Any) -> Node:
        key = (vector.node.name, vector.identifier)
        if self._separators.get(key, "") not in self.tree.nodes:
            self._separators[key] = self._add("separate_xyz", vector).node.name
        return Node(self, self.tree.nodes[self._separators[key]])

    def _put_in_section(self, node: Any) -> None:
        node.parent = self._frame

    def _put_in_panel(self, item: Any, panel: Any) -> None:
        panel = self.panel(panel) if isinstance(panel, str) else panel
        if panel is not None:
            interface.move_into(self.tree, item, panel)

    def _output_node(self) -> Any:
        kind = output_kind(self.tree)
        outputs = [node for node in self.tree.nodes if node.bl_idname == kind]
        return max(outputs, key=lambda node: getattr(node, "is_active_output", True), default=None)

    def _declare(self, side: str, name: str, kind: str, options: dict[str, Any]) -> tuple[str, bool]:
        """The identifier of a socket of the interface, and whether it had to be made."""
        if self.tree.is_embedded_data:
            raise ValueError(
                'only a group has inputs: use t.value(1, label="Name"), or make one with kit.nodes("Name", "shader")'
            )
        existing = [] if options.pop("new", False) else interface.items(self.tree, side)
        item = next((one for one in existing if one.name == name), None)
        if item is None and not kind:
            item = next((one for one in existing if slug(one.name) == slug(name)), None)
            if item is None:
                known = listing((one.name for one in existing), 40) or "none"
                raise ValueError(f"there is no {side.lower()} {name!r} (it has {known}): add it with a value or type=")
        is_new = item is None
        item = item or interface.new_socket(self.tree, side, name, kind)
        identifier = item.identifier
        self._put_in_panel(item, options.pop("panel", None))
        interface.configure(self.tree, side, identifier, options)
        return identifier, is_new

    def _set_default(self, identifier: str, default: Any, is_new: bool) -> None:
        try:
            interface.configure(self.tree, "INPUT", identifier, {"default": default})
        except NoChoicesYet:
            self._waiting_menus.append(lambda: self._set_default(identifier, default, is_new))
            return
        if is_new:
            modifiers.take_default(self.tree, interface.find(self.tree, "INPUT", identifier))

    def _give_output(self, node: Any, name: str, value: Any = None, /, type: str = "", **options: Any) -> None:
        value = self._combined(value)
        kind = type or ("" if value is None else type_of(sample(value)))
        identifier, _ = self._declare("OUTPUT", name, kind, options)
        if value is not None:
            feed(next(one for one in node.inputs if one.identifier == identifier), value)
