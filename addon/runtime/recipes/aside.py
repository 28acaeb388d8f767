"""Putting parts out of a script's way, so that it meets the scene as it did the first time."""

import contextlib
from typing import Any

import bpy

from ..common.datablocks import uid
from .homes import Homes
from .keys import TAG, Keys

# The kit finds its materials, lights and the like again by custom properties that start like this.
_MARK = "burin_"


def free_name(block: Any) -> None:
    if not block.library:
        block.name = f"~{uid(block)}"


class Aside:
    """Parts give up their names and the kit's marks, and objects also their collections."""

    def __init__(self, parts: list[Any], homes: Homes) -> None:
        self.names = {uid(block): block.name for block in parts}
        self._marks = {uid(block): _take_marks(block) for block in parts}
        objects = {block for block in parts if isinstance(block, bpy.types.Object)}
        # An object that leaves a view layer loses its selection and its eye there.
        self._in_layers = [
            (uid(scene), layer.name, uid(obj), obj.select_get(view_layer=layer), obj.hide_get(view_layer=layer))
            for scene in bpy.data.scenes
            for layer in scene.view_layers
            for obj in objects.intersection(layer.objects)
        ]
        for obj in objects:
            homes.move(obj, set())
        for block in parts:
            free_name(block)

    def bring_back(self, keys: Keys) -> None:
        """Call this once the objects are in collections again."""
        for number, name in self.names.items():
            if (block := keys.blocks.get(number)) and not block.library:
                block.name = name
                for mark, value in self._marks[number].items():
                    block[mark] = value
        marked = [row for row in self._in_layers if any(row[-2:])]
        if marked:
            bpy.context.view_layer.update()
        for scene_uid, layer_name, number, selected, hidden in marked:
            scene, obj = keys.blocks.get(scene_uid), keys.blocks.get(number)
            if scene and obj and (layer := scene.view_layers.get(layer_name)):
                with contextlib.suppress(RuntimeError):  # the script has moved it out of this layer
                    obj.select_set(selected, view_layer=layer)
                    obj.hide_set(hidden, view_layer=layer)


def _take_marks(block: Any) -> dict[str, Any]:
    names = [name for name in block.keys() if name.startswith(_MARK) and name != TAG and not block.library]
    return {name: block.pop(name) for name in names if isinstance(block[name], (str, int, float))}
