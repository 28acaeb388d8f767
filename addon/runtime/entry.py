"""How the installed add-on reaches this runtime. The names of the class and its members must never change."""

from . import handover
from .common import host
from .common.link import Addon, Client, Message
from .events import BlenderEvents
from .panel import asking, recipe_panel, sidebar
from .service import Service


class Runtime:
    # The version of the requests in docs/protocol.md, and of the interfaces in common/host.py.
    protocol = 1

    def __init__(self, addon: Addon, records: Message | None) -> None:
        """Records are what the previous runtime handed over. Blender is left alone until start."""
        self.service = Service(addon)
        self._events = BlenderEvents(self.service)
        self._records = records
        if records:
            handover.take_over(self.service, records)

    def start(self) -> None:
        host.connect(self.service.kit_host)
        if not self._records:
            self.service.workspace.editor.steps.ensure_stack()
            self.service.workspace.journal.file_opened()
        self._records = None
        self._events.listen()
        asking.register(self.service)
        sidebar.register(self.service)
        recipe_panel.register(self.service)
        self.service.workspace.announce()

    def close(self) -> None:
        self.service.comparison.abandon()
        recipe_panel.unregister()
        sidebar.unregister()
        asking.unregister()
        self._events.stop_listening()
        self.service.awake.keep(False)

    @property
    def state(self) -> Message:
        return self.service.workspace.announcer.state

    def is_idle(self) -> bool:
        return self.service.is_idle()

    def hand_over(self) -> Message:
        return handover.hand_over(self.service)

    def tick(self, wait: float) -> None:
        self.service.tick(wait)
        recipe_panel.tick()
        asking.tick()
        sidebar.tick()

    def receive(self, client: Client, request: Message) -> None:
        self.service.receive(client, request)

    def lose(self, client: Client) -> None:
        self.service.lose(client)
