"""Recipes and revisions in an exported script, which runs in a Blender without Burin."""

import contextlib
import random
from collections.abc import Container
from typing import Any

import bpy

from ..common import chance
from ..merge.deltas import Delta
from ..receipt.ledger import Ledger, RescanHints, Scope
from . import store
from .builds import Build
from .rebuilding import Rebuild

_latest: list[Build] = []


def run(code: str, variables: dict[str, Any], name: str = "", replaces_latest: bool = False) -> None:
    recipe = store.find(name) if name else None
    old = store.build_of(recipe) if recipe else _latest[0] if replaces_latest and _latest else None
    rebuild = Rebuild(_PlainCall(variables), old, tagged=bool(name), code=code)
    build = rebuild.run(code, lambda *_: contextlib.nullcontext())
    if name:
        store.save(recipe.name if recipe else name, code, build)
    else:
        _latest[:] = [build]


class _PlainCall:
    # The revision succeeded in the conversation, so the user has already decided any conflict.
    force = True

    def __init__(self, variables: dict[str, Any]) -> None:
        self._variables = variables
        self._ledger = Ledger()
        self._ledger.sync()

    def run_code(self, code: str) -> None:
        try:
            with chance.seeded():
                exec(code, self._variables | {"random": random})
        except SystemExit as error:
            if error.code:
                raise

    def take_stock(self) -> Delta:
        if bpy.context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        receipt, _ = self._ledger.compare(RescanHints(set(self._ledger.records), Scope.EVERYTHING))
        return Delta({key: [self._ledger.before_and_after(key)] for key in receipt.changes})

    def tidy(self, among: Container[int]) -> Delta:
        """No script of an export is tidied."""
        return Delta()
