"""The annotation strokes that the user sees."""

from typing import Any

import bpy


def visible_strokes() -> list[tuple[Any, Any]]:
    """Each layer that shows in this frame, with its strokes."""
    scene: Any = bpy.context.scene
    data = scene.annotation if hasattr(scene, "annotation") else scene.grease_pencil
    found = []
    for layer in data.layers if data else ():
        begun = [frame for frame in layer.frames if frame.frame_number <= scene.frame_current]
        if begun and not layer.annotation_hide:
            found.append((layer, max(begun, key=lambda frame: frame.frame_number).strokes))
    return found
