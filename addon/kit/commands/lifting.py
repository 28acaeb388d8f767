"""Turning the plain numbers of a script into top-level constants. Needs no bpy."""

import ast
import re
from collections.abc import Iterator

from .reading import Helpers, named_arguments

# More than this is no longer a list of arguments that a person reads.
_MOST_VALUES = 12
_LONGEST_TUPLE = 4
_PRELOADED = {"C", "D"}


def lift_values(scripts: list[str], helpers: Helpers) -> list[str]:
    """The scripts with their first named numbers moved to the top. They do what they did."""
    taken = _PRELOADED | {word for script in scripts for word in re.findall(r"\w+", script)}
    lifted, room = [], _MOST_VALUES
    for script in scripts:
        nodes = list(ast.walk(ast.parse(script)))
        # Before Python 3.12, what is inside an f-string has no reliable position.
        in_text = {inner for node in nodes if isinstance(node, ast.JoinedStr) for inner in ast.walk(node)}
        found = [pair for node in nodes if node not in in_text for pair in _named(node, helpers) if _is_plain(pair[1])]
        found.sort(key=lambda pair: (pair[1].lineno, pair[1].col_offset))
        if "__future__" in script:  # nothing may come before that import
            found = []
        constants = {_free_name(name, taken): node for name, node in found[:room]}
        room -= len(constants)
        lifted.append(_with_constants(script, constants))
    return lifted


def _named(node: ast.AST, helpers: Helpers) -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.Call(func=ast.Name(id="range"), args=[count]):
            yield "count", count
        case ast.Call():
            yield from named_arguments(node, helpers)
        case ast.Assign(targets=[target], value=value) | ast.AugAssign(target=target, value=value):
            match target:
                case ast.Attribute(value=ast.Subscript(slice=ast.Constant(value=str(socket))), attr="default_value"):
                    yield socket, value
                case ast.Attribute(attr=name):
                    yield name, value


def _is_plain(node: ast.expr) -> bool:
    if node.lineno != node.end_lineno:
        return False
    if isinstance(node, ast.Tuple):
        return 2 <= len(node.elts) <= _LONGEST_TUPLE and all(map(_is_number, node.elts))
    return _is_number(node)


def _is_number(node: ast.expr) -> bool:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        node = node.operand
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)


def _free_name(wanted: str, taken: set[str]) -> str:
    stem = re.sub(r"[^A-Z0-9]+", "_", wanted.upper()).strip("_")
    stem = stem if stem.isidentifier() else "VALUE"
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}_{number}"
    taken.add(name)
    return name


def _with_constants(script: str, constants: dict[str, ast.expr]) -> str:
    if not constants:
        return script
    lines = script.encode().splitlines(keepends=True)  # the tree counts columns in bytes
    for name, node in reversed(constants.items()):
        line = lines[node.lineno - 1]
        lines[node.lineno - 1] = line[: node.col_offset] + name.encode() + line[node.end_col_offset :]
    header = "".join(f"{name} = {ast.unparse(node)}\n" for name, node in constants.items())
    return header + "\n" + b"".join(lines).decode()
