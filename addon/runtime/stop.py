"""Serving the sockets while a script runs, and ending it.

No thread does this. Under Python 3.11 and earlier, Blender takes any thread's hold on the interpreter
for its own, and crashes if another thread runs Python while an operator reads the context.
"""

import contextlib
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from .common.link import Endpoint
from .common.origin import is_runtime

_POLL_SECONDS = 0.01
# After native code has run this long, a client that came meanwhile gets a moment to greet and say stop.
_LONG_SECONDS = 0.3
_GREETING_POLLS = 3
# An alarm's handler runs on the main thread, and wakes blocking calls. Windows has none, and traces instead.
USE_ALARM = hasattr(signal, "setitimer")
# Scripts raise the recursion limit to millions, and a runaway would then take Blender's stack or all memory.
MAX_RECURSION = 10_000
_real_sleep, _set_recursion_limit, _set_handler = time.sleep, sys.setrecursionlimit, signal.signal


class Stopped(BaseException):
    """Ends the running call. Not an Exception, so that ordinary handlers let it pass."""


class Stopper:
    def __init__(self, endpoint: Endpoint) -> None:
        self.reason = ""
        self._endpoint = endpoint
        self._deadline = self._polled = 0.0
        self._armed = False
        self._deferrals = 0

    def request(self, reason: str) -> None:
        self.reason = self.reason or reason

    def set_time_limit(self, seconds: float) -> None:
        """Give the running work this long from now."""
        self._deadline = time.monotonic() + seconds

    def yield_to_stop(self) -> None:
        if not self._armed or (not self.reason and time.monotonic() - self._polled < _POLL_SECONDS):
            return
        if threading.current_thread() is threading.main_thread():
            self._poll()
            if self.reason and not self._deferrals:
                raise Stopped

    @contextlib.contextmanager
    def deferred(self) -> Iterator[None]:
        """For work that must clean up after itself: a stop or a timeout is noted, and takes effect afterwards."""
        self._deferrals += 1
        try:
            yield
        finally:
            self._deferrals -= 1

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """For Burin's own work in the middle of a script: it is not interrupted, and its time does not count."""
        if threading.current_thread() is not threading.main_thread():  # no other thread is interrupted
            yield
            return
        was_armed, self._armed = self._armed, False
        started = time.monotonic()
        try:
            yield
        finally:
            self._deadline += time.monotonic() - started
            self._armed = was_armed
            if was_armed and USE_ALARM:
                signal.setitimer(signal.ITIMER_REAL, _POLL_SECONDS)

    def wait_until(self, condition: Callable[[], bool], seconds: float) -> None:
        """Serve the sockets until the condition holds, the call is stopped or the time is up. Use it while paused."""
        deadline = time.monotonic() + seconds
        while not (condition() or self.reason) and time.monotonic() < deadline:
            self._endpoint.poll(_POLL_SECONDS)

    def run(self, work: Callable[[], Any], seconds: float) -> Any:
        """Only what runs in here can be interrupted, which keeps clean-up safe."""
        self.reason, self._polled = "", time.monotonic()
        self._deadline, tracer = self._polled + seconds, sys.gettrace()
        recursion_limit = sys.getrecursionlimit()
        try:
            sys.setrecursionlimit = _set_bounded_recursion_limit
            self._armed = True
            if USE_ALARM:
                # Each time, since an alarm without its handler would end Blender.
                _set_handler(signal.SIGALRM, self._on_alarm)
                signal.signal = _set_other_handler
                signal.setitimer(signal.ITIMER_REAL, _POLL_SECONDS)
            else:
                time.sleep = _sliced_sleep
                sys.settrace(self._on_line)
            result = work()
            self.yield_to_stop()
            return result
        finally:
            self._armed = False
            if USE_ALARM:
                signal.setitimer(signal.ITIMER_REAL, 0)
                signal.signal = _set_handler
            else:
                sys.settrace(tracer)
                time.sleep = _real_sleep
            sys.setrecursionlimit = _set_recursion_limit
            _set_recursion_limit(recursion_limit)

    def _on_alarm(self, _signal: int, frame: Any) -> None:
        if self._armed:
            # One shot at a time, so that native code is disturbed at most once.
            signal.setitimer(signal.ITIMER_REAL, _POLL_SECONDS)
            if frame.f_code is not Stopper.run.__code__:  # which is on its way in or out
                self.yield_to_stop()

    def _on_line(self, frame: Any, _event: str, _argument: object) -> Any:
        # The runtime's own frames hold the clean-up.
        if is_runtime(frame.f_globals.get("__name__") or "") and frame.f_code is not _sliced_sleep.__code__:
            return None
        self.yield_to_stop()
        return self._on_line

    def _poll(self) -> None:
        limit = sys.getrecursionlimit()
        _set_recursion_limit(limit + 100)  # a script near the limit must not make this lose a frame
        self._armed = False
        try:
            for _ in range(_GREETING_POLLS if time.monotonic() - self._polled > _LONG_SECONDS else 0):
                self._endpoint.poll(_POLL_SECONDS / 2)
            self._endpoint.poll(0)
        finally:
            self._armed, self._polled = True, time.monotonic()
            if USE_ALARM:
                signal.setitimer(signal.ITIMER_REAL, _POLL_SECONDS)
            _set_recursion_limit(limit)
        if self._polled > self._deadline:
            self.request("timeout")


def _set_other_handler(signalnum: Any, handler: Any) -> Any:
    if signalnum == signal.SIGALRM:
        raise RuntimeError("SIGALRM is how Burin stops a script: give the call a timeout instead")
    return _set_handler(signalnum, handler)


def _set_bounded_recursion_limit(limit: int, /) -> None:
    _set_recursion_limit(min(limit, MAX_RECURSION))


def _sliced_sleep(seconds: Any, /) -> None:
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        _real_sleep(min(left, _POLL_SECONDS))
