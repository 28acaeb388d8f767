"""Ending Python that runs on the main thread."""

import _thread
import contextlib
import signal
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from .endpoint import Endpoint

# A signal's handler runs on the main thread, so it cannot race with the end of the call.
# Blender uses neither of these.
_SIGNAL = getattr(signal, "SIGURG", signal.SIGTERM)
_REPEAT_SECONDS = 0.02
_real_sleep = time.sleep


class Stopped(BaseException):
    """Ends the running call. Not an Exception, so that ordinary handlers let it pass."""


class Stopper:
    """While a call runs, a watcher thread serves the sockets and delivers stops."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.reason = ""
        self._endpoint = endpoint
        self._watching = False
        self._armed = False
        signal.signal(_SIGNAL, lambda *_: self.yield_to_stop())

    def request(self, reason: str) -> None:
        self.reason = self.reason or reason

    def yield_to_stop(self) -> None:
        if self.reason and self._armed and threading.current_thread() is threading.main_thread():
            raise Stopped

    @contextlib.contextmanager
    def watching(self, seconds: float) -> Iterator[None]:
        self.reason, self._watching = "", True
        watcher = threading.Thread(target=self._watch, args=(time.monotonic() + seconds,), name="burin", daemon=True)
        watcher.start()
        try:
            yield
        finally:
            self._watching = False
            self._endpoint.wake()
            watcher.join()

    def run(self, work: Callable[[], Any]) -> Any:
        """Only what runs in here can be interrupted, which keeps clean-up safe."""
        time.sleep = _sliced_sleep
        try:
            self._armed = True
            return work()
        finally:
            self._armed = False
            time.sleep = _real_sleep

    def _watch(self, deadline: float) -> None:
        main = threading.main_thread().ident or 0
        while self._watching:
            self._endpoint.poll(_REPEAT_SECONDS)
            if time.monotonic() > deadline:
                self.request("timeout")
            if self.reason and self._armed:
                if hasattr(signal, "pthread_kill"):
                    signal.pthread_kill(main, _SIGNAL)  # also wakes a blocking call
                else:
                    _thread.interrupt_main(_SIGNAL)


def _sliced_sleep(seconds: Any, /) -> None:
    """Windows cannot wake a sleep with a signal."""
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        _real_sleep(min(left, _REPEAT_SECONDS))
