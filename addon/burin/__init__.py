"""Burin's endpoint: runs a client's calls in Blender, one undo step per turn."""

import bpy

from . import lifecycle, preferences

bl_info = {
    "name": "Burin",
    "description": "Lets the Burin terminal chat drive this Blender, one undo step per turn",
    "author": "The Burin authors",
    "version": (0, 2, 0),
    "blender": (3, 4, 0),
    "location": "3D View > Sidebar > Burin",
    "category": "Interface",
}


def register() -> None:
    preferences.register()
    # A render farm's Blender also loads enabled add-ons, and must not open a port.
    if not bpy.app.background:
        lifecycle.start()


def unregister() -> None:
    preferences.unregister()
    lifecycle.stop()
