"""The add-on's preferences: a port and token that stay, for tunnels made by hand."""

from typing import Any

import bpy

from . import discovery, lifecycle


class BURIN_OT_keep_address(bpy.types.Operator):
    """Keep this port and token across restarts, and copy the token. Press again to forget them"""

    bl_idname = "burin.keep_address"
    bl_label = "Keep port and token"

    def execute(self, context: Any) -> Any:
        endpoint = lifecycle.host().endpoint
        if discovery.kept_address()[0]:
            discovery.address_file().unlink()
        else:
            # Not in the preferences, which people share and which are not owner-only.
            discovery.write_private(discovery.address_file(), {"port": endpoint.port, "token": endpoint.token})
            context.window_manager.clipboard = endpoint.token
            self.report({"INFO"}, "The token for BURIN_TOKEN is on the clipboard")
        return {"FINISHED"}


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__ or ""

    def draw(self, _context: Any) -> None:
        port = discovery.kept_address()[0]
        self.layout.operator(BURIN_OT_keep_address.bl_idname, depress=bool(port))
        if port:
            self.layout.label(text=f"Port {port}. The token is in {discovery.address_file()}", translate=False)


def register() -> None:
    bpy.utils.register_class(BURIN_OT_keep_address)
    bpy.utils.register_class(Preferences)


def unregister() -> None:
    bpy.utils.unregister_class(Preferences)
    bpy.utils.unregister_class(BURIN_OT_keep_address)
