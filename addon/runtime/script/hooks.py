"""What a rewritten script calls. Its functions may outlive the call, so all of this also works with nobody watching."""

import builtins
import contextlib
import importlib.util
import sys
from collections.abc import Callable, Iterator
from types import BuiltinFunctionType, MethodType, MethodWrapperType, ModuleType, SimpleNamespace
from typing import Any

import bmesh
import bpy

from ..common.datablocks import is_interface
from ..guard.watch import Guard
from ..stop import Stopper
from . import compiling, hardening, reach
from .reach import BLENDER_DATA, CUSTOM_PROPERTY_TYPES, MATH_VALUES, Reach
from .writes import Writes

# Scripts use these a million times over, so they get the shortest way through.
_PLAIN_TYPES = {int, float, str, list, dict, set, tuple}
_PLAIN_TYPES |= {kind for name, kind in vars(bmesh.types).items() if name.startswith("BM") and name != "BMesh"}
_MATH_TYPES = set(MATH_VALUES)
_MAX_INSPECTED = 20
_MAX_REMEMBERED = 1000


class Watcher:
    """Passes on what one script does: its writes to the record, and its other effects to the guard."""

    active: "Watcher | None" = None

    def __init__(self, writes: Writes, guard: Guard | None, stopper: Stopper, kit: Any) -> None:
        self.writes, self.guard, self.stopper, self._kit = writes, guard, stopper, kit
        # Calls already judged harmless: a module or a type with a method's name, or a function by itself.
        self.harmless: set[object] = set()
        self._without_callback: set[tuple[type, str]] = set()

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        Watcher.active = self
        try:
            yield
        finally:
            Watcher.active = None

    def assign(self, owner: Any, name: str) -> None:
        while type(owner) in _MATH_TYPES:
            owner, name = owner.owner, ""
        if owner is None:
            return
        if issubclass(type(owner), BLENDER_DATA):
            if self.guard and name:
                self.guard.before_write(owner, name)
            self.writes.assignment(owner, name)
            if name and (type(owner), name) not in self._without_callback:
                self._report_property_callback(type(owner), name)
        elif type(owner).__name__ in CUSTOM_PROPERTY_TYPES:
            self.writes.unknown("a nested custom property", anywhere=False)
        elif type(owner).__name__ == reach.CUSTOM_PROPERTY_SETTINGS:
            self.writes.unknown("id_properties_ui().update", anywhere=False)
        elif type(owner).__name__ == "MatrixAccess":
            self.writes.unknown("a row or column of a matrix", anywhere=False)
        elif reach.is_foreign(owner):
            self._assign_through(owner, name)

    def _report_property_callback(self, struct: type, name: str) -> None:
        if reach.has_foreign_callback(struct, name):
            self.writes.unknown(f"the add-on behind {struct.__name__}.{name}", anywhere=True)
        else:
            self._without_callback.add((struct, name))

    def _assign_through(self, wrapper: Any, name: str) -> None:
        """Grease Pencil strokes, and other wrappers of Blender's data, hold what they write to."""
        fields = [*getattr(wrapper, "__dict__", ()), *getattr(wrapper, "__slots__", ())][:_MAX_INSPECTED]
        held = [value for field in fields if isinstance(value := getattr(wrapper, field, None), BLENDER_DATA)]
        for value in held:
            self.writes.call(value, name, ())
        if not held:
            self.writes.unknown(f"{type(wrapper).__name__}.{name}", anywhere=True)

    def callable(self, owner: Any, name: str, function: Any) -> Any:
        """Return the function, or a stand-in that reports the call and then makes it."""
        if owner is None and isinstance(function, (BuiltinFunctionType, MethodType, MethodWrapperType)):
            owner = function.__self__
        elif isinstance(bound_to := getattr(function, "__self__", None), (*BLENDER_DATA, *MATH_VALUES)):
            owner = bound_to
        if type(owner) in _PLAIN_TYPES:
            return function
        extent = reach.of_call(owner, name, function, self._kit)
        if extent is Reach.NOTHING:
            return function
        guarded = self.guard.watch_call(owner, name, function) if self.guard else function

        def report_and_call(*arguments: Any, **options: Any) -> Any:
            if Watcher.active is not self:  # the script kept the stand-in for later
                return function(*arguments, **options)
            given = (*arguments, *options.values())
            if operator := reach.operator_name(function):
                return self.writes.operator(operator, extent, lambda: guarded(*arguments, **options))
            # The guard lists what it asks about, and may yet refuse it.
            if guarded is function or not (extent is Reach.OWNER and is_interface(getattr(owner, "id_data", None))):
                self._report(extent, owner, name, given)
            return guarded(*arguments, **options)

        return report_and_call

    def _report(self, extent: Reach, owner: Any, name: str, given: tuple[Any, ...]) -> None:
        if extent is Reach.CALLBACKS:
            self._report_callbacks(given)
        elif extent is Reach.ARGUMENTS and name in ("setattr", "delattr") and len(given) > 1:
            self.assign(given[0], str(given[1]))
        elif extent is Reach.ARGUMENTS:
            for value in given:
                self._report_change(value, name)
        elif extent is Reach.OWNER_IF_ASKED:
            if any(isinstance(value, int) and value for value in given):
                self.writes.call(owner, name, given)
        elif extent is Reach.OWNER and isinstance(owner, BLENDER_DATA):
            self.writes.call(owner, name, given)
        elif extent is Reach.OWNER:
            self.assign(owner, "")
        else:
            label = f"kit.{name}" if extent is Reach.REPORTED else name or "a function"
            self.writes.unknown(label, extent is Reach.ANYTHING, given)

    def _report_change(self, value: Any, name: str) -> None:
        if isinstance(value, BLENDER_DATA):
            self.writes.call(value, name, ())
        else:
            self.assign(value, "")

    def _report_callbacks(self, given: tuple[Any, ...]) -> None:
        """As in map(D.objects.remove, objects), where the hooks will not see the calls themselves."""
        for function in filter(callable, given):
            owner, name = getattr(function, "__self__", None), getattr(function, "__name__", "")
            plain = isinstance(function, type) or type(owner) in _PLAIN_TYPES
            if not plain and reach.of_call(owner, name, function, self._kit) not in (
                Reach.NOTHING,
                Reach.CALLBACKS,
            ):
                self.writes.unknown(name or "a function", anywhere=True)


