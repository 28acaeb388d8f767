"""Finding the property that a short name such as "energy", "roughness" or "Smile" means."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy

from ..base.find import near
from ..trees.names import squashed
from ..trees.nodes import RENAMED_SOCKETS, sockets

_OTHER_NAMES = {
    "loc": ["location"],
    "rotation": ["rotation_euler"],
    "power": ["energy"],
    "strength": ["energy", "Emission Strength"],
    "color": ["Base Color"],
    "colour": ["color", "Base Color"],
    "focallength": ["lens"],
}
_COMPONENT = re.compile(r"(.+?)(?:[._ ]([xyz])|\[(\d+)\])", re.IGNORECASE)
_LAST_STEP = re.compile(r'(.*?)\.?(\["[^"]*"\]|\w+)')


class Channel(NamedTuple):
    """A property, or one component of it. The name of a custom property is in brackets, as in a path."""

    owner: Any
    name: str
    component: int = -1

    @property
    def path(self) -> str:
        if not self.name.startswith("["):
            return str(self.owner.path_from_id(self.name))
        return self.name if isinstance(self.owner, bpy.types.ID) else str(self.owner.path_from_id() + self.name)

    def read(self) -> Any:
        value = self.owner.path_resolve(self.name)
        return value[self.component] if self.component >= 0 else value

    def write(self, value: Any) -> None:
        if self.component >= 0:
            self.owner.path_resolve(self.name)[self.component] = value
        elif self.name.startswith("["):
            self.owner[self.name[2:-2]] = float(value) if isinstance(self.read(), float) else value
        else:
            setattr(self.owner, self.name, value)


def find(owner: Any, name: str) -> Channel:
    if channel := _by_path(owner, name) or _by_name(owner, name):
        return channel
    if part := _COMPONENT.fullmatch(name):
        whole = find(owner, part[1])
        component = "xyz".index(part[2].lower()) if part[2] else int(part[3])
        return whole._replace(component=component + (bool(part[2]) and whole.name == "rotation_quaternion"))
    labels = [label for label, _ in _channels(owner)]
    raise ValueError(
        f"{getattr(owner, 'name', 'this')} has nothing named {name!r} to key ({near(name, labels)}): "
        "use at, x, rot, rz, scale, or the name of a property, input or shape key"
    )


def _by_path(owner: Any, path: str) -> Channel | None:
    steps = _LAST_STEP.fullmatch(path)
    # An object's own colour shows only in one mode of the viewport; people mean its light's or its material's.
    if not steps or (path == "color" and isinstance(owner, bpy.types.Object) and _by_name(owner, path)):
        return None
    try:
        holder = owner.path_resolve(steps[1]) if steps[1] else owner
        holder.path_resolve(steps[2])
    except (ValueError, AttributeError):
        return None
    is_shaded = isinstance(holder, (bpy.types.Material, bpy.types.World)) and holder.node_tree
    if not isinstance(holder, bpy.types.bpy_struct) or (is_shaded and not steps[1] and _by_name(owner, path)):
        return None
    return Channel(holder, steps[2])


def _by_name(owner: Any, name: str) -> Channel | None:
    channels: dict[str, Channel] = {}
    for label, channel in _channels(owner):
        channels.setdefault(squashed(label), channel)
    spellings = [name, *_OTHER_NAMES.get(squashed(name), ())]
    return next((channels[squashed(one)] for one in spellings if squashed(one) in channels), None)


def _channels(owner: Any) -> Iterator[tuple[str, Channel]]:
    """All that can be keyed on the owner and its parts, the likeliest meaning of a name first."""
    is_object = isinstance(owner, bpy.types.Object)
    if isinstance(owner, (bpy.types.ID, bpy.types.PoseBone)):
        yield from ((name, Channel(owner, f'["{name}"]')) for name in owner.keys())
    for block in getattr(getattr(owner.data if is_object else owner, "shape_keys", None), "key_blocks", ()):
        yield block.name, Channel(block, "value")
    if isinstance(owner, bpy.types.Node):
        yield from _inputs(owner)
    elif isinstance(owner, bpy.types.NodesModifier):
        yield from _modifier_inputs(owner)
    elif isinstance(owner, (bpy.types.Material, bpy.types.World)) and owner.node_tree:
        yield from _shader_inputs(owner.node_tree)
    for prop in owner.bl_rna.properties:
        is_keyable = prop.is_animatable and not prop.is_readonly and prop.type in ("FLOAT", "INT", "BOOLEAN", "ENUM")
        if is_keyable and not (is_object and prop.identifier == "color"):
            yield prop.identifier, Channel(owner, prop.identifier)
    if is_object:
        inputs = [modifier for modifier in owner.modifiers if modifier.type == "NODES"]
        materials = [slot.material for slot in owner.material_slots]
        for part in (*inputs, owner.data, getattr(owner.data, "dof", None), *materials, *owner.modifiers):
            yield from _channels(part) if part else ()
        for constraint in owner.constraints:
            yield from _channels(constraint)


def _inputs(node: Any) -> Iterator[tuple[str, Channel]]:
    for one in sockets(node.inputs):
        if hasattr(one, "default_value"):
            for label in (one.name, RENAMED_SOCKETS.get(one.name, one.name)):
                yield label, Channel(one, "default_value")


def _shader_inputs(tree: Any) -> Iterator[tuple[str, Channel]]:
    """The free inputs of the shaders and groups in use, then Value and RGB nodes by label, then linked inputs."""
    used = [node for node in tree.nodes if any(one.is_linked for one in node.outputs)]
    shaders = [node for node in used if node.type == "GROUP" or any(one.type == "SHADER" for one in node.outputs)]
    inputs = [found for node in shaders for found in _inputs(node)]
    yield from (found for found in inputs if not found[1].owner.is_linked)
    for node in used:
        if node.type in ("VALUE", "RGB"):
            yield node.label or node.name, Channel(node.outputs[0], "default_value")
    yield from (found for found in inputs if found[1].owner.is_linked)


def _modifier_inputs(modifier: Any) -> Iterator[tuple[str, Channel]]:
    if not (group := modifier.node_group):
        return
    for item in group.interface.items_tree if hasattr(group, "interface") else group.inputs:
        if getattr(item, "in_out", "INPUT") != "INPUT" or not hasattr(item, "default_value"):
            continue
        if hasattr(modifier, "properties"):
            yield item.name, Channel(getattr(modifier.properties.inputs, item.identifier), "value")
        else:
            yield item.name, Channel(modifier, f'["{item.identifier}"]')
