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
_GRACE_SECONDS = 0.01
_real_sleep = time.sleep


class Stopped(BaseException):
    """Ends the running call. Not an Exception, so that ordinary handlers let it pass."""


class Stopper:
    """While a call runs for more than a moment, a watcher thread serves the sockets and delivers stops."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.reason = ""
        self._endpoint = endpoint
        self._deadline = 0.0  # zero between calls
        self._armed = self._closed = False
        self._called = threading.Event()
        self._polling = threading.Lock()
        signal.signal(_SIGNAL, lambda *_: self.yield_to_stop())
        threading.Thread(target=self._watch, name="burin", daemon=True).start()

    def close(self) -> None:
        self._closed = True
        self._called.set()

    def request(self, reason: str) -> None:
        self.reason = self.reason or reason

    def yield_to_stop(self) -> None:
        if self.reason and self._armed and threading.current_thread() is threading.main_thread():
            raise Stopped

    @contextlib.contextmanager
    def watching(self, seconds: float) -> Iterator[None]:
        self.reason, self._deadline = "", time.monotonic() + seconds
        self._called.set()
        try:
            yield
        finally:
            self._deadline = 0.0
            if self._polling.locked():
                self._endpoint.wake()
            with self._polling:  # the sockets are the main thread's again
                pass

    def run(self, work: Callable[[], Any]) -> Any:
        """Only what runs in here can be interrupted, which keeps clean-up safe."""
        time.sleep = _sliced_sleep
        try:
            self._armed = True
            return work()
        finally:
            self._armed = False
            time.sleep = _real_sleep

    def _watch(self) -> None:
        while not self._closed and self._called.wait():
            _real_sleep(_GRACE_SECONDS)  # most calls are over by then, and never pay for a handover
            self._called.clear()
            with self._polling:
                while deadline := self._deadline:
                    self._endpoint.poll(_REPEAT_SECONDS)
                    if time.monotonic() > deadline:
                        self.request("timeout")
                    if self.reason and self._armed:
                        _interrupt_main()


def _interrupt_main() -> None:
    if hasattr(signal, "pthread_kill"):
        signal.pthread_kill(threading.main_thread().ident or 0, _SIGNAL)  # also wakes a blocking call
    else:
        _thread.interrupt_main(_SIGNAL)


def _sliced_sleep(seconds: Any, /) -> None:
    """Windows cannot wake a sleep with a signal."""
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        _real_sleep(min(left, _REPEAT_SECONDS))
