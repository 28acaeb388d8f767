"""Greeting clients, and running the runtime that one of them sends. All other requests go to that runtime.

Users install this once, so what a runtime may use of it must never change. runtime/common/link.py lists that.
"""

import os
import secrets
import traceback
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from . import discovery
from .endpoint import PROTOCOL, Client, Endpoint
from .frames import Message
from .loader import Loader


class Offer(NamedTuple):
    """A runtime that a client has sent."""

    build: str
    # The hash of the runtime's own files, which builds with different kits may share.
    hash: str
    version: tuple[int, ...]


class Host:
    state_folder = staticmethod(discovery.state_folder)
    write_private = staticmethod(discovery.write_private)

    def __init__(self, port: int, token: str, folder: Path | None, instance: str) -> None:
        self.instance = instance or secrets.token_hex(8)
        self.endpoint = Endpoint(port, token or secrets.token_hex(32), self._receive, self._lose)
        self.loader = Loader()
        self.runtime: Any = None
        self._running: Offer | None = None
        self._wanted: Offer | None = None
        self._awaiting_runtime: list[tuple[Client, Message]] = []
        self._listing = discovery.Listing(self.instance, folder)

    def tick(self, wait: float) -> None:
        self._publish()
        if self._wanted and self._is_idle():
            self._replace_runtime(self._wanted)
        self._answer_loads()
        if self.runtime:
            self.runtime.tick(wait)
        else:
            self.endpoint.poll(wait)

    def close(self) -> None:
        self._listing.withdraw()
        self.endpoint.close()
        if self.runtime:
            self.runtime.close()
        self.loader.close()

    def _publish(self) -> None:
        address = {"instance": self.instance, "port": self.endpoint.port, "token": self.endpoint.token}
        blender = {"version": bpy.app.version_string, "pid": os.getpid(), "headless": bpy.app.background}
        if "FLATPAK_ID" in os.environ:
            blender["sandboxed"] = True
        self._listing.publish({**address, **blender, "file": bpy.data.filepath})

    def _receive(self, client: Client, request: Message) -> None:
        """May run in the middle of a script, so it must not touch bpy."""
        if request.get("op") == "hello":
            client.reply(request, self._describe())
        elif request.get("op") == "load":
            self._load(client, request)
        elif self.runtime:
            self.runtime.receive(client, request)
        else:
            client.refuse(request, {"code": "no_runtime", "message": "no runtime has been loaded"})

    def _lose(self, client: Client) -> None:
        if self.runtime:
            self.runtime.lose(client)

    def _describe(self) -> Message:
        description: Message = {"protocol": PROTOCOL, "instance": self.instance, "builds": self.loader.builds}
        if self._running:
            description["runtime"] = {**self._running._asdict(), "protocol": self.runtime.protocol}
            description["state"] = self.runtime.state
        return description

    def _load(self, client: Client, request: Message) -> None:
        try:
            offer = Offer(str(request["build"]), str(request["hash"]), tuple(map(int, request["version"])))
            if offer.build not in self.loader.builds:
                self.loader.add(offer.build, request["files"])
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            client.refuse(request, {"code": "internal", "message": f"the load request is malformed: {error!r}"})
            return
        newest = self._wanted or self._running
        if newest is None or (offer.hash != newest.hash and offer.version >= newest.version):
            self._wanted = offer
        if self._wanted and self._is_idle():
            self._awaiting_runtime.append((client, request))
        else:
            client.reply(request, self._describe())

    def _is_idle(self) -> bool:
        return self.runtime is None or self.runtime.is_idle()

    def _replace_runtime(self, offer: Offer) -> None:
        self._wanted = None
        try:
            records = self.runtime.hand_over() if self.runtime else None
            successor = self.loader.load(offer.build, "runtime.entry").Runtime(self, records)
        except Exception as error:  # the present runtime, if there is one, goes on
            traceback.print_exc()
            self._answer_loads(failure=f"{type(error).__name__}: {error}")
            return
        if self.runtime:
            self.runtime.close()
        self.runtime, self._running = successor, offer
        successor.start()

    def _answer_loads(self, failure: str = "") -> None:
        while self._awaiting_runtime:
            client, request = self._awaiting_runtime.pop()
            if failure:
                client.refuse(request, {"code": "internal", "message": failure})
            else:
                client.reply(request, self._describe())
