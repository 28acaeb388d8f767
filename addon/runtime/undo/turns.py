"""Turns, and which undo steps belong to each."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..common.link import Client, Message, Refusal
from ..files.backups import Entry, Store
from ..merge.deltas import Delta
from ..merge.stages import Stage
from ..receipt.changes import Receipt
from .steps import Stack, Step, fit_label

MAX_TURNS = 256  # Blender's own limit on undo steps


@dataclass(eq=False)
class Turn:
    id: str
    prompt: str
    client: Client | None
    label: str = ""
    receipt: Receipt = field(default_factory=Receipt)
    delta: Delta = field(default_factory=Delta)
    stages: list[Stage] = field(default_factory=list)
    by_others: Receipt = field(default_factory=Receipt)
    notes: dict[int, Message] = field(default_factory=dict)
    # Steps that one of Blender's operators pushed on its own in the middle of a call.
    strays: set[Step] = field(default_factory=set)
    status: str = ""  # "applied", "partly undone" or "undone", once it has a step
    ended: str = ""  # why it takes no more calls
    reverts: str = ""  # the id of the turn that it takes back
    failed_batch: object = None
    summary: list[str] = field(default_factory=list)
    outside: list[Message] = field(default_factory=list)  # its effects that undo cannot take back
    # What its scripts did to files, the copies, and the images that had unsaved pixels before.
    changed_files: list[Entry] = field(default_factory=list)
    store: Store = field(default_factory=Store)
    painted: set[str] = field(default_factory=set)
    # The id of the request whose script waits for an answer, and the answer once it has come.
    asking: object = None
    answer: Message | None = None

    def add_notes(self, notes: dict[int, Message]) -> None:
        """Faults, keys and links are about one call. Units and settings add up, and the rest is replaced."""
        for key, note in notes.items():
            kept = self.notes.setdefault(key, {})
            merged = {name: kept.get(name, {}) | note[name] for name in ("units", "settings") if name in note}
            kept.update(note | merged)
            for name in ("faults", "keys", "links"):
                kept.pop(name, None)
            if "bounds" in note and "floats" not in note:
                kept.pop("floats", None)

    def owns(self, step: Step) -> bool:
        return step.name == self.label or step in self.strays

    def positions(self, stack: Stack) -> list[int]:
        return [index for index, step in enumerate(stack.steps) if self.owns(step)]


class Turns:
    def __init__(self) -> None:
        self._turns: dict[str, Turn] = {}
        self.numbered = 0
        self.latest: Turn | None = None
        # What others changed since a turn last ended, for the next prompt.
        self.meanwhile = Receipt()

    def begin(self, turn_id: str, prompt: str, client: Client) -> Turn:
        turn = self._turns[turn_id] = Turn(turn_id, prompt, client)
        if len(self._turns) > MAX_TURNS:
            idle = [old for old in self._turns.values() if old.client is None]
            if idle:
                del self._turns[next((old for old in idle if not old.status), idle[0]).id]
        return turn

    def get(self, turn_id: object) -> Turn:
        turn = self._turns.get(str(turn_id))
        if turn is None:
            raise Refusal("no_turn", "this Blender does not know the turn")
        return turn

    def label(self, turn: Turn) -> str:
        """Numbered, because Blender would merge two turns with one label."""
        if not turn.label:
            self.numbered += 1
            turn.label = fit_label(f"Burin {self.numbered}: {turn.prompt[:200]}")
        return turn.label

    def start_over(self, turn: Turn) -> None:
        """For a turn whose steps are gone, with all that they did."""
        turn.status, turn.receipt, turn.delta, turn.notes, turn.strays = "", Receipt(), Delta(), {}, set()
        turn.stages = []
        if self.latest is turn:
            self.latest = next((other for other in reversed(self.stepped()) if other.status != "undone"), None)

    def running(self) -> list[Turn]:
        return [turn for turn in self._turns.values() if turn.client and not turn.ended]

    def unfinished(self) -> list[Turn]:
        """Those whose client has yet to collect the receipt, stopped ones too."""
        return [turn for turn in self._turns.values() if turn.client]

    def adopt(self, turns: Iterable[Turn], latest: str | None, numbered: int) -> None:
        """Take over the turns of an earlier runtime."""
        self._turns = {turn.id: turn for turn in turns}
        self.latest, self.numbered = self._turns.get(latest or ""), numbered

    def among(self, turn_ids: list[object]) -> list[Turn]:
        """Oldest first."""
        return [turn for turn in self._turns.values() if turn.id in turn_ids]

    def stepped(self) -> list[Turn]:
        return [turn for turn in self._turns.values() if turn.status]

    def ahead(self, stack: Stack) -> list[Turn]:
        """Those that a redo can bring back."""
        return [turn for turn in self.stepped() if max(turn.positions(stack), default=-1) > stack.active]

    def end(self, turn: Turn, reason: str) -> None:
        if not turn.ended:
            turn.ended = reason
            if turn.client:
                turn.client.send({"event": "ended", "turn": turn.id, "reason": reason})

    def end_all(self, reason: str) -> None:
        for turn in self._turns.values():
            self.end(turn, reason)

    def release(self, client: Client) -> None:
        for turn in self._turns.values():
            if turn.client is client:
                turn.client = None

    def follow(self, stack: Stack) -> None:
        """A turn whose steps have left the stack keeps the status that it had."""
        for turn in self.stepped():
            if positions := turn.positions(stack):
                applied = sum(position <= stack.active for position in positions)
                turn.status = "applied" if applied == len(positions) else "partly undone" if applied else "undone"

    def forget_steps(self) -> None:
        self.latest, self.meanwhile = None, Receipt()
        for turn in self._turns.values():
            turn.status = ""
