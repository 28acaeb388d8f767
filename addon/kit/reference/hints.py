"""Turning a script's error into its fix, from the live objects where possible."""

import ast
import contextlib
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import bpy

from ...runtime.common.host import SCRIPT_FILENAME
from ..base.find import listing, near, nearest
from ..trees.nodes import sockets
from .api import index, operator_arguments, operator_names
from .moved import outdated

_PLAIN = (ast.Name, ast.Attribute, ast.Subscript, ast.Constant, ast.Load, ast.UnaryOp, ast.USub)


class _Failure:
    def __init__(self, error: BaseException, source: str) -> None:
        self.error = error
        frames = traceback.walk_tb(error.__traceback__)
        self.frame, line = [(frame, line) for frame, line in frames if frame.f_code.co_filename == SCRIPT_FILENAME][-1]
        parts = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.expr))
        self.nodes = [node for node in parts if node.lineno <= line <= (node.end_lineno or line)]

    def values(self, kind: type, attribute: str = "") -> Iterator[Any]:
        """What stands before each dot or bracket on the failing line, if reading it again calls nothing."""
        for node in self.nodes:
            owner: Any = getattr(node, "value", None)
            wanted = isinstance(node, kind) and getattr(node, "attr", "") == attribute
            if wanted and all(isinstance(part, _PLAIN) for part in ast.walk(owner)):
                with contextlib.suppress(Exception):
                    code = compile(ast.Expression(owner), SCRIPT_FILENAME, "eval")
                    yield eval(code, self.frame.f_globals, dict(self.frame.f_locals))

    def operator(self) -> str:
        calls = (ast.unparse(node.func) for node in self.nodes if isinstance(node, ast.Call))
        return next((call.removeprefix("bpy.ops.") for call in calls if call.startswith("bpy.ops.")), "")


def explain(error: BaseException, source: str) -> list[str]:
    hints: list[str] = []
    with contextlib.suppress(Exception):  # a hint must never hide the error
        for pattern, hint in _HINTS:
            if match := re.search(pattern, str(error)):
                hints.append(hint(_Failure(error, source), *match.groups()))
                break
    return [hint for hint in hints + outdated(source) if hint]


def _attribute(failure: _Failure, kind: str, name: str) -> str:
    if kind == "NoneType":
        return "that value is None: a .get() found nothing, or there is no active object, node tree or animation yet"
    lacking = (value for value in failure.values(ast.Attribute, name) if not hasattr(value, name))
    owner = next(lacking, getattr(failure.error, "obj", None))
    names = dir(owner) if owner is not None else getattr(bpy.types, kind).bl_rna.properties.keys()
    alike = nearest(name, [one for one in names if not one.startswith(("_", "bl_"))])
    return f"near {name} on {kind}: {', '.join(alike)}" if alike else ""


def _key(failure: _Failure, key: str) -> str:
    for container in failure.values(ast.Subscript):
        if isinstance(container, bpy.types.bpy_prop_collection):
            if len(container) > int(key) if key.isdigit() else key in container:
                continue
            first = container[0] if container else None
            if isinstance(first, bpy.types.NodeSocket):
                active = listing((f'"{one.name}"' for one in sockets(container)), 40)
                return f"{first.node.bl_idname} has these {'outputs' if first.is_output else 'inputs'}: {active}"
            if isinstance(first, bpy.types.Node):
                return "the nodes are " + listing(f'"{node.name}" (type {node.type})' for node in container)
            names = container.keys()
            return f"there are {len(names)}: {listing(dict.fromkeys(nearest(key, names) + names[:12]))}"
    return ""


def _enum(_failure: _Failure, value: str, choices: str) -> str:
    alike = nearest(value, re.findall("'([^']*)'", choices), 1)
    return f"the nearest valid value is '{alike[0]}'" if alike else ""


def _keyword(failure: _Failure) -> str:
    name = failure.operator()
    return f"bpy.ops.{name} takes {listing((prop.identifier for prop in operator_arguments(name)), 40)}"


def _poll(_failure: _Failure, name: str) -> str:
    active = bpy.context.active_object
    state = f"{active.name} ({active.type})" if active else "none"
    advice = "make a fitting object active and selected, or use the data API"
    if name.startswith(("mesh.", "curve.", "armature.", "uv.")) and not bpy.context.mode.startswith("EDIT"):
        advice = "it needs Edit Mode: `bpy.ops.object.mode_set(mode='EDIT')`"
    elif name.startswith("pose."):
        advice = "it needs an active armature in Pose Mode"
    elif bpy.context.mode != "OBJECT":
        advice = "it needs Object Mode: `bpy.ops.object.mode_set(mode='OBJECT')`"
    elif name.startswith(("node.", "graph.", "image.", "sequencer.", "outliner.", "text.")):
        advice = "it needs another editor, and scripts run in a 3D view: use the data API"
    return f"the mode is {bpy.context.mode} and the active object is {state}; {advice}"


def _name(_failure: _Failure, name: str) -> str:
    if name in sys.stdlib_module_names:
        return f"add `import {name}`"
    if hasattr(sys.modules["math"], name):
        return f"add `from math import {name}`"
    return f"check the spelling, or define `{name}` in this script: no variable outlives a call"


_HINTS: list[tuple[str, Callable[..., str]]] = [
    (r'operator "bpy\.ops\.([\w.]+)" error, could not', lambda _, name: near(name, operator_names())),
    (r"Operator bpy\.ops\.([\w.]+)\.poll\(\)", _poll),
    (r'keyword "\w+" unrecognized', _keyword),
    (r"Node type (\w+) undefined", lambda _, name: near(name, index().nodes)),
    (r'enum "([^"]*)" not found in \((.*)\)', _enum),
    (r"'([\w.]+)'(?: object)? has no attribute '(\w+)'", _attribute),
    (r'(\w+): attribute "(\w+)" not found', _attribute),
    (r'key "(.*)" not found', _key),
    (r"index (\d+) out of range", _key),
    (r"name '(\w+)' is not defined", _name),
    (r"not in edit ?mode", lambda _: "scripts start in Object Mode: `bpy.ops.object.mode_set(mode='EDIT')` first"),
    (r"StructRNA of type \w+ has been removed", lambda _: "look it up again by name after removing or converting"),
]
