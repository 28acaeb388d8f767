"""The chats that the sidebar can talk to, and what each wants shown there. Nothing here touches bpy."""

from .common.link import Client, Endpoint, Message


class Chats:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        # The chat that was used last comes last.
        self._views: dict[Client, Message] = {}
        self.changed = False

    @property
    def view(self) -> Message | None:
        """What the chat that was used last shows, or None without a chat."""
        return next(reversed(self._views.values()), None)

    def show(self, client: Client, view: Message) -> None:
        if client in self._views and self._views[client].get("uses") != view.get("uses"):
            del self._views[client]
        self._views[client] = view
        self.changed = True

    def lose(self, client: Client) -> None:
        self.changed |= self._views.pop(client, None) is not None

    def send_prompt(self, text: str) -> bool:
        """Return whether there was a chat to take it."""
        if not self._views:
            return False
        next(reversed(self._views)).send({"event": "sidebar", "input": {"prompt": text}})
        return True

    def answer(self, question: str, button: int) -> None:
        """The answer goes to the chat that asked, even if another has been used since the button was drawn."""
        for client, view in self._views.items():
            if view.get("question", {}).get("id") == question:
                client.send({"event": "sidebar", "input": {"question": question, "button": button}})

    def hand_over(self) -> list[tuple[int, Message]]:
        """Clients belong to the add-on, so the next runtime finds them at the same places in its list."""
        return [(self._endpoint.clients.index(client), view) for client, view in self._views.items()]

    def take_over(self, records: list[tuple[int, Message]]) -> None:
        self._views = {self._endpoint.clients[index]: view for index, view in records}
