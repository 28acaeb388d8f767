"""Equal requests of one script share a material. A later script gets its own, which it is then free to change."""

from typing import Any

import bpy

from ...runtime.common.datablocks import uid
from ..trees.values import plain

_made: dict[str, tuple[str, Any]] = {}


def note(request: str, material: Any) -> None:
    _made[request] = material.name, _state(material)


def find(request: str) -> Any:
    """What this request made before, unless the script has changed it since."""
    name, state = _made.get(request, ("", None))
    material = bpy.data.materials.get(name)
    return material if material and _state(material) == state else None


def forget() -> None:
    _made.clear()


def _state(material: Any) -> Any:
    tree = material.node_tree
    inputs = [plain(getattr(one, "default_value", None)) for node in tree.nodes for one in node.inputs]
    is_keyed = bool(material.animation_data or tree.animation_data)
    return uid(material), material.diffuse_color[:], is_keyed, len(tree.links), inputs
