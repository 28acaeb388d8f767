"""All that the runtime uses of the installed add-on. The add-on cannot be imported, since its name varies."""

from collections import deque
from pathlib import Path
from typing import Any, Protocol

Message = dict[str, Any]


class Refusal(Exception):
    """A request that cannot be served. The client words the remedy from the code."""

    def __init__(self, code: str, message: str, **detail: object) -> None:
        super().__init__(message)
        self.wire: Message = {"code": code, "message": message, **detail}


class Client(Protocol):
    # The requests that wait to be served, and the bytes that the client has not read yet.
    queue: deque[Message]
    outbox: bytearray

    def send(self, message: Message) -> None: ...

    def reply(self, request: Message, result: object, may_wait: bool = False) -> None: ...

    def refuse(self, request: Message, error: Message) -> None: ...


class Endpoint(Protocol):
    clients: list[Client]

    def poll(self, timeout: float) -> None: ...

    def broadcast(self, message: Message) -> None: ...


class Loader(Protocol):
    builds: list[str]

    def load(self, build: str, module: str) -> Any: ...


class Addon(Protocol):
    endpoint: Endpoint
    loader: Loader

    def state_folder(self) -> Path: ...

    def write_private(self, path: Path, content: Message) -> None:
        """Write JSON that only its owner can read."""
