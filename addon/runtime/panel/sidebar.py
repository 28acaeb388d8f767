"""The sidebar panel: the prompt field, status, Stop and Undo turn, the chat's latest turn, and the latest receipt."""

from typing import Any

import bpy

from ..common.link import Message, Refusal
from ..service import Service
from . import asking
from .conversation import draw_question, draw_rows, text_column
from .wrapping import draw_wrapped

_MAX_LINES = 12
_MAX_LETTERS = 160
_service: Service


class BURIN_OT_stop(bpy.types.Operator):
    """Stop the running turn. Its finished calls stay, as one undo step"""

    bl_idname = "burin.stop"
    bl_label = "Stop"

    @classmethod
    def poll(cls, _context: Any) -> bool:
        return bool(_service.workspace.turns.running())

    def execute(self, _context: Any) -> Any:
        _service.calls.stop()
        return {"FINISHED"}


class BURIN_OT_undo_turn(bpy.types.Operator):
    """Take back Burin's latest turn"""

    bl_idname = "burin.undo_turn"
    bl_label = "Undo turn"

    @classmethod
    def poll(cls, _context: Any) -> bool:
        return any(turn.status != "undone" for turn in _service.workspace.turns.stepped())

    def execute(self, _context: Any) -> Any:
        try:
            _service.requests.undo(1, force=False)
        except Refusal as refusal:
            others = ", ".join(refusal.wire.get("others", ()))
            remedy = f": {others}. Use Edit > Undo History, or /undo in the chat" if others else ""
            self.report({"WARNING"}, f"Not undone: {refusal}{remedy}")
            return {"CANCELLED"}
        return {"FINISHED"}


class BURIN_PT_status(bpy.types.Panel):
    bl_label = "Burin"
    bl_category = "Burin"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_order = 1  # below the recipes, whose fields would otherwise move whenever the receipt grows

    def draw(self, context: Any) -> None:
        layout, view = self.layout, _service.chats.view
        asking.draw_field(layout, context)
        draw_wrapped(text_column(layout), context, *_status(view))
        buttons = layout.row(align=True)
        buttons.operator(BURIN_OT_stop.bl_idname, icon="CANCEL")
        buttons.operator(BURIN_OT_undo_turn.bl_idname, icon="LOOP_BACK")
        if view and "question" in view:
            draw_question(layout, context, view["question"])
        if view:
            draw_rows(layout, context, view.get("rows", []))
        if turn := _service.workspace.turns.latest:
            receipt = text_column(layout.box())
            receipt.active = turn.status == "applied"
            receipt.label(text=turn.label if receipt.active else f"({turn.status}) {turn.label}", translate=False)
            for line in turn.summary[:_MAX_LINES]:
                draw_wrapped(receipt, context, line[:_MAX_LETTERS])


def _status(view: Message | None) -> tuple[str, str]:
    """Return a text and its icon."""
    if view and "activity" in view:
        return view["activity"], "SORTTIME"
    if running := _service.workspace.turns.running():
        return f"Working: {running[0].prompt[:60]}", "SORTTIME"
    if view is None:
        return "No chat is attached. Run burin in a terminal. What you type here is kept.", "CONSOLE"
    return "Connected", "LINKED"


def tick() -> None:
    """Redraw only the sidebars, so that a streaming answer does not draw the scene again."""
    if not _service.chats.changed:
        return
    _service.chats.changed = False
    areas = [area for window in bpy.context.window_manager.windows for area in window.screen.areas]
    for region in (region for area in areas if area.type == "VIEW_3D" for region in area.regions):
        if region.type == "UI" and region.width > 1:  # a closed one is a pixel wide
            region.tag_redraw()


_CLASSES = (BURIN_OT_stop, BURIN_OT_undo_turn, BURIN_PT_status)


def register(service: Service) -> None:
    global _service
    _service = service
    for kind in _CLASSES:
        bpy.utils.register_class(kind)


def unregister() -> None:
    for kind in _CLASSES:
        if kind.is_registered:
            bpy.utils.unregister_class(kind)
