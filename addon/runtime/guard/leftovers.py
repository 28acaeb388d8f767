"""What a script leaves behind in Blender. Only what outlasts the call matters, so it is judged at the end."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator
from typing import Any

import bpy

from ..common.origin import is_burin
from ..effects.effect import Effect
from .registrations import Registrations

_EVENTS = [event for event in dir(bpy.app.handlers) if isinstance(getattr(bpy.app.handlers, event), list)]


class Leftovers:
    def __init__(self) -> None:
        self.earlier_threads = set(threading.enumerate())
        self._earlier_handlers = _handlers()
        self._timers: list[Callable[..., Any]] = []
        self._registrations = Registrations()

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        timers: Any = bpy.app.timers
        register_timer = timers.register

        def note_timer(function: Callable[..., Any], **options: Any) -> None:
            self._timers.append(function)
            register_timer(function, **options)

        timers.register = note_timer
        try:
            with self._registrations.watching(), _same_working_folder():
                yield
        finally:
            timers.register = register_timer

    def after_load(self) -> None:
        """Loading a file drops handlers, which is not the script's doing."""
        self._earlier_handlers = _handlers()
        self._registrations.start_over()

    def needing_approval(self) -> list[Effect]:
        """Code that would go on running by itself, and other people's handlers that the script removed."""
        left = [Effect("timer", _name(timer)) for timer in self._running_timers()]
        for event, functions in _handlers().items():
            earlier = self._earlier_handlers[event]
            added = [function for function in functions if function not in earlier]
            removed = [function for function in earlier if function not in functions and not _is_ours(function)]
            left += [Effect("handler", f"{event}: {_name(function)}") for function in added]
            left += [Effect("unhook", f"{event}: {_name(function)}") for function in removed]
        return left

    def settle(self, keep: bool) -> list[Effect]:
        """Keep or remove what is left. Return what stays and needs no approval, for the receipt."""
        if keep:
            self._restore_our_handlers()
        else:
            for timer in self._running_timers():
                bpy.app.timers.unregister(timer)
            for event, earlier in self._earlier_handlers.items():
                getattr(bpy.app.handlers, event)[:] = earlier
        threads = set(threading.enumerate()) - self.earlier_threads
        return self._registrations.settle(keep) + [Effect("thread", thread.name) for thread in threads]

    def _running_timers(self) -> list[Callable[..., Any]]:
        return [timer for timer in dict.fromkeys(self._timers) if bpy.app.timers.is_registered(timer)]

    def _restore_our_handlers(self) -> None:
        """Clearing all handlers is a common first line, and must not blind the add-on."""
        for event, earlier in self._earlier_handlers.items():
            current = getattr(bpy.app.handlers, event)
            current += [function for function in earlier if _is_ours(function) and function not in current]


@contextlib.contextmanager
def _same_working_folder() -> Iterator[None]:
    """After a script's os.chdir, relative paths would mean other files to the user and to the next script."""
    folder = os.curdir
    with contextlib.suppress(OSError):  # it may have been deleted, now or by the script
        folder = os.getcwd()
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            os.chdir(folder)


def _handlers() -> dict[str, list[Any]]:
    return {event: list(getattr(bpy.app.handlers, event)) for event in _EVENTS}


def _is_ours(function: Any) -> bool:
    return is_burin(str(getattr(function, "__module__", "")))


def _name(function: Any) -> str:
    return str(getattr(function, "__name__", function))
