"""What the user sends to the chat from Blender: a prompt, from the field or its shortcut, and answers."""

import sys
import time
from types import SimpleNamespace
from typing import Any

import bpy

from ..common.view import redraw, view3d
from ..service import Service

_FIELD = "burin_prompt"
# Where the field's state lives, so that it outlasts a runtime and is no part of any file.
_STATE = "burin_prompt_field"
_KEYMAP = "3D View"
_REVEAL_SECONDS = 2.0
_service: Service
_last_key = ""
_reveal_until = 0.0


def _is_from_user(frames_of_ours: int) -> bool:
    """Blender calls straight in for a click or a key. A script, or a timer that it left, is further up the stack."""
    return not _service.calls.running and sys._getframe(frames_of_ours).f_back is None


def _field_state() -> SimpleNamespace:
    state: SimpleNamespace = vars(sys).setdefault(_STATE, SimpleNamespace(text="", on_edit=None))
    return state


def _on_edit(text: str) -> None:
    """Blender sets the field on Enter, but also on a click elsewhere, which must not send half a sentence."""
    if not _is_from_user(frames_of_ours=2):
        return
    _field_state().text = text
    bpy.ops.burin.note_key("INVOKE_DEFAULT")  # type: ignore[attr-defined]
    if _last_key in ("RET", "NUMPAD_ENTER"):
        _send()


def _send() -> None:
    global _reveal_until
    state = _field_state()
    if not state.text.strip():
        return
    if _service.chats.send_prompt(state.text):
        state.text = ""
    _reveal_until = time.monotonic() + _REVEAL_SECONDS
    redraw()


class BURIN_OT_note_key(bpy.types.Operator):
    """Only an operator is told which key or button was pressed last"""

    bl_idname = "burin.note_key"
    bl_label = "Note the last key"
    bl_options = {"INTERNAL"}  # noqa: RUF012

    def invoke(self, _context: Any, event: Any) -> Any:
        global _last_key
        _last_key = event.type
        return {"CANCELLED"}


class BURIN_OT_send(bpy.types.Operator):
    """Send the prompt to the chat. During a turn it is queued"""

    bl_idname = "burin.send"
    bl_label = "Send"
    bl_options = {"INTERNAL"}  # noqa: RUF012

    def execute(self, _context: Any) -> Any:
        if not _is_from_user(frames_of_ours=1):
            self.report({"ERROR"}, "Only the user can send a prompt")
            return {"CANCELLED"}
        _send()
        return {"FINISHED"}


class BURIN_OT_answer(bpy.types.Operator):
    """Give this answer to the chat's question"""

    bl_idname = "burin.answer"
    bl_label = "Answer"
    bl_options = {"INTERNAL"}  # noqa: RUF012

    question: bpy.props.StringProperty()  # type: ignore[valid-type]
    button: bpy.props.IntProperty()  # type: ignore[valid-type]

    def execute(self, _context: Any) -> Any:
        if not _is_from_user(frames_of_ours=1):
            self.report({"ERROR"}, "Only the user can answer a question")
            return {"CANCELLED"}
        _service.chats.answer(self.question, self.button)
        return {"FINISHED"}


class BURIN_PT_ask(bpy.types.Panel):
    """The field under the mouse. No region lists a header's panels, so only the shortcut shows it."""

    bl_label = "Ask Burin"
    bl_space_type = "TOPBAR"
    bl_region_type = "HEADER"
    bl_ui_units_x = 22

    def draw(self, context: Any) -> None:
        self.layout.label(text=_heading())
        row = self.layout.row()
        row.activate_init = True
        row.prop(context.window_manager, _FIELD, text="")


def _heading() -> str:
    if _service.chats.view is None:
        return "No chat is attached. Run burin in a terminal."
    tab = bpy.types.Region.bl_rna.properties.get("active_panel_category")
    return "Ask Burin" if tab else "Ask Burin. The answer comes in the sidebar's Burin tab."


def draw_field(layout: Any, context: Any) -> None:
    row = layout.row(align=True)
    hint = {"placeholder": "Ask Burin"} if bpy.app.version >= (4, 1) else {}
    row.prop(context.window_manager, _FIELD, text="", **hint)
    row.operator(BURIN_OT_send.bl_idname, text="", icon="PLAY")


def tick() -> None:
    """Open the Burin tab after a prompt. The tab can be chosen only once the sidebar has been drawn."""
    global _reveal_until
    if time.monotonic() > _reveal_until or not (area := view3d().get("area")):
        return
    if not area.spaces.active.show_region_ui:
        with bpy.context.temp_override(**view3d()):
            area.spaces.active.show_region_ui = True
    region = next(region for region in area.regions if region.type == "UI")
    try:
        region.active_panel_category = "Burin"
    except (AttributeError, TypeError):  # not drawn yet, or a Blender that cannot choose a tab
        return
    region.tag_redraw()
    _reveal_until = 0.0


def _register_field() -> None:
    """The property stays registered: a field that is being typed in points at it, also while runtimes change."""
    state = _field_state()
    state.on_edit = _on_edit
    if hasattr(bpy.types.WindowManager, _FIELD):
        return
    field = bpy.props.StringProperty(  # type: ignore[func-returns-value]
        name="Ask Burin",
        description="Enter sends this to the chat. Ctrl+Alt+J opens the field under the mouse",
        options={"SKIP_SAVE"},
        get=lambda _owner: state.text,
        set=lambda _owner, text: state.on_edit(text) if state.on_edit else None,
    )
    setattr(bpy.types.WindowManager, _FIELD, field)


def _shortcuts() -> Any:
    """The add-ons' keys for the 3D view, or None in a Blender without a window."""
    keys = None if bpy.app.background else bpy.context.window_manager.keyconfigs.addon
    return keys.keymaps.new(_KEYMAP, space_type="VIEW_3D").keymap_items if keys else None


_CLASSES = (BURIN_OT_note_key, BURIN_OT_send, BURIN_OT_answer, BURIN_PT_ask)


def register(service: Service) -> None:
    global _service
    _service = service
    for kind in _CLASSES:
        bpy.utils.register_class(kind)
    _register_field()
    if (shortcuts := _shortcuts()) is not None:
        options = shortcuts.new("wm.call_panel", "J", "PRESS", ctrl=True, alt=True).properties
        options.name, options.keep_open = BURIN_PT_ask.__name__, False


def unregister() -> None:
    _field_state().on_edit = None
    shortcuts = _shortcuts()
    for item in list(shortcuts or ()):
        if item.idname == "wm.call_panel" and item.properties.name == BURIN_PT_ask.__name__:
            shortcuts.remove(item)
    for kind in _CLASSES:
        if kind.is_registered:
            bpy.utils.unregister_class(kind)
