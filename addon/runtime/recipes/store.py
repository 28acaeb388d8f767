"""Recipes in the .blend file. Each is a Text, which holds the source, with the record of its latest build."""

import zlib
from dataclasses import dataclass
from typing import Any

import bpy

from ..common.link import Message
from ..merge.stages import Version
from . import trust, values
from .builds import Build

MAX_NAME_BYTES = 60
_NAME, _RECORD = "burin_recipe", "burin_record"


@dataclass
class Recipe:
    """It holds no reference into Blender."""

    name: str
    source: str

    @property
    def values(self) -> list[values.Value]:
        return values.parse(self.source)

    @property
    def trusted(self) -> bool:
        return trust.is_trusted(self.source)

    def summary(self) -> Message:
        return {"name": self.name, "values": [value.as_json() for value in self.values]}


def all() -> list[Recipe]:
    return [Recipe(text[_NAME], text.as_string()) for text in _texts().values()]


def find(name: str) -> Recipe | None:
    text = _texts().get(folded(name))
    return text and Recipe(text[_NAME], text.as_string())


def build_of(recipe: Recipe) -> Build:
    try:
        return Build.unpack(_texts()[folded(recipe.name)].get(_RECORD, ""))
    except ValueError as error:
        remedy = "To build it anew beside the old parts, run its script under another name."
        raise ValueError(f'The recipe "{recipe.name}" cannot be rebuilt: {error}. {remedy}') from None


def version_of(name: str, build: Build | None = None) -> Version | None:
    """None if there is no such recipe. Without its build, the version serves only for comparing."""
    text = _texts().get(folded(name))
    if text is None:
        return None
    record = zlib.crc32(str(text.get(_RECORD, "")).encode(errors="replace"))
    if build is None:
        return Version(text.as_string(), record)
    return Version(text.as_string(), record, build.surroundings.marks, build.identities)


def save(name: str, source: str, build: Build) -> Any:
    """Return the Text."""
    text = _texts().get(folded(name)) or bpy.data.texts.new(name)
    if text.as_string() != source:
        text.from_string(source)
        text.cursor_set(0)
    text.use_fake_user, text.use_module = True, False  # a module would run when the file is opened
    text[_NAME], text[_RECORD] = name, build.pack()
    return text


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not name.isprintable() or len(name.encode()) > MAX_NAME_BYTES:
        raise ValueError(f"A recipe's name must be plain text of at most {MAX_NAME_BYTES} bytes: give a shorter one.")
    return name


def folded(name: str) -> str:
    """Case and spacing do not tell two names apart."""
    return " ".join(name.casefold().split())


def _texts() -> dict[str, Any]:
    """A copy of a Text has the same properties, and sorts after it. Linked recipes are another file's."""
    found: dict[str, Any] = {}
    texts: Any = bpy.data.texts
    for text in texts:
        name = text.get(_NAME)
        if isinstance(name, str) and name.strip() and not text.library:
            found.setdefault(folded(name), text)
    return found
