"""The sidebar panel: status, the latest receipt, Stop and Undo turn."""

from typing import Any

import bpy

from ..common.link import Refusal
from ..service import Service

_MAX_LINES = 12
_service: Service


class BURIN_OT_stop(bpy.types.Operator):
    """Stop the running turn. Its finished calls stay, as one undo step"""

    bl_idname = "burin.stop"
    bl_label = "Stop"

    @classmethod
    def poll(cls, _context: Any) -> bool:
        return bool(_service.turns.running())

    def execute(self, _context: Any) -> Any:
        _service.stop()
        return {"FINISHED"}


class BURIN_OT_undo_turn(bpy.types.Operator):
    """Take back Burin's latest turn"""

    bl_idname = "burin.undo_turn"
    bl_label = "Undo turn"

    @classmethod
    def poll(cls, _context: Any) -> bool:
        return any(turn.status != "undone" for turn in _service.turns.stepped())

    def execute(self, _context: Any) -> Any:
        try:
            _service.undo(1, force=False)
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

    def draw(self, _context: Any) -> None:
        layout = self.layout
        if running := _service.turns.running():
            layout.label(text=f"Working: {running[0].prompt[:60]}", icon="SORTTIME", translate=False)
        elif _service.endpoint.clients:
            layout.label(text="Connected", icon="LINKED")
        else:
            layout.label(text="Run burin in a terminal", icon="CONSOLE")
        buttons = layout.row(align=True)
        buttons.operator(BURIN_OT_stop.bl_idname, icon="CANCEL")
        buttons.operator(BURIN_OT_undo_turn.bl_idname, icon="LOOP_BACK")
        if turn := _service.turns.latest:
            receipt = layout.box().column(align=True)
            receipt.active = turn.status == "applied"
            receipt.label(text=turn.label if receipt.active else f"({turn.status}) {turn.label}", translate=False)
            for line in turn.summary[:_MAX_LINES]:
                receipt.label(text=line, translate=False)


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
