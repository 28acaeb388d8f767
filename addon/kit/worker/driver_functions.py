"""What the user's scripts have put into the drivers' namespace, which a second Blender would lack."""

import base64
import builtins
import importlib
import io
import marshal
import os
import pickle
import re
import sys
from collections.abc import Iterator
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import bpy

from .mending import datablocks


def export() -> dict[str, str]:
    """Each value that a driver names, as text; or "" if it cannot travel."""
    expressions = " ".join(curve.driver.expression for curve in _python_drivers())
    names = set(re.findall(r"\w+", expressions)) - {"self", "frame", "depsgraph"}
    return {name: _dump(value) for name, value in bpy.app.driver_namespace.items() if name in names}


def install(values: dict[str, str]) -> None:
    namespace = bpy.app.driver_namespace
    missing = {name: text for name, text in values.items() if name not in namespace}
    for name, text in missing.items():
        if not text:
            raise RuntimeError(f"a driver uses {name}, which exists only in your Blender: tick Register on its script")
        namespace[name] = _Unpickler(io.BytesIO(base64.b64decode(text))).load()
    for curve in _python_drivers() if missing else ():
        curve.driver.expression = curve.driver.expression  # a driver that has failed once stays off until edited
        curve.is_valid = True


def _python_drivers() -> Iterator[Any]:
    return (curve for block in datablocks() for curve in drivers_of(block) if runs_python(curve))


def drivers_of(block: Any) -> list[Any]:
    """The F-curves of a datablock's drivers, with those of its own node tree."""
    animations = (getattr(owner, "animation_data", None) for owner in (block, getattr(block, "node_tree", None)))
    return [curve for animation in animations if animation for curve in animation.drivers]


def runs_python(curve: Any) -> bool:
    return bool(curve.driver.type == "SCRIPTED" and not curve.driver.is_simple_expression)


def _dump(value: object) -> str:
    data = io.BytesIO()
    try:
        _Pickler(data).dump(value)
    except Exception:  # a value's own methods may raise anything
        return ""
    return base64.b64encode(data.getvalue()).decode()


class _Pickler(pickle.Pickler):
    """Also takes modules, datablocks, and functions that cannot be imported, such as those of a text block."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            return importlib.import_module, (value.__name__,)
        if isinstance(value, bpy.types.ID):
            return eval, (repr(value), {"bpy": bpy})  # a datablock prints as its path from bpy
        if isinstance(value, (bpy.types.BlendData, bpy.types.Context)):
            return getattr, (bpy, "data" if isinstance(value, bpy.types.BlendData) else "context")
        if not isinstance(value, FunctionType) or _is_importable(value):
            return NotImplemented
        used = {name: value.__globals__[name] for name in _names(value.__code__) if name in value.__globals__}
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        state = used, cells, value.__defaults__, value.__kwdefaults__
        # The state comes second, so that functions can refer to each other.
        return _empty_function, (marshal.dumps(value.__code__),), state, None, None, _fill_function


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        """This module has another name in each Blender."""
        return globals()[name] if module.endswith(".worker.driver_functions") else super().find_class(module, name)


def _is_importable(function: FunctionType) -> bool:
    module = sys.modules.get(function.__module__)
    from_disk = os.path.isfile(getattr(module, "__file__", None) or "") and function.__module__ != "__main__"
    return function.__module__ == __name__ or (from_disk and getattr(module, function.__name__, None) is function)


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


class _IdleHooks:
    """A function that one of Burin's scripts defined reports its calls and writes, and here nobody listens."""

    method = getattr

    def update_in_place(self, _target: Any, value: Any) -> Any:
        return value

    def __getattr__(self, _hook: str) -> Any:
        return lambda subject=None, *_: subject


def _empty_function(data: bytes) -> FunctionType:
    code, namespace = marshal.loads(data), {"__builtins__": builtins, "__burin__": _IdleHooks()}
    return FunctionType(code, namespace, closure=tuple(CellType() for _ in code.co_freevars))


def _fill_function(function: Any, state: Any) -> None:
    used, cells, function.__defaults__, function.__kwdefaults__ = state
    function.__globals__.update(used)
    for cell, content in zip(function.__closure__ or (), cells, strict=True):
        cell.cell_contents = content
