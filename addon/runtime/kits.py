"""The kits of the clients, one for each build."""

from .common.host import Host, Kit
from .common.link import Loader, Refusal


class Kits:
    def __init__(self, loader: Loader, host: Host) -> None:
        self._loader, self._host = loader, host
        self._kits: dict[str, Kit] = {}

    def of(self, build: str | None) -> Kit:
        """The sidebar names no build, and gets the one that was sent last."""
        build = build or self._loader.builds[-1]
        if build not in self._kits:
            if build not in self._loader.builds:
                raise Refusal("no_kit", "the kit has not been sent")
            self._kits[build] = self._loader.load(build, "kit.entry").Kit(self._host)
        return self._kits[build]
