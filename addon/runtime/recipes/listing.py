"""Telling a client the recipes, with their sources and values."""

from ..common.link import Message, Refusal
from . import store

_MAX_NAMED = 20


def listed(name: str) -> list[Message]:
    """All of them, or the one with this name."""
    found = store.find(name) if name else None
    if name and not found:
        names = ", ".join(f'"{recipe.name}"' for recipe in store.all()[:_MAX_NAMED]) or "none"
        raise Refusal("no_script", f'there is no recipe "{name[:100]}": this file has {names}')
    recipes = [found] if found else store.all()
    return [recipe.summary() | {"source": recipe.source, "trusted": recipe.trusted} for recipe in recipes]
