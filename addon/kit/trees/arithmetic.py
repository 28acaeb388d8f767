"""The nodes behind operators and math functions: float or vector, as the operands call for."""

from typing import TYPE_CHECKING, Any

from ..base.find import listing
from .arguments import sample
from .names import kinds_called, operations
from .values import type_of

if TYPE_CHECKING:
    from .tree import Tree

_OPPOSITES = {"LESS_EQUAL": "GREATER_THAN", "GREATER_EQUAL": "LESS_THAN", "NOT_EQUAL": "EQUAL"}
_COMPARISONS = {*_OPPOSITES, *_OPPOSITES.values()}
_BLENDS = ("ADD", "SUBTRACT", "MULTIPLY", "DIVIDE")
_EQUAL_WITHIN = 0.001


def _types(operands: tuple[Any, ...]) -> set[str]:
    return {type_of(sample(one)) for one in operands}


def is_function(name: str) -> bool:
    return name in operations(False) or name in operations(True)


def calculate(tree: "Tree", name: str, /, *operands: Any, **keywords: Any) -> Any:
    vector = "VECTOR" in _types(operands) or name not in operations(False)
    vector = vector or ("RGBA" in _types(operands) and name in operations(True))
    if vector and name not in operations(True):
        raise ValueError(f"{name} takes no vector: use its .x, .y or .z, or {listing(operations(True), 60)}")
    if vector:
        operands = tuple(one[:3] if isinstance(one, (tuple, list)) and len(one) == 4 else one for one in operands)
    return tree._add("vector_math" if vector else "math", *operands, operation=operations(vector)[name], **keywords)


def binary(tree: "Tree", operation: str, left: Any, right: Any) -> Any:
    types, has_booleans = _types((left, right)), tree.tree.type == "GEOMETRY"
    if operation == "ADD" and types in ({"GEOMETRY"}, {"SHADER"}):
        return tree._add("join" if "GEOMETRY" in types else "add_shader", left, right)
    if operation in ("AND", "OR"):
        if has_booleans:
            return tree._add("boolean_math", left, right, operation=operation)
        return calculate(tree, "min" if operation == "AND" else "max", left, right)
    if operation in _COMPARISONS:
        if has_booleans:
            return tree._add("FunctionNodeCompare", left, right, operation=operation, data_type=_compared_as(types))
        return _compare_with_math(tree, operation, left, right)
    if "RGBA" in types and operation in _BLENDS and (tree.tree.type == "COMPOSITING" or "VECTOR" not in types):
        return tree._add("mix", 1.0, left, right, blend_type=operation, **_colour_mode(tree))
    return calculate(tree, operation.lower(), left, right)


def _compared_as(types: set[str]) -> str:
    return "VECTOR" if "VECTOR" in types else "INT" if types == {"INT"} else "FLOAT"


def _colour_mode(tree: "Tree") -> dict[str, str]:
    """The compositor's own Mix, which 5.0 replaced, knows only colours."""
    return {"data_type": "RGBA"} if kinds_called(tree.tree, "mix")[0] == "ShaderNodeMix" else {}


def _compare_with_math(tree: "Tree", operation: str, left: Any, right: Any) -> Any:
    if "VECTOR" in _types((left, right)):
        raise ValueError("vectors cannot be compared in this tree: compare .x, .y, .z or t.length(vector)")
    if operation in _OPPOSITES:
        return negated(tree, _compare_with_math(tree, _OPPOSITES[operation], left, right))
    if operation == "EQUAL":
        return tree._add("math", left, right, _EQUAL_WITHIN, operation="COMPARE")
    return tree._add("math", left, right, operation=operation)


def negated(tree: "Tree", value: Any) -> Any:
    return tree._add("boolean_math", value, operation="NOT") if tree.tree.type == "GEOMETRY" else 1 - value
