"""What a script's text says about its calls. Needs no bpy."""

import ast
import inspect
from collections.abc import Callable, Iterator, Mapping

Helpers = Mapping[str, Callable[..., object]]


def named_arguments(call: ast.Call, helpers: Helpers) -> Iterator[tuple[str, ast.expr]]:
    """The keyword arguments of any call, and for a helper of the kit the positional ones too."""
    if (helper := helper_of(call, helpers)) is not None:
        given = list(call.args)
        for parameter in inspect.signature(helper).parameters.values():
            if parameter.kind == parameter.VAR_POSITIONAL:
                yield from ((parameter.name, argument) for argument in given)
            if parameter.kind != parameter.POSITIONAL_OR_KEYWORD or not given or isinstance(given[0], ast.Starred):
                break
            yield parameter.name, given.pop(0)
    yield from ((keyword.arg, keyword.value) for keyword in call.keywords if keyword.arg)


def helper_of(call: ast.Call, helpers: Helpers) -> Callable[..., object] | None:
    match call.func:
        case ast.Attribute(value=ast.Name(id="kit"), attr=name):
            return helpers.get(name)
    return None
