"""Setting keyframes."""

import re
from collections.abc import Mapping
from typing import Any

import bpy

from ...runtime.common import datablocks
from ..base.bones import some_bones
from ..base.find import an_object
from ..placement.space import triple
from ..trees.expressions import Node
from . import channels, timing, transforms
from .channels import Channel
from .waves import Wave, sampled
from .writing import write_keys

_TRANSFORM = re.compile(r"(at|move|rot|r)?[._ ]?([xyz])?")
_VISIBILITY = {"visible": False, "show": False, "hide": True, "hidden": True}


def fcurves(block: Any) -> list[Any]:
    """The F-curves that animate an object or any other datablock."""
    return datablocks.fcurves(an_object(block))


def keys(
    owner: Any,
    path: Any = None,
    values: Any = None,
    interpolation: Any = "BEZIER",
    *,
    ease: Any = None,
    cycle: Any = False,
    bone: Any = None,
    stagger: float = 0,
    extend: bool = False,
    **named: Any,
) -> Any:
    """Key properties with {frame: value}, on one owner or on several, each `stagger` frames after the last."""
    tracks = {**(path if isinstance(path, Mapping) else {path: values} if path else {}), **named}
    if not tracks or not all(
        isinstance(name, str) and isinstance(track, (Mapping, Wave)) and track for name, track in tracks.items()
    ):
        raise ValueError("give each property as {frame: value} or a wave, as in keys(obj, z={1: 0, 24: 2})")
    waves = sampled({name: track for name, track in tracks.items() if isinstance(track, Wave)})
    others = {name: track for name, track in tracks.items() if name not in waves}
    is_single = isinstance(owner, (str, Node, bpy.types.bpy_struct))
    given = [_an_owner(one) for one in ([owner] if is_single else owner)]
    owners = [one for rig in given for one in some_bones(rig, bone)] if bone else given
    for place, one in enumerate(owners):
        keyed = [(*found, ease or interpolation, cycle) for found in _resolve(one, others)]
        waving = [(*found, "BEZIER", cycle or True) for found in _resolve(one, waves)]
        if {channel for channel, *_ in keyed} & {channel for channel, *_ in waving}:
            raise ValueError("a wave and other keys would set the same channel: put one on a parent, from kit.group")
        for channel, track, easing, repeats in keyed + waving:
            delayed = {frame + place * stagger: value for frame, value in track.items()}
            write_keys(channel, delayed, easing, repeats)
            if extend:
                timing.extend_scene(delayed)
    return given[0] if is_single else given


def _an_owner(wanted: Any) -> Any:
    if isinstance(wanted, Node):
        return wanted.socket if wanted.node.type in ("VALUE", "RGB") else wanted.node
    if isinstance(wanted, str) and wanted not in bpy.data.objects:
        for blocks in (bpy.data.materials, bpy.data.worlds):
            if wanted in blocks:
                return blocks[wanted]
    return an_object(wanted)


def _resolve(owner: Any, tracks: dict[str, Any]) -> list[tuple[Channel, Any]]:
    """The channels behind these names, with values in Blender's own space and units."""
    found: list[tuple[Channel, Any]] = []
    moves, turns = {}, {}
    for name, track in tracks.items():
        short = _TRANSFORM.fullmatch(name.lower())
        if short and name and isinstance(owner, (bpy.types.Object, bpy.types.PoseBone)):
            is_turn = short[1] in ("rot", "r")
            for axis, part in ({"xyz".index(short[2]): track} if short[2] else _by_axis(track, is_turn)).items():
                if is_turn:
                    turns[axis] = part
                else:
                    moves[axis] = transforms.from_here(owner, axis, part) if short[1] == "move" else part
        elif name.lower() in _VISIBILITY and isinstance(owner, bpy.types.Object):
            hidden = {frame: bool(value) == _VISIBILITY[name.lower()] for frame, value in track.items()}
            found += [(Channel(owner, switch), hidden) for switch in ("hide_viewport", "hide_render")]
        else:
            found.append((channels.find(owner, name), track))
    if moves:
        found += transforms.locations(owner, moves)
    if turns:
        found += transforms.rotations(owner, turns)
    return found


def _by_axis(track: dict[float, Any], is_turn: bool) -> transforms.Tracks:
    """A lone angle turns about Z, and any other lone number counts for all axes."""
    are_numbers = [isinstance(value, (int, float)) for value in track.values()]
    if is_turn and all(are_numbers):
        return {2: track}
    vectors = {
        frame: (0, 0, value) if is_turn and is_number else triple(value, "a key")
        for (frame, value), is_number in zip(track.items(), are_numbers, strict=True)
    }
    return {axis: {frame: vector[axis] for frame, vector in vectors.items()} for axis in range(3)}
