"""Burin's add-on: listens on loopback, and runs the code that the burin program sends."""

bl_info = {
    "name": "Burin",
    "description": "Lets the Burin terminal chat drive this Blender, one undo step per turn",
    "author": "The Burin authors",
    "version": (0, 0, 0),  # the program writes its own version here
    "blender": (3, 4, 0),
    "location": "3D View > Sidebar > Burin",
    "category": "Interface",
}


def register() -> None:
    # Imported here, so that the modules that need no Blender can be tested without one.
    import bpy

    from . import lifecycle, preferences

    preferences.register()
    # A render farm's Blender also loads enabled add-ons, and must not open a port.
    if not bpy.app.background:
        lifecycle.start()


def unregister() -> None:
    from . import lifecycle, preferences

    preferences.unregister()
    lifecycle.stop()
