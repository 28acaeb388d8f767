"""Putting the runtime's parts together, and deciding when each client is served."""

import time
import traceback

from .activity import Activity
from .awake import Awake
from .calls import Calls
from .chats import Chats
from .common.link import Addon, Client, Message, Refusal
from .kit_host import KitHost
from .kits import Kits
from .requests import Requests, waits_for_user
from .stop import Stopper
from .undo.comparison import Comparison
from .workspace import Workspace

# A client with this much unread is not served.
BACKLOG_BYTES = 8 << 20
# Blender redraws between ticks, so a tick waits briefly for a client's next call, but must end.
LINGER_SECONDS = 0.002
TICK_SECONDS = 0.3
_WARM_UP_SECONDS = 0.05


class Service:
    def __init__(self, addon: Addon) -> None:
        self.endpoint = addon.endpoint
        self.workspace = Workspace(addon)
        self.activity = Activity()
        self.awake = Awake()
        self.chats = Chats(self.endpoint)
        self.calls = Calls(self.workspace, Stopper(self.endpoint))
        self.kit_host = KitHost(addon, self.workspace, self.calls)
        self.comparison = Comparison(
            self.workspace.editor, self.workspace.add_chore, self.workspace.journal.folder.new_blend
        )
        self.requests = Requests(self.workspace, self.calls, Kits(addon.loader, self.kit_host), self.comparison)
        self._editor, self._turns = self.workspace.editor, self.workspace.turns

    def tick(self, wait: float = 0.0) -> None:
        self.workspace.run_chores()
        self.awake.keep(bool(self.endpoint.clients))
        self.activity.follow(self._editor.steps)
        self.endpoint.poll(0.0 if self.workspace.warming else wait)
        try:
            served = self._serve_for_a_while()
        finally:
            self._editor.release()
        if not served:
            self._use_idle_time()
        if served or self.workspace.announcer.due():
            self.workspace.announce()

    def is_idle(self) -> bool:
        """Whether another runtime could take over now."""
        return not (self.calls.running or self._turns.unfinished() or self.workspace.chores)

    def reason_to_wait(self) -> str:
        """What the user is in the middle of, or ""."""
        return self.activity.reason_to_wait(self._editor.steps)

    def serve_alone(self, client: Client, request: Message) -> None:
        """Serve a request that came from inside Blender, between two ticks."""
        try:
            self._editor.settle()
            self._serve(client, request)
        finally:
            self._editor.release()
        self.workspace.announce()

    def receive(self, client: Client, request: Message) -> None:
        """May run in the middle of a script, so it must not touch bpy."""
        turn = self.workspace.calling_turn
        if request.get("op") == "stop":
            client.reply(request, self.calls.stop(request.get("turn")))
        elif request.get("op") == "answer" and turn and turn.asking == request.get("of", ""):
            turn.answer = request
        elif request.get("op") == "sidebar" and isinstance(request.get("view"), dict):
            self.chats.show(client, request["view"])
            client.reply(request, None)
        else:
            client.queue.append(request)

    def lose(self, client: Client) -> None:
        self._turns.release(client)
        self.comparison.lose(client)
        self.chats.lose(client)
        self.calls.lose(client)

    def _serve_for_a_while(self) -> bool:
        """Return whether there was any request."""
        polled = time.monotonic()
        deadline = polled + TICK_SECONDS
        served = False
        while self._serve_round():
            served = True
            if time.monotonic() > deadline:
                break
            waiting = any(client.queue for client in self.endpoint.clients)
            if not waiting or time.monotonic() - polled > LINGER_SECONDS:
                self.endpoint.poll(0 if waiting else LINGER_SECONDS)
                polled = time.monotonic()
        return served

    def _serve_round(self) -> bool:
        """Serve one request of each client, so that none can starve another."""
        served = False
        self._editor.settle()
        self.workspace.pointing.notice()
        for client in list(self.endpoint.clients):
            if client.queue and len(client.outbox) < BACKLOG_BYTES and not self._must_wait(client):
                self._serve(client, client.queue.popleft())
                served = True
        return served

    def _must_wait(self, client: Client) -> bool:
        request = client.queue[0]
        if not waits_for_user(request):
            return False
        reason = "" if self._editor.inside else self.reason_to_wait()
        if reason and "turn" in request and not any(turn.id == request["turn"] for turn in self._turns.running()):
            reason = ""  # the turn is over, so the call will only be skipped
        if reason != request.get("waiting", ""):
            request["waiting"] = reason
            client.send({"event": "waiting", "reason": reason})
        return bool(reason)

    def _serve(self, client: Client, request: Message) -> None:
        try:
            self.requests.serve(client, request)
        except Refusal as refusal:
            client.refuse(request, refusal.wire)
        except Exception as error:
            traceback.print_exc()
            client.refuse(request, Refusal("internal", f"{type(error).__name__}: {error}").wire)

    def _use_idle_time(self) -> None:
        workspace, ledger = self.workspace, self._editor.ledger
        if workspace.journal.has_idle_work and not self.reason_to_wait():
            workspace.journal.do_idle_work()
        if workspace.warming:
            workspace.warming = not (ledger.warm or ledger.warm_up(_WARM_UP_SECONDS))
