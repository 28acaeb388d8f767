"""The sidebar panels: the prompt field, status, Stop and Undo turn, the chat's latest turn, and the latest receipt."""

from typing import Any

import bpy

from ..common.link import Message, Refusal
from ..service import Service
from . import asking
from .conversation import draw_question, draw_receipt, draw_rows
from .wrapping import draw_wrapped, text_column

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


class _InTab:
    """The panels' order keeps the field and a question in sight, however many recipes there are."""

    bl_category = "Burin"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"


class BURIN_PT_status(_InTab, bpy.types.Panel):  # type: ignore[misc]
    bl_label = "Burin"

    def draw(self, context: Any) -> None:
        layout, view = self.layout, _service.chats.view
        asking.draw_field(layout, context)
        draw_wrapped(text_column(layout), context, *_status(view))
        buttons = layout.row(align=True)
        buttons.operator(BURIN_OT_stop.bl_idname, icon="CANCEL")
        buttons.operator(BURIN_OT_undo_turn.bl_idname, icon="LOOP_BACK")
        if view and "question" in view:
            draw_question(layout, context, view["question"], can_click=not _service.comparison.is_showing)


class BURIN_PT_turn(_InTab, bpy.types.Panel):  # type: ignore[misc]
    bl_label = "Latest turn"
    bl_order = 1

    @classmethod
    def poll(cls, _context: Any) -> bool:
        return bool(_rows())

    def draw(self, context: Any) -> None:
        draw_rows(self.layout, context, _rows())


class BURIN_PT_receipt(_InTab, bpy.types.Panel):  # type: ignore[misc]
    bl_label = "Receipt"
    bl_order = 3  # below the recipes, whose fields would otherwise move in the middle of a drag

    @classmethod
    def poll(cls, _context: Any) -> bool:
        return _service.workspace.turns.latest is not None

    def draw(self, context: Any) -> None:
        if turn := _service.workspace.turns.latest:
            draw_receipt(self.layout, context, turn)


def _rows() -> list[Message]:
    rows: list[Message] = (_service.chats.view or {}).get("rows", [])
    return rows


def _status(view: Message | None) -> tuple[str, str]:
    """Return a text and its icon."""
    if view and "question" in view:
        return "Waiting for you", "PAUSE"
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


_CLASSES = (BURIN_OT_stop, BURIN_OT_undo_turn, BURIN_PT_status, BURIN_PT_turn, BURIN_PT_receipt)


def register(service: Service) -> None:
    global _service
    _service = service
    for kind in _CLASSES:
        bpy.utils.register_class(kind)


def unregister() -> None:
    for kind in _CLASSES:
        if kind.is_registered:
            bpy.utils.unregister_class(kind)
