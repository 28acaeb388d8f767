"""Writing one channel's keys."""

from typing import Any

import bpy

from ...runtime.common.datablocks import fcurves
from ..placement.keyed import unshare_action
from ..trees.values import colour, fitted
from . import timing
from .channels import Channel


def write_keys(channel: Channel, track: dict[float, Any], ease: Any = "BEZIER", cycle: Any = False) -> None:
    """Key {frame: value}, and leave the property as it is at the present frame."""
    owner, name, component = channel
    if isinstance(owner, bpy.types.NodeSocket) and not owner.is_output and owner.is_linked:
        raise ValueError(f"{owner.name} is linked, so keys would not show: key an input of the node that feeds it")
    unshare_action(owner.id_data)
    track = {frame: _fitted(channel, track[frame]) for frame in sorted(track)}
    for frame, value in track.items():
        _make_room(channel, value)
        channel.write(value)
        owner.keyframe_insert(name, index=component, frame=frame)
    is_switch = isinstance(channel.read(), (bool, str))
    for curve in _curves(channel):
        timing.shape(curve, track, "CONSTANT" if is_switch else ease, cycle)
    show_present(channel)


def _fitted(channel: Channel, value: Any) -> Any:
    rule = channel.owner.bl_rna.properties.get(channel.name)
    if rule is None or channel.component >= 0:
        return value
    if getattr(rule, "array_length", 0) == 3 and rule.subtype.startswith("COLOR"):
        return colour(value)[:3]
    return fitted(rule, value)


def _make_room(channel: Channel, value: Any) -> None:
    """A shape key silently keeps its value within its slider's range."""
    block = channel.owner
    if isinstance(block, bpy.types.ShapeKey) and channel.name == "value":
        block.slider_min, block.slider_max = min(block.slider_min, value), max(block.slider_max, value)


def _curves(channel: Channel) -> list[Any]:
    path, curves = channel.path, fcurves(channel.owner.id_data)
    return [curve for curve in curves if curve.data_path == path and channel.component in (-1, curve.array_index)]


def show_present(channel: Channel) -> None:
    """Otherwise the last value keyed stays until the frame changes, and misleads the rest of the script."""
    is_array = not isinstance(channel.read(), (str, int, float))
    for curve in _curves(channel):
        part = channel._replace(component=curve.array_index) if is_array else channel
        held, present = part.read(), curve.evaluate(bpy.context.scene.frame_current)
        if isinstance(held, str):
            items = part.owner.bl_rna.properties[part.name].enum_items
            part.write(next((item.identifier for item in items if item.value == present), held))
        else:
            part.write(type(held)(present))
