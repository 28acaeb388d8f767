"""What stands behind the sidebar's fields: the recipes as last read, and the changes that wait to be built."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from ..common.link import Message
from ..common.view import redraw
from ..recipes import store, trust
from ..recipes.values import Value
from ..service import Service
from .fields import Fields, Key
from .own_turns import OwnTurns

_MAX_CONFLICTS = 3


class Listed(NamedTuple):
    source: str
    values: dict[str, Value]
    trusted: bool


@dataclass
class Problem:
    """Why the latest change was not built."""

    key: Key
    value: Any
    lines: list[str]
    is_conflict: bool


class Tweaks:
    def __init__(self, service: Service) -> None:
        self.recipes: dict[str, Listed] = {}
        self.problem: Problem | None = None
        self.fields = Fields(self._value, self._want)
        self._service, self._turns = service, OwnTurns(service)
        self._document = service.workspace.document
        # A drag sets a field many times between two ticks, and only the last value is built.
        self._wanted: dict[Key, Any] = {}
        self._forced: Key | None = None
        self._fields_are_stale = False

    def read(self) -> None:
        """Called while drawing, when no property may be registered."""
        self._follow_document()
        known, self.recipes = self.recipes, {}
        for recipe in store.all():
            listed = known.get(recipe.name)
            if not (listed and listed.source == recipe.source):
                listed = Listed(recipe.source, {value.name: value for value in recipe.values}, recipe.trusted)
            elif not listed.trusted:  # the user may have said yes in the chat
                listed = listed._replace(trusted=recipe.trusted)
            self.recipes[recipe.name] = listed
        self._fields_are_stale |= self.recipes != known

    def allow(self, name: str) -> None:
        """Trust the source that the user was shown."""
        if name in self.recipes:
            trust.trust(self.recipes[name].source)
            self.read()

    def overwrite(self) -> None:
        if self.problem and self.problem.is_conflict:
            self._wanted[self.problem.key], self._forced = self.problem.value, self.problem.key

    def tick(self) -> None:
        """A field's setter runs inside Blender's event handling, where undo must not, so building waits until here."""
        self._follow_document()
        if self._wanted and not self._must_wait():
            key = next(iter(self._wanted))
            self._build(key, self._wanted.pop(key))
            self.read()
            redraw()
        if self._fields_are_stale:
            self._fields_are_stale = False
            values = {(name, v.name): v for name, listed in self.recipes.items() for v in listed.values.values()}
            if self.fields.match(values):
                redraw()

    def close(self) -> None:
        self.fields.match({})

    def _follow_document(self) -> None:
        document = self._service.workspace.document
        if self._document != document:
            self._document, self._wanted, self._forced, self.problem = document, {}, None, None

    def _must_wait(self) -> bool:
        # The drag is that of the field itself.
        return self._service.reason_to_wait() not in ("", "dragging")

    def _value(self, key: Key) -> Any:
        recipe, name = key
        value = self.recipes[recipe].values.get(name) if recipe in self.recipes else None
        return self._wanted.get(key, value and value.value)

    def _want(self, key: Key, value: Any) -> None:
        if value != self._value(key):
            self._wanted[key] = value
        else:
            self.problem = None

    def _build(self, key: Key, value: Any) -> None:
        recipe, name = key
        force, self._forced = self._forced == key, None
        # Given no code, the action refuses a recipe that is not trusted.
        call = {"action": "revise", "arguments": {"name": recipe, "values": {name: value}}, "force": force}
        outcome = self._turns.run(f"{recipe}: {name}", f"{name} = {value}", call)
        self.problem = None
        if outcome.get("status") != "ok":
            is_conflict = bool(outcome.get("error", {}).get("conflicts"))
            self.problem = Problem(key, value, [f"{name} = {value} was not built.", *_explain(outcome)], is_conflict)


def _explain(outcome: Message) -> list[str]:
    error = outcome.get("error", {})
    if outcome.get("status") == "blocked":
        return ["The recipe does something that undo cannot take back. Use /tweak in the chat, which can ask you."]
    if outcome.get("status") != "failed":
        return ["It was stopped, or took too long."]
    if conflicts := error.get("conflicts"):
        named = [f"{c['type']} {c['name']}: {c.get('property', '')} {c['reason']}" for c in conflicts[:_MAX_CONFLICTS]]
        return named + [f"And {len(conflicts) - len(named)} more."] * (len(conflicts) > len(named))
    return [f"Line {error['line']}: {error['message']}" if error.get("line") else error["message"]]
