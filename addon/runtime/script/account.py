"""The account of what one call changed, which ends with keeping all of it or rolling it back."""

from collections.abc import Callable, Container
from dataclasses import replace

import bpy

from ..common.datablocks import uid
from ..common.host import ChangeSummary, Kit
from ..common.link import Message
from ..merge import identities
from ..merge.deltas import Delta
from ..receipt.changes import Change, Receipt
from ..receipt.differences import PRESENT
from ..undo.editor import Editor
from .review import Review, after_rollback, assigned_values, review
from .writes import Writes


class Account:
    def __init__(self, editor: Editor, writes: Writes, kit: Kit) -> None:
        self._editor, self._writes, self._kit = editor, writes, kit
        # What review has found so far.
        self._reviewed: Review | None = None
        # These two are set by settle: what was kept, and whether that needs an undo step.
        self.delta = Delta()
        self.needs_step = False

    def review(self) -> Delta:
        """Add what the noted writes have changed, and return that."""
        self._writes.hints.blocks |= identities.take_written()
        result = review(self._writes, self._editor.ledger)
        if self._reviewed:
            self._reviewed.extend(result)
        else:
            self._reviewed = replace(result, delta=Delta())
            self._reviewed.delta.extend(result.delta)
        return result.delta

    def tidy(self, among: Container[int]) -> Delta:
        """Let the kit finish what the call has done to these datablocks, and return what that changed."""
        changes = self._reviewed.receipt.changes if self._reviewed else {}
        tidied = self._kit.tidy({key: _summarise(change) for key, change in changes.items() if key in among})
        if not tidied:
            return Delta()
        ledger = self._editor.ledger
        bpy.context.view_layer.update()
        before = {key: ledger.records.get(key) for key in map(uid, tidied)}
        ledger.refresh(tidied)  # where new nodes lie is no news, now or at the next call
        ledger.ignore_reports()
        delta = Delta({key: [(old, ledger.records[key])] for key, old in before.items() if old})
        if self._reviewed:
            self._reviewed.delta.extend(delta)
        return delta

    def settle(self, keep: bool, roll_back: Callable[[], bool]) -> Receipt:
        """Keep what the call wrote, or roll it back. Return what is now different."""
        self.review()
        result = self._reviewed or Review(Receipt())
        self._editor.carry(result.carried)
        self.needs_step = result.may_differ or self._editor.stack_has_moved()
        if self.needs_step and not keep:
            assigned = assigned_values(self._writes)
            if roll_back():
                self.needs_step = False
                return after_rollback(result, self._editor.ledger, assigned & assigned_values(self._writes))
        self.delta = result.delta
        return result.receipt

    def finish(self, receipt: Receipt) -> dict[int, Message]:
        """Let the kit tidy what the receipt lists, and return its notes on that."""
        changes = {key: _summarise(change) for key, change in receipt.changes.items()}
        self.tidy(changes)
        return self._kit.annotate(changes) if changes else {}


def _summarise(change: Change) -> ChangeSummary:
    added = tuple(path for path, (old, new) in change.details.items() if old is None and new == PRESENT)
    return ChangeSummary(change.kind, change.verb, tuple(change.details), added)
