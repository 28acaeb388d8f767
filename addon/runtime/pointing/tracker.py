"""Which strokes and which place of the 3D cursor are new. None of this is written into the user's file."""

import traceback
from typing import Any

import bpy

from ..common.annotations import visible_strokes
from ..common.host import SCRIPT_FILENAME, CallingTurn
from ..common.link import Message
from .viewpoints import viewpoint

_MOST_MARKS = 24


class Tracker:
    """It keeps marks as plain values.

    A mark has a "kind", its "points", the "view" of a stroke, and a "state": "new", then "shown" to a model, then
    "spent" by a turn. "watched" is False if it was there before Burin was. The kit adds what the mark lies on.
    """

    def __init__(self) -> None:
        self.file_loaded()

    def file_loaded(self) -> None:
        # Erased strokes stay known, since an undo may bring them back.
        self._known: dict[Any, Message] = {}
        self._present: list[Message] = []
        self._last_spent: list[Message] = []
        self._signature: object = None
        self._lent: list[Message] = []
        self._ended_turn = ""

    def hand_over(self) -> Message:
        return {"known": self._known, "last_spent": self._last_spent, "ended_turn": self._ended_turn}

    def take_over(self, records: Message) -> None:
        self._known, self._last_spent, self._signature = records["known"], records["last_spent"], ()
        self._ended_turn = records["ended_turn"]

    def notice(self, state: str = "new") -> None:
        """Record the view of each stroke at once, before the user orbits. With nothing new, this costs little."""
        layers = [strokes for layer, strokes in visible_strokes() if len(strokes) and not layer.is_ruler]
        cursor = bpy.context.scene.cursor.location[:]
        signature = cursor, [(len(strokes), _key(strokes[-1])) for strokes in layers]
        if signature == self._signature:
            return
        facts = {"state": state, "watched": self._signature is not None}
        self._signature = signature
        # A stroke with the placement View sticks to the screen, and so points at nothing.
        drawn = [stroke for strokes in layers for stroke in strokes if _is_in_space(stroke)]
        self._present = [self._stroke_mark(stroke, facts) for stroke in drawn]
        if self._known.get("cursor", {}).get("points") != [cursor]:
            self._known["cursor"] = {"kind": "cursor", "points": [cursor], **facts}
        if any(cursor):
            self._present.append(self._known["cursor"])

    def call_ended(self, turn: CallingTurn | None) -> None:
        self._lent = []
        if turn:
            self.notice("spent")  # a script that moves the cursor or draws is not the user pointing

    def follow(self, edited_last: CallingTurn | None) -> None:
        """An editing turn spends the marks that its model was shown."""
        if edited_last and edited_last.ended and edited_last.id != self._ended_turn:
            self._ended_turn = edited_last.id
            self.spend()

    def _stroke_mark(self, stroke: Any, facts: Message) -> Message:
        key = _key(stroke)
        if key not in self._known:
            points = [point.co.copy() for point in stroke.points]
            mark = {"kind": "stroke", "points": [point[:] for point in points], **facts}
            # What the eraser leaves of a stroke is no new stroke.
            earlier = self._known.values() if facts["watched"] else ()
            whole = next((old for old in earlier if "view" in old and _is_part(mark, old)), None)
            if whole:
                mark |= {name: whole[name] for name in ("view", "state", "watched")}
            else:
                mark["view"] = viewpoint(points)
            self._known[key] = mark
        return self._known[key]

    def _in_state(self, *states: str) -> list[Message]:
        return [mark for mark in self._present if mark["state"] in states][-_MOST_MARKS:]

    def show(self) -> list[Message]:
        """The marks that no turn has dealt with."""
        marks = self._in_state("new", "shown")
        for mark in self._present:
            if mark["state"] != "spent":
                mark["state"] = "spent"  # if it is beyond the limit
        for mark in marks:
            mark["state"] = "shown"
        return marks

    def spend(self) -> None:
        if shown := self._in_state("shown"):
            self._last_spent = shown
            for mark in shown:
                mark["state"] = "spent"

    def for_scripts(self) -> list[Message]:
        """The marks that the model knows of. They outlast their turn, so that "a bit deeper" still works."""
        return self._lent_to_running_line() or self._in_state("shown") or self._in_state("new") or self._last_spent

    def lend(self, groups: list[Message]) -> None:
        """A script that is run again gets the marks that its lines had before, which recipes/marks.py describes."""
        self._lent = groups

    def _lent_to_running_line(self) -> list[Message]:
        if not self._lent:
            return []
        in_script = (line for frame, line in traceback.walk_stack(None) if frame.f_code.co_filename == SCRIPT_FILENAME)
        running = next(in_script, 0)

        def distance(group: Message) -> tuple[bool, int]:
            """A call of several lines runs at its first, and may name the marks further down."""
            return min(((number < running, abs(number - running)) for number, _ in group["lines"]), default=(True, 0))

        marks: list[Message] = min(self._lent, key=distance)["marks"]
        return marks


def _is_in_space(stroke: Any) -> bool:
    return len(stroke.points) > 0 and getattr(stroke, "display_mode", "3DSPACE") == "3DSPACE"


def _is_part(mark: Message, whole: Message) -> bool:
    return mark["points"][0] in whole["points"] and set(mark["points"]) <= set(whole["points"])


def _key(stroke: Any) -> Any:
    points = stroke.points
    return (len(points), points[0].co[:], points[len(points) // 2].co[:], points[-1].co[:]) if len(points) else ()