class _Updated:
    """Stands in for a plain container in `places[0] += offset`, whose item may be an object's location."""

    def __init__(self, owner: Any) -> None:
        object.__setattr__(self, "owner", owner)

    def __getattribute__(self, name: str) -> Any:
        return _about_to_update(getattr(_wrapped(self), name))

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(_wrapped(self), name, value)

    def __getitem__(self, key: Any) -> Any:
        return _about_to_update(_wrapped(self)[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        _wrapped(self)[key] = value


def _wrapped(stand_in: _Updated) -> Any:
    return object.__getattribute__(stand_in, "owner")


def _about_to_update(value: Any) -> Any:
    return assign(value, "") if isinstance(value, MATH_VALUES) else value


def assign(owner: Any, name: str) -> Any:
    if type(owner) not in _PLAIN_TYPES and Watcher.active:
        Watcher.active.assign(owner, name)
    return owner


def update(owner: Any, name: str) -> Any:
    assign(owner, name)
    return owner if type(owner) in _MATH_TYPES or issubclass(type(owner), BLENDER_DATA) else _Updated(owner)


def update_in_place(target: Any, value: Any) -> Any:
    if type(target) not in _PLAIN_TYPES:
        _about_to_update(target)
    return value


def method(owner: Any, name: str) -> Any:
    found = getattr(owner, name)
    kind, watcher = type(owner), Watcher.active
    if kind in _PLAIN_TYPES or watcher is None:
        return found
    key = (owner if kind is ModuleType else kind, name)
    if key in watcher.harmless:
        return found
    result = watcher.callable(owner, name, found)
    # Only for these owners does a name always mean the same function.
    if result is found and (kind is ModuleType or kind in _MATH_TYPES or issubclass(kind, BLENDER_DATA)):
        watcher.harmless.add(key)
    return result


def function(found: Callable[..., Any]) -> Any:
    watcher = Watcher.active
    is_builtin = type(found) is BuiltinFunctionType
    if watcher is None or (is_builtin and found in watcher.harmless) or reach.is_the_scripts_own(found):
        return found
    result = watcher.callable(None, str(getattr(found, "__name__", "")), found)
    if result is found and is_builtin and len(watcher.harmless) < _MAX_REMEMBERED:
        watcher.harmless.add(found)
    return result


def reach_uvs(owner: Any) -> Any:
    """In Blender 4, a layer's `uv` hands out the array that the last undo step shares. `data` makes it a copy first."""
    if type(owner) is bpy.types.MeshUVLoopLayer and owner.data:
        owner.data[0]
    return owner


def source(text: Any, mode: str) -> Any:
    """Text for exec or eval gets the treatment that the script had. Compiled code cannot."""
    if isinstance(text, str):
        return compiling.prepare_inner(text, mode)
    if Watcher.active:
        Watcher.active.writes.unknown(mode, anywhere=True)
    return text


def builtins_for(kit: Any) -> dict[str, Any]:
    """Python's builtins with the hooks, for one script's namespace."""

    def import_module(name: str, *arguments: Any, **options: Any) -> Any:
        if name == "kit" and name not in sys.modules:  # models write `import kit`, although it is loaded
            return kit
        _before_import(name)
        return builtins.__import__(name, *arguments, **options)

    return {**vars(builtins), "__import__": import_module, hardening.HOOKS: _HOOKS}


def _before_import(module: str) -> None:
    """A module runs code of its own when it is first imported."""
    if not module or module in sys.modules or reach.is_library_import(module):
        return
    if Watcher.active and importlib.util.find_spec(module.partition(".")[0]):
        Watcher.active.writes.unknown(f"import {module}", anywhere=True)


def yield_to_stop() -> None:
    if Watcher.active:
        Watcher.active.stopper.yield_to_stop()


_HOOKS = SimpleNamespace(
    **{
        hook.__name__: hook
        for hook in (assign, update, update_in_place, method, function, reach_uvs, source, yield_to_stop)
    }
)
