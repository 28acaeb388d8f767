"""Drawing what the chat sends: its question, the rows of its latest turn, and a receipt. The chat has worded them."""

from typing import Any

from ..common.link import Message
from ..undo.turns import Turn
from .asking import BURIN_OT_answer
from .wrapping import draw_wrapped, text_column

_ICONS = {
    "prompt": "USER",
    "queued": "TIME",
    "running": "SORTTIME",
    "ok": "CHECKMARK",
    "failed": "X",
    "stopped": "PAUSE",
    "notice": "INFO",
    "failure": "ERROR",
}
_RECEIPT_LINES = 12
_RECEIPT_LETTERS = 160


def draw_question(layout: Any, context: Any, question: Message, can_click: bool) -> None:
    box = layout.box()
    draw_wrapped(text_column(box), context, question.get("text", ""), "QUESTION")
    if not can_click:
        draw_wrapped(text_column(box), context, "Choose in the chat. A click here returns to the present.", "BLANK1")
        return
    buttons = box.column(align=True)
    for index, label in enumerate(question.get("buttons", ())):
        button = buttons.operator(BURIN_OT_answer.bl_idname, text=label, translate=False)
        button.question, button.button = question["id"], index


def draw_rows(layout: Any, context: Any, rows: list[Message]) -> None:
    for row in rows:
        column = text_column(layout)
        column.alert = row["kind"] == "failure"
        column.active = row["kind"] != "queued"
        draw_wrapped(column, context, row["text"], _ICONS.get(row["kind"], "NONE"))


def draw_receipt(layout: Any, context: Any, turn: Turn) -> None:
    column = text_column(layout)
    column.active = turn.status == "applied"
    draw_wrapped(column, context, turn.label if column.active else f"{turn.label} ({turn.status})")
    # What undo cannot take back comes last, and matters most.
    lasting = [line for line in turn.summary if line.startswith("!")][: _RECEIPT_LINES // 2]
    shown = [line for line in turn.summary if not line.startswith("!")][: _RECEIPT_LINES - len(lasting)] + lasting
    for line in shown:
        draw_wrapped(column, context, line if len(line) <= _RECEIPT_LETTERS else line[:_RECEIPT_LETTERS] + "…")
    if len(shown) < len(turn.summary):
        draw_wrapped(column, context, "… (the rest is in the chat)")
