"""A node as a value in an expression."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..base.find import listing
from . import arithmetic
from .arguments import find_socket
from .linking import feed, is_link, links_into, offered
from .names import keyed, sockets
from .values import plain

if TYPE_CHECKING:
    from .tree import Tree

_AXES: dict[str | int, str] = {0: "x", 1: "y", 2: "z", "r": "x", "g": "y", "b": "z"}


def _operator(operation: str, reflected: bool = False) -> Callable[["Node", Any], Any]:
    def build(self: "Node", other: Any) -> Any:
        return arithmetic.binary(self._tree, operation, *((other, self) if reflected else (self, other)))

    return build


class Node:
    """A node, or one of its outputs. The whole node stands for its first output that fits."""

    _tree: "Tree"
    node: Any
    # Blender makes sockets anew when a node changes, so only the identifier is safe to keep.
    _output: str | None

    def __init__(self, tree: "Tree", node: Any, output: str | None = None) -> None:
        vars(self).update(_tree=tree, node=node, _output=output)

    def _offered(self) -> list[Any]:
        return [one for one in sockets(self.node.outputs) if self._output in (None, one.identifier)]

    @property
    def socket(self) -> Any:
        return offered(self)[0]

    def set(self, /, *inputs: Any, **keywords: Any) -> "Node":
        """Change inputs and settings. None unlinks an input."""
        self._tree._give(self.node, inputs, keywords)
        return self

    def source(self, key: str | int = 0) -> Any:
        """What an input gets now: a node's output, a list of them, or its value."""
        target = find_socket(self.node.inputs, key)
        if target is None:
            raise ValueError(f"{self.node.name!r} has no input {key!r}; {self._sockets()}")
        links = [link for link in links_into(target) if not link.is_muted]
        sources = [Node(self._tree, link.from_node, link.from_socket.identifier) for link in links]
        if target.is_multi_input:
            return sources
        return sources[0] if sources else plain(getattr(target, "default_value", None))

    def insert(self, build: Callable[["Node"], Any]) -> Any:
        """Put build(self) between this output and all that it feeds."""
        if not callable(build):
            raise ValueError("insert takes a function of the output, as in node.insert(lambda out: out * 2)")
        output = next((one for one in offered(self) if one.is_linked), None)
        if output is None:
            raise ValueError(f"{self.node.name!r} feeds nothing; link the new node with other.set(input=…)")
        source = Node(self._tree, self.node, output.identifier)
        targets = [(link.to_node, link.to_socket.identifier) for link in output.links]
        result = build(source)
        for node, identifier in targets:
            target = next(one for one in node.inputs if one.identifier == identifier)
            if target.is_multi_input:
                sources = [link.from_socket for link in links_into(target)]
                feed(target, [result if one == source.socket else one for one in sources])
            else:
                feed(target, result)
        return result

    def remove(self) -> None:
        """Delete the node, and join the links that ran through it."""
        through = [
            (link.from_socket, onward.to_socket)
            for inner in self.node.internal_links
            for link in links_into(inner.from_socket)[:1]
            for onward in inner.to_socket.links
        ]
        tree = self.node.id_data
        tree.nodes.remove(self.node)
        for source, target in through:
            tree.links.new(source, target)

    def end(self, /, *inputs: Any, **keywords: Any) -> "Node":
        """Give the zone that this node opens its results."""
        if not getattr(self.node, "paired_output", None):
            raise ValueError(f"{self.node.name!r} opens no zone; t.repeat, t.simulation and t.for_each do")
        closing = self.node.paired_output
        self._tree._put_in_section(closing)
        self._tree._give(closing, inputs, keywords)
        return Node(self._tree, closing)

    def __getitem__(self, key: str | int) -> Any:
        if len(self._offered()) == 1 and self.socket.type in ("VECTOR", "RGBA"):
            is_own = isinstance(key, str) and (find_socket(self.node.inputs, key) and not self._output)
            key = key if is_own else _AXES.get(key, key)
        output = find_socket(self.node.outputs, key)
        if output and not (self._output and key in ("x", "y", "z")):
            return Node(self._tree, self.node, output.identifier)
        if key in ("x", "y", "z") and any(one.type in ("VECTOR", "RGBA") for one in self._offered()):
            vector = next(one for one in self._offered() if one.type in ("VECTOR", "RGBA"))
            return self._tree._separated(vector)[key]
        if isinstance(key, str) and find_socket(self.node.inputs, key):
            return self.source(key)
        raise KeyError(f"{self.node.name!r} has no socket {key!r}; {self._sockets()}")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            if name != "color" and hasattr(self.node, name):  # that one is the colour of the node's box
                return getattr(self.node, name)
            raise AttributeError(error.args[0]) from None

    def __setattr__(self, name: str, value: Any) -> None:
        self.set(**{name: value})

    def __setitem__(self, name: str, value: Any) -> None:
        self.set(**{name: value})

    def _sockets(self) -> str:
        outputs, inputs = (
            listing(keyed(sockets(side)), 40) or "none" for side in (self.node.outputs, self.node.inputs)
        )
        return f"its outputs are {outputs}, and its inputs {inputs}"

    def __iter__(self) -> Any:
        """As in `x, y, z = t.position()`, or the outputs of a node that has several."""
        outputs = self._offered()
        if len(outputs) == 1:
            return iter([self.x, self.y, self.z])
        return iter([Node(self._tree, self.node, one.identifier) for one in outputs])

    def __bool__(self) -> bool:
        raise ValueError("a node has no truth value while the script runs: use & | ~, t.min, t.max, t.switch or t.mix")

    def __float__(self) -> float:
        raise ValueError("a node is no number while the script runs: use t.sin(x) and its like, not math.sin(x)")

    def __repr__(self) -> str:
        return f"<node {self.node.name!r}: {self._sockets()}>"

    def __neg__(self) -> Any:
        return self * -1

    def __abs__(self) -> Any:
        return arithmetic.calculate(self._tree, "abs", self)

    def __invert__(self) -> Any:
        return arithmetic.negated(self._tree, self)

    def __floordiv__(self, other: Any) -> Any:
        return arithmetic.calculate(self._tree, "floor", self / other)

    def __eq__(self, other: Any) -> Any:
        return _operator("EQUAL")(self, other) if _is_operand(other) else NotImplemented

    def __ne__(self, other: Any) -> Any:
        return _operator("NOT_EQUAL")(self, other) if _is_operand(other) else NotImplemented

    __hash__ = object.__hash__
    __add__, __radd__ = _operator("ADD"), _operator("ADD", reflected=True)
    __sub__, __rsub__ = _operator("SUBTRACT"), _operator("SUBTRACT", reflected=True)
    __mul__, __rmul__ = _operator("MULTIPLY"), _operator("MULTIPLY", reflected=True)
    __truediv__, __rtruediv__ = _operator("DIVIDE"), _operator("DIVIDE", reflected=True)
    __mod__, __rmod__ = _operator("MODULO"), _operator("MODULO", reflected=True)
    __pow__, __rpow__ = _operator("POWER"), _operator("POWER", reflected=True)
    __lt__, __le__ = _operator("LESS_THAN"), _operator("LESS_EQUAL")
    __gt__, __ge__ = _operator("GREATER_THAN"), _operator("GREATER_EQUAL")
    __and__, __or__ = _operator("AND"), _operator("OR")


def _is_operand(value: Any) -> bool:
    return is_link(value) or isinstance(value, (int, float, tuple))
