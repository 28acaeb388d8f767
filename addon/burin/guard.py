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
from .leftovers import Leftovers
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
        self.leftovers = Leftovers()

    def meet(self, effect: Effect) -> None:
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
        find_operators = operators.__getattr__
        bytecode_setting, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        operators.__getattr__ = lambda name: _Operators(name, find_operators(name))
        Guard.active = self
        try:
            with self.leftovers.watching():
                yield
        finally:
            Guard.active = None
            operators.__getattr__ = find_operators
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
        for effect in effects.of_write(owner, name):
            self.meet(effect)

    def watch_call(self, owner: Any, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        """Return what to call in place of a function that is not known to be harmless. Owner may be None."""
        if not effects.may_have_effects(owner, name, function):
            return function

        def watched(*arguments: Any, **options: Any) -> Any:
            if guard := Guard.active:  # the script may keep this function for a later call
                for effect in effects.of_call(owner, name, arguments, options):
                    guard.meet(effect)
            return function(*arguments, **options)

        return watched

    def finish(self, outcome: Message) -> None:
        """Complete the outcome once the script has ended. Any rollback comes after this."""
        self._check_leftovers(outcome["status"] == "ok")
        outcome["cancelled"] = list(dict.fromkeys(self.cancelled))
        if self.blocked:
            outcome.clear()
            outcome.update(status="blocked", effect={"kind": self.blocked.kind, "detail": self.blocked.detail})

    def _check_leftovers(self, succeeded: bool) -> None:
        left = self.leftovers.needing_approval() if succeeded else []
        if left and not self.approved:
            self.blocked = self.blocked or left[0]
        else:
            self.effects.update(dict.fromkeys(left))
        self.effects.update(dict.fromkeys(self.leftovers.settle(keep=succeeded and not self.blocked)))

    def note(self, owner: Any) -> None:
        if isinstance(owner, bpy.types.bpy_struct) and (block := owner.id_data) is not None:
            self.handled.add(uid(block))

    def wire(self) -> list[Message]:
        return [{"kind": effect.kind, "detail": effect.detail} for effect in self.effects]

    def call_operator(self, name: str, operator: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        if name == "ed.undo_push":
            return {"FINISHED"}
        if name in _UNDO_OPERATORS:
            raise RuntimeError(f"bpy.ops.{name} is not available: the turn is one undo step, which the user takes back")
        for effect in effects.of_operator(name, options):
            self.meet(effect)
        # A positional True asks for an undo step, and an invoked operator would go on waiting for the mouse.
        arguments = tuple(
            argument.replace("INVOKE", "EXEC") if isinstance(argument, str) else argument
            for argument in arguments
            if not isinstance(argument, int)
        )
        if effects.FILE_LOADERS.match(name):
            with self._around_load():
                result = operator(*arguments, **options)
            self.leftovers.after_load()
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
    if guard and (found := effects.of_audit_event(event, arguments)):
        # Threads that ran before the call belong to other add-ons.
        thread = threading.current_thread()
        if thread is threading.main_thread() or thread not in guard.leftovers.earlier_threads:
            for effect in found:
                guard.meet(effect)
