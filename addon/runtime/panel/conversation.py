"""Drawing what the chat sends: its question, and the rows of its latest turn. The chat has worded them."""

from typing import Any

from ..common.link import Message
from .asking import BURIN_OT_answer
from .wrapping import draw_wrapped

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
_LINE_HEIGHT = 0.8


def text_column(layout: Any) -> Any:
    column = layout.column(align=True)
    column.scale_y = _LINE_HEIGHT
    return column


def draw_question(layout: Any, context: Any, question: Message) -> None:
    box = layout.box()
    draw_wrapped(text_column(box), context, question.get("text", ""), "QUESTION")
    buttons = box.column(align=True)
    for index, label in enumerate(question.get("buttons", ())):
        button = buttons.operator(BURIN_OT_answer.bl_idname, text=label, translate=False)
        button.question, button.button = question["id"], index


def draw_rows(layout: Any, context: Any, rows: list[Message]) -> None:
    for row in rows:
        column = text_column(layout)
        column.alert = row["kind"] == "failure"
        column.active = row["kind"] not in ("queued", "notice")
        draw_wrapped(column, context, row["text"], _ICONS.get(row["kind"], "NONE"))
