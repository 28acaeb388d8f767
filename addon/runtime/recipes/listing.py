"""Telling a client the recipes, with their sources and values."""

from ..common.link import Message, Refusal
from . import store, values

_MAX_NAMED = 20


def listed(name: str) -> list[Message]:
    """All of them, or the one with this name."""
    found = store.find(name) if name else None
    if name and not found:
        names = ", ".join(f'"{recipe.name}"' for recipe in store.all()[:_MAX_NAMED]) or "none"
        raise Refusal("no_script", f'there is no recipe "{name[:100]}": this file has {names}')
    recipes = [found] if found else store.all()
    return [recipe.summary() | {"source": recipe.source, "trusted": recipe.trusted} for recipe in recipes]


def with_values_set(code: str, given: Message) -> Message:
    """The code with those values and a list of all its values, or else the problem."""
    try:
        code = values.with_values(code, given)
    except ValueError as error:
        return {"problem": str(error)}
    return {"code": code, "values": [value.as_json() for value in values.parse(code)]}
