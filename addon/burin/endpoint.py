"""Non-blocking loopback sockets. Nothing here touches bpy, so a running script may be interrupted to poll."""

import contextlib
import hmac
import selectors
import socket
import time
from collections import deque
from collections.abc import Callable

from .frames import MAX_FRAME, FrameError, FrameReader, Message, encode

PROTOCOL = 2
MAX_CLIENTS = 64
MAX_QUEUED = 4096
GREETING_SECONDS = 5.0


class Client:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.reader = FrameReader()
        self.outbox = bytearray()
        self.queue: deque[Message] = deque()
        self.connected_at = time.monotonic()
        self.trusted = False
        self.gone = False

    def send(self, message: Message) -> None:
        if not self.gone:
            self.outbox += encode(message)
            self.flush()

    def reply(self, request: Message, result: object, may_wait: bool = False) -> None:
        """A reply that may wait leaves with the next one, or at the next poll."""
        self.outbox += encode({"id": request.get("id"), "result": result})
        if not may_wait:
            self.flush()

    def refuse(self, request: Message, error: Message) -> None:
        self.send({"id": request.get("id"), "error": error})

    def flush(self) -> None:
        try:
            while self.outbox:
                del self.outbox[: self.connection.send(self.outbox)]
        except BlockingIOError:
            self.gone = self.gone or len(self.outbox) > 2 * MAX_FRAME
        except OSError:
            self.gone = True


class Endpoint:
    def __init__(
        self,
        port: int,
        token: str,
        on_request: Callable[[Client, Message], None],
        on_gone: Callable[[Client], None],
    ) -> None:
        self.token = token
        self.clients: list[Client] = []
        self._on_request = on_request
        self._on_gone = on_gone
        self._listener = socket.create_server(("127.0.0.1", port))
        self.port: int = self._listener.getsockname()[1]
        self._selector = selectors.DefaultSelector()
        self._listener.setblocking(False)
        self._selector.register(self._listener, selectors.EVENT_READ)

    def poll(self, timeout: float) -> None:
        if any(client.outbox for client in self.clients):
            timeout = min(timeout, 0.001)
        for key, _ in self._selector.select(timeout):
            if key.fileobj is self._listener:
                self._accept()
            else:
                self._read(key.data)
        for client in list(self.clients):
            client.flush()
            silent = not client.trusted and time.monotonic() - client.connected_at > GREETING_SECONDS
            if client.gone or silent:
                self._drop(client)

    def broadcast(self, message: Message) -> None:
        for client in self.clients:
            if client.trusted:
                client.send(message)

    def close(self) -> None:
        for client in list(self.clients):
            self._drop(client)
        self._selector.close()
        self._listener.close()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            connection, _ = self._listener.accept()
            if len(self.clients) >= MAX_CLIENTS:
                connection.close()
                return
            connection.setblocking(False)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            client = Client(connection)
            self.clients.append(client)
            self._selector.register(connection, selectors.EVENT_READ, client)
            self._read(client)

    def _read(self, client: Client) -> None:
        try:
            for _ in range(64):
                data = client.connection.recv(1 << 18)
                client.gone = client.gone or not data
                client.reader.feed(data)
                while not client.gone and (request := client.reader.take()) is not None:
                    self._admit(client, request)
                if client.gone:
                    return
        except BlockingIOError:
            pass
        except (OSError, FrameError):
            client.gone = True

    def _admit(self, client: Client, request: Message) -> None:
        if not client.trusted:
            offered = str(request.get("token")).encode(errors="replace")
            if request.get("op") != "hello" or not hmac.compare_digest(offered, self.token.encode()):
                client.refuse(request, {"code": "token", "message": "the token is wrong"})
            elif request.get("protocol") != PROTOCOL:
                client.refuse(request, {"code": "protocol", "message": "the protocols differ", "protocol": PROTOCOL})
            else:
                client.trusted = True
                client.reader.limit = MAX_FRAME
        if client.trusted and len(client.queue) < MAX_QUEUED:
            self._on_request(client, request)
        else:
            client.gone = True

    def _drop(self, client: Client) -> None:
        client.gone = True
        client.queue.clear()
        self.clients.remove(client)
        self._selector.unregister(client.connection)
        client.connection.close()
        self._on_gone(client)
