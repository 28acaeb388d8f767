"""Keeping the user's input from Blender, except for what moves the view."""

from typing import Any

import bpy

# The starts of the names of events that cannot edit.
_MOVES_VIEW = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF_MOTION", "MOUSEROTATE", "MOUSESMARTZOOM", "NUMPAD_")
_HELD_KEYS = ("SHIFT", "CTRL", "ALT", "OSKEY")
_NO_INPUT = ("MOUSEMOVE", "INBETWEEN_MOUSEMOVE", "TIMER", "WINDOW_DEACTIVATE", "NONE")


class InputLock:
    held: "InputLock | None" = None

    def __init__(self) -> None:
        self.user_wants_out = False
        if bpy.app.background:
            return
        InputLock.held = self
        operator: Any = BURIN_OT_lock_input
        if not operator.is_registered:
            bpy.utils.register_class(operator)
        for window in bpy.context.window_manager.windows:
            with bpy.context.temp_override(window=window):
                bpy.ops.burin.lock_input("INVOKE_DEFAULT")  # type: ignore[attr-defined]

    def say(self, text: str | None) -> None:
        """Put text in the place of each 3D view's header."""
        for window in bpy.context.window_manager.windows if InputLock.held is self else ():
            for area in window.screen.areas:
                if area.type == "VIEW_3D":
                    area.header_text_set(text)

    def release(self) -> None:
        self.say(None)
        InputLock.held = None

    def lets_through(self, window: Any, event: Any) -> bool:
        if event.type.startswith(_NO_INPUT) or event.type.endswith(_HELD_KEYS):
            return True
        # Elsewhere the wheel can change a value.
        if event.type.startswith(_MOVES_VIEW) and _is_over_view(window, event) and not _edits_with_ctrl(event):
            return True
        self.user_wants_out |= event.value == "PRESS"
        return False


def _edits_with_ctrl(event: Any) -> bool:
    """Such as Ctrl+Numpad 0, which sets the camera, and Ctrl+wheel over a field of the sidebar."""
    return bool(event.ctrl) and event.type != "MIDDLEMOUSE"


def _is_over_view(window: Any, event: Any) -> bool:
    return any(
        area.type == "VIEW_3D"
        and 0 <= event.mouse_x - area.x < area.width
        and 0 <= event.mouse_y - area.y < area.height
        for area in window.screen.areas
    )


class BURIN_OT_lock_input(bpy.types.Operator):
    """It stays registered: unregistering a running operator leaves a hole in the window's list of them."""

    bl_idname = "burin.lock_input"
    bl_label = "Compare"
    bl_options = {"INTERNAL"}  # noqa: RUF012

    def invoke(self, context: Any, _event: Any) -> Any:
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> Any:
        if InputLock.held is None:
            return {"CANCELLED", "PASS_THROUGH"}
        return {"PASS_THROUGH"} if InputLock.held.lets_through(context.window, event) else {"RUNNING_MODAL"}
