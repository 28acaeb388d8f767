"""Watching one script: blocks or records its effects outside undo, and keeps it off the undo stack."""

import contextlib
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from typing import Any

import bpy

from . import effects
from .datablocks import uid
from .effects import Effect
from .frames import Message
from .stop import Stopped, Stopper
from .turns import Turn

_MAX_EFFECTS = 100
_UNDO_OPERATORS = {"ed.undo", "ed.redo", "ed.undo_history", "ed.undo_redo", "screen.redo_last"}
# What these do shows in a receipt, so finishing is no reason for doubt.
_TRANSPARENT_OPERATORS = {"object.mode_set", "object.editmode_toggle", "object.select_all"}


class Guard:
    active: "Guard | None" = None
    _installed = False

    def __init__(self, request: Message, turn: Turn | None, stopper: Stopper, around_load: Callable[[], Any]) -> None:
        self.approved = bool(request.get("approved"))
        self.turn = turn
        self.stopper = stopper
        self.effects: dict[Effect, None] = {}
        self.blocked: Effect | None = None
        self.ran_operator = False
        self.cancelled: list[str] = []
        # The datablocks that the script assigned to, or whose nodes it reached for. Blender reports only some.
        self.handled: set[int] = set()
        self._around_load = around_load
        self._timers: list[Callable[..., Any]] = []
        self._handlers = _handlers()
        self._threads = set(threading.enumerate())

    def meet(self, effect: Effect | None) -> None:
        if effect is None:
            return
        if not self.approved:
            self.blocked = self.blocked or effect
            self.stopper.request("blocked")
            raise Stopped
        if len(self.effects) < _MAX_EFFECTS:
            self.effects[effect] = None

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        if not Guard._installed:
            Guard._installed = True
            sys.addaudithook(_audit)  # Python offers no way to remove it
            with contextlib.suppress(OSError):
                tempfile.gettempdir()  # the first call writes a file, which would not be the script's doing
        operators: Any = bpy.ops
        timers: Any = bpy.app.timers
        find_operators, register_timer = operators.__getattr__, timers.register
        bytecode_setting, sys.dont_write_bytecode = sys.dont_write_bytecode, True

        def note_timer(function: Callable[..., Any], **options: Any) -> None:
            self._timers.append(function)
            register_timer(function, **options)

        operators.__getattr__ = lambda name: _Operators(name, find_operators(name))
        timers.register = note_timer
        Guard.active = self
        try:
            yield
        finally:
            Guard.active = None
            operators.__getattr__, timers.register = find_operators, register_timer
            sys.dont_write_bytecode = bytecode_setting

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """For Burin's own work in the middle of a script."""
        active, Guard.active = Guard.active, None
        try:
            yield
        finally:
            Guard.active = active

    def before_write(self, owner: Any, name: str) -> None:
        """The script is about to assign to Blender data that belongs to no datablock."""
        self.meet(effects.of_write(owner, name))

    def watch_call(self, owner: Any, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        """Return what to call in place of a function that is not known to be harmless. Owner may be None."""
        self.meet(effects.of_use(owner, name))
        return function

    def finish(self, outcome: Message) -> None:
        """Complete the outcome once the script has ended. Any rollback comes after this."""
        self._check_leftovers(outcome["status"] == "ok")
        outcome["cancelled"] = list(dict.fromkeys(self.cancelled))
        if self.blocked:
            outcome.clear()
            outcome.update(status="blocked", effect={"kind": self.blocked[0], "detail": self.blocked[1]})

    def _check_leftovers(self, succeeded: bool) -> None:
        """Handlers and timers matter only if they outlast the call, so they are judged at its end."""
        timers = [timer for timer in self._timers if bpy.app.timers.is_registered(timer)]
        left = [("timer", _name(timer)) for timer in timers]
        for event, functions in _handlers().items():
            earlier = self._handlers[event]
            left += [("handler", f"{event}: {_name(f)}") for f in functions if f not in earlier]
            left += [("unhook", f"{event}: {_name(f)}") for f in earlier if f not in functions and not _is_ours(f)]
        keep = self.approved and succeeded
        if keep:
            self.effects.update(dict.fromkeys(left))
        elif left and succeeded:
            self.blocked = left[0]
        for timer in () if keep else timers:
            bpy.app.timers.unregister(timer)
        for event, earlier in self._handlers.items():
            # "Clear all handlers" is a common first line, and must not blind the add-on.
            current = getattr(bpy.app.handlers, event)
            current[:] = current + [f for f in earlier if _is_ours(f) and f not in current] if keep else earlier
        for thread in set(threading.enumerate()) - self._threads:
            self.effects["thread", thread.name] = None

    def note(self, owner: Any) -> None:
        if isinstance(owner, bpy.types.bpy_struct) and (block := owner.id_data) is not None:
            self.handled.add(uid(block))

    def wire(self) -> list[Message]:
        return [{"kind": kind, "detail": detail} for kind, detail in self.effects]

    def call_operator(self, name: str, operator: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        if name == "ed.undo_push":
            return {"FINISHED"}
        if name in _UNDO_OPERATORS:
            raise RuntimeError(f"bpy.ops.{name} is not available: the turn is one undo step, which the user takes back")
        self.meet(effects.of_operator(name, options))
        # A positional True asks for an undo step, and an invoked operator would go on waiting for the mouse.
        arguments = tuple(
            argument.replace("INVOKE", "EXEC") if isinstance(argument, str) else argument
            for argument in arguments
            if not isinstance(argument, int)
        )
        if effects.FILE_LOADERS.match(name):
            with self._around_load():
                result = operator(*arguments, **options)
            self._handlers = _handlers()
            return result
        doubt, self.ran_operator = self.ran_operator, self.ran_operator or name not in _TRANSPARENT_OPERATORS
        result = operator(*arguments, **options)
        if "CANCELLED" in result:
            self.ran_operator = doubt
            self.cancelled.append(name)
        return result


class _Operators:
    """Stands in for a bpy.ops submodule while a script runs."""

    def __init__(self, name: str, module: Any) -> None:
        self.__name__, self._module = name, module

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._module, name)
        return found if name.startswith("__") else _Operator(f"{self.__name__}.{name}", found)

    def __dir__(self) -> list[str]:
        return dir(self._module)


class _Operator:
    def __init__(self, name: str, operator: Any) -> None:
        self._name, self._operator = name, operator

    def __getattr__(self, name: str) -> Any:
        return getattr(self._operator, name)

    def __repr__(self) -> str:
        return repr(self._operator)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if Guard.active is None:
            return self._operator(*arguments, **options)
        return Guard.active.call_operator(self._name, self._operator, arguments, options)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    guard = Guard.active
    if guard and (effect := effects.of_audit_event(event, arguments)):
        # Threads that ran before the call belong to other add-ons.
        thread = threading.current_thread()
        if thread is threading.main_thread() or thread not in guard._threads:
            guard.meet(effect)


def _handlers() -> dict[str, list[Any]]:
    lists = ((event, getattr(bpy.app.handlers, event)) for event in _EVENTS)
    return {event: list(functions) for event, functions in lists}


def _is_ours(function: Any) -> bool:
    return str(getattr(function, "__module__", "")).startswith(f"{__package__}.")


def _name(function: Any) -> str:
    return str(getattr(function, "__name__", function))


_EVENTS = [event for event in dir(bpy.app.handlers) if isinstance(getattr(bpy.app.handlers, event), list)]
