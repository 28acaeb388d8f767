"""What a script's text says about its calls. Needs no bpy."""

import ast
import inspect
import re
from collections.abc import Callable, Collection, Iterator, Mapping

Helpers = Mapping[str, Callable[..., object]]

# The parameters of the kit's helpers that take objects or their names.
_TAKES_OBJECTS = {"obj", "objs", "objects", "cutters", "others", "parent", "on", "against", "beside", "inside"}
_COPY_NUMBER = re.compile(r"[._ ]?\d+$")


def named_arguments(call: ast.Call, helpers: Helpers) -> Iterator[tuple[str, ast.expr]]:
    """The keyword arguments of any call, and for a helper of the kit the positional ones too."""
    if (helper := _helper(call, helpers)) is not None:
        given = list(call.args)
        for parameter in inspect.signature(helper).parameters.values():
            if parameter.kind == parameter.VAR_POSITIONAL:
                yield from ((parameter.name, argument) for argument in given)
            if parameter.kind != parameter.POSITIONAL_OR_KEYWORD or not given or isinstance(given[0], ast.Starred):
                break
            yield parameter.name, given.pop(0)
    yield from ((keyword.arg, keyword.value) for keyword in call.keywords if keyword.arg)


def _helper(call: ast.Call, helpers: Helpers) -> Callable[..., object] | None:
    match call.func:
        case ast.Attribute(value=ast.Name(id="kit"), attr=name):
            return helpers.get(name)
    return None


def named_objects(scripts: list[str], given: list[str], present: Collection[str], helpers: Helpers) -> list[str]:
    """The objects that the scripts expect to find by name, as opposed to those that they make.

    `given` holds the names that tools were given, and `present` those that the scene has now.
    """
    nodes = [node for script in scripts for node in ast.walk(ast.parse(script))]
    looked_up = {*given, *(name for node in nodes for name in _looked_up(node, helpers))}
    mentioned = {node.value for node in nodes if isinstance(node, ast.Constant) and node.value in present}
    made = {_COPY_NUMBER.sub("", name) for node in nodes for name in _made(node, helpers)}
    constants = {
        target.id: node.value
        for node in nodes
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }
    for node in nodes:  # names that are given through a variable
        for value in _names_given(node, helpers):
            if isinstance(value, ast.Name) and value.id in constants:
                made.update(_COPY_NUMBER.sub("", name) for name in _texts(constants[value.id]))
    return sorted(str(name) for name in looked_up | mentioned if _COPY_NUMBER.sub("", str(name)) not in made)


def _looked_up(node: ast.AST, helpers: Helpers) -> Iterator[str]:
    match node:
        case ast.Subscript(value=ast.Attribute(attr="objects"), slice=key):
            yield from _texts(key)
        case ast.Call(func=ast.Attribute(value=ast.Attribute(attr="objects"), attr="get"), args=[key, *_]):
            yield from _texts(key)
        case ast.Call() if _helper(node, helpers):
            for name, value in named_arguments(node, helpers):
                if name in _TAKES_OBJECTS:
                    yield from _texts(value)


def _names_given(node: ast.AST, helpers: Helpers) -> Iterator[ast.expr]:
    match node:
        case ast.Assign(targets=[ast.Attribute(attr="name")], value=value):
            yield value
        case ast.Call(func=ast.Attribute(attr="new"), args=[value, *_]):
            yield value
        case ast.Call():
            yield from (value for name, value in named_arguments(node, helpers) if name == "name")


def _made(node: ast.AST, helpers: Helpers) -> Iterator[str]:
    for value in _names_given(node, helpers):
        match value:
            case ast.JoinedStr(values=[ast.Constant(value=str(stem)), *_]):
                yield stem + "0"  # as in f"Leg_{i}"
            case _:
                yield from _texts(value)


def _texts(node: ast.expr) -> Iterator[str]:
    match node:
        case ast.Constant(value=str(text)):
            yield text
        case ast.List(elts=items) | ast.Tuple(elts=items):
            for item in items:
                yield from _texts(item)
