"""Rewriting a script so that it yields to a stop, and reports each assignment and call before it happens.

    obj.name = "Box"        becomes    hooks.assign(obj, "name").name = "Box"
    obj.modifiers.clear()   becomes    hooks.method(obj.modifiers, "clear")()

hooks.py holds the other side.
"""

import ast
from typing import Any

# The name under which a rewritten script finds the hooks.
HOOKS = "__burin__"
# These can change nothing, so calls to them stay as they are, and as fast.
HARMLESS_NAMES = frozenset(
    "abs all any bool dict dir divmod enumerate float format frozenset getattr globals hasattr int isinstance len"
    " list locals max min next pow print range repr reversed round set sorted str sum super tuple type vars zip"
    " Vector Matrix Euler Quaternion Color".split()
)
_PRELOADED_MODULES = frozenset({"bpy", "bmesh", "math", "mathutils", "kit", "__future__"})
_CATCHERS = (ast.Try, ast.With)


def harden(tree: ast.AST) -> bool:
    """Rewrite the tree in place. Return False if it cannot do anything but read and print."""
    nodes = _nodes(tree)
    harmless = _harmless_names(nodes)
    updated = {node.target for node in nodes if isinstance(node, ast.AugAssign)}
    acts = False
    for node in nodes:
        if isinstance(node, (ast.Attribute, ast.Subscript)):
            if not isinstance(node.ctx, ast.Load):
                _report_assignment(node, "update" if node in updated else "assign")
                acts = True
            elif isinstance(node, ast.Attribute) and node.attr == "uv":
                node.value = _hook(node, "reach_uvs", node.value)
        elif isinstance(node, ast.Call):
            acts |= _report_call(node, harmless)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            # `position += offset` writes to Blender if the name holds an object's location.
            node.value = _hook(node, "update_in_place", _at(node, ast.Name(node.target.id, ast.Load())), node.value)
            acts = True
        elif isinstance(node, (ast.ExceptHandler, ast.While, ast.For)) and _may_swallow_a_stop(node):
            node.body.insert(0, _at(node, ast.Expr(_hook(node, "yield_to_stop"))))
    return acts or any(map(_imports_more, nodes))


def _nodes(tree: ast.AST) -> list[ast.AST]:
    """Several times faster than ast.walk, which would be the largest cost of a short call."""
    nodes = [tree]
    for node in nodes:
        for name in node._fields:
            child = getattr(node, name, None) if name != "ctx" else None
            if type(child) is list:
                nodes += [item for item in child if isinstance(item, ast.AST)]
            elif isinstance(child, ast.AST):
                nodes.append(child)
    return nodes


def _harmless_names(nodes: list[ast.AST]) -> frozenset[str]:
    """The harmless names, less those to which the script gives another meaning."""
    rebound = set()
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            rebound.add(node.id)
        elif isinstance(node, ast.arg):
            rebound.add(node.arg)
        elif isinstance(node, ast.ImportFrom) and node.module not in ("math", "mathutils"):
            rebound.update(alias.asname or alias.name for alias in node.names)
    return frozenset() if "*" in rebound else HARMLESS_NAMES - rebound


def _report_assignment(target: ast.Attribute | ast.Subscript, hook: str) -> None:
    name = target.attr if isinstance(target, ast.Attribute) else ""
    target.value = _hook(target, hook, target.value, _at(target, ast.Constant(name)))


def _report_call(call: ast.Call, harmless: frozenset[str]) -> bool:
    keys = [word for word in call.keywords if word.arg == "key" and not isinstance(word.value, ast.Lambda)]
    for word in keys:  # sorted and its like call what they are given
        word.value = _hook(word, "function", word.value)
    function = call.func
    name = function.id if isinstance(function, ast.Name) else ""
    if name in harmless:
        return bool(keys)
    if name in ("exec", "eval") and call.args and not isinstance(call.args[0], ast.Starred):
        # These use their caller's variables, so nothing may stand in for them.
        call.args[0] = _hook(call, "source", call.args[0], _at(call, ast.Constant(name)))
    elif isinstance(function, ast.Attribute) and not function.attr.startswith("__"):  # classes rename such names
        call.func = _hook(function, "method", function.value, _at(function, ast.Constant(function.attr)))
    else:
        call.func = _hook(function, "function", function)
    return True


def _may_swallow_a_stop(node: ast.ExceptHandler | ast.While | ast.For) -> bool:
    """In a loop, `finally: continue` and `with suppress(...)` do so without any handler."""
    return not isinstance(node, ast.For) or any(isinstance(inner, _CATCHERS) for inner in _nodes(node))


def _imports_more(node: ast.AST) -> bool:
    if isinstance(node, ast.Import):
        return any(alias.name not in _PRELOADED_MODULES for alias in node.names)
    return isinstance(node, ast.ImportFrom) and node.module not in _PRELOADED_MODULES


def _hook(place: ast.AST, name: str, *arguments: ast.expr) -> Any:
    hooks = _at(place, ast.Name(HOOKS, ast.Load()))
    return _at(place, ast.Call(_at(place, ast.Attribute(hooks, name, ast.Load())), list(arguments), []))


def _at(place: ast.AST, node: Any) -> Any:
    return ast.copy_location(node, place)
