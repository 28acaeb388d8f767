"""What the user has allowed one call to do."""

import os
from pathlib import PurePath

from ..common.link import Message
from ..effects.recognise import Effect
from ..files.backups import has_other_names

# The kind of folder grant that covers each kind of effect on a file.
_GRANT_FOR = {
    **dict.fromkeys(("write", "folder", "change", "replace"), "write"),
    **dict.fromkeys(("save", "save_over"), "save"),
    "delete": "delete",
    "move": "move",
}


class Permit:
    def __init__(self, request: Message) -> None:
        self.everything = bool(request.get("approved"))
        # Each effect that had a yes, and whether its question said that no copy can be kept.
        self._shown: dict[tuple[str, str], bool] = {}
        self._grants: set[tuple[str, str]] = set()
        self.extend(request.get("permit") or {})

    @property
    def has_answers(self) -> bool:
        return bool(self._shown)

    def extend(self, permit: Message) -> None:
        for question in permit.get("questions", ()):
            for effect in question["effects"]:
                self._shown[effect["kind"], effect["detail"]] = question["unkept"]
        self._grants.update((grant["kind"], grant["folder"]) for grant in permit.get("grants", ()))

    def covers(self, effect: Effect, unkept: bool) -> bool:
        warned = self._shown.get((effect.kind, printable(effect.detail)))
        if self.everything or (warned is not None and (warned or not unkept)):
            return True
        # Writing to a file with a second name also changes it wherever that name is.
        if unkept or not effect.paths or (effect.kind != "delete" and any(map(has_other_names, effect.paths))):
            return False
        folders = [folder for kind, folder in self._grants if kind == _GRANT_FOR.get(effect.kind)]
        return all(any(is_within(printable(place), folder) for folder in folders) for place in _places(effect))


def question_about(effects: list[Effect], unkept: bool) -> Message:
    shown = [{"kind": effect.kind, "detail": printable(effect.detail)} for effect in effects]
    return {"effects": shown, "unkept": unkept, "grants": [] if unkept else _grants_for(effects)}


def _grants_for(effects: list[Effect]) -> list[Message]:
    """Offered only if one of the folders that the question shows holds all the others."""
    if not all(effect.paths and effect.kind in _GRANT_FOR for effect in effects):
        return []
    places = {place for effect in effects for place in _places(effect)}
    top = min(places, key=len)
    if not all(is_within(place, top) for place in places):
        return []
    kinds = dict.fromkeys(_GRANT_FOR[effect.kind] for effect in effects)
    return [{"kind": kind, "folder": printable(top)} for kind in kinds]


def _places(effect: Effect) -> list[str]:
    """The folders that a grant must cover. They are resolved here, so that neither .. nor a link leads out."""
    return [os.path.realpath(path if effect.kind == "folder" else os.path.dirname(path)) for path in effect.paths]


def is_within(path: str, folder: str) -> bool:
    return PurePath(path).is_relative_to(folder)


def printable(text: str) -> str:
    """A name that is not UTF-8 must come back from the client as it was sent."""
    return text.encode(errors="backslashreplace").decode()
