"""Keys, drivers and NLA strips."""

import math
from collections.abc import Iterator
from typing import Any

from ...runtime.common.datablocks import action_curves, fcurves
from ..base.measure import brief
from .values import all_settings, named_settings, provenance, text_of

_KEYS_PER_LINE = 12
# An object with more curves than this, such as a rig, refers to its action for them.
_MOST_CURVES_INLINE = 24


def animation_of(block: Any, label: str = "") -> Iterator[str]:
    """All that animates a datablock. The label starts each heading."""
    animation = getattr(block, "animation_data", None)
    if animation is None:
        return
    if action := animation.action:
        curves = fcurves(block)
        heading = f"{label}action:{action.name}{provenance(action)}, frames {brief(action.frame_range)}"
        if slot := getattr(animation, "action_slot", None):
            heading += f", slot {slot.identifier}"
        yield f"{heading}, {len(curves)} curves" + (" (frame: value)" if curves else "")
        if len(curves) <= _MOST_CURVES_INLINE:
            yield from map(_curve, curves)
    for curve in animation.drivers:
        yield label + _driver(curve)
    for track in animation.nla_tracks:
        yield f"{label}NLA track {track.name}" + " (muted)" * track.mute + " (solo)" * track.is_solo
        for strip in track.strips:
            shown = "action frame_start frame_end action_frame_start action_frame_end repeat scale blend_type"
            shown += " extrapolation" + " influence" * strip.use_animated_influence
            rare = [name for name in ("blend_in", "blend_out", "use_reverse", "mute") if getattr(strip, name)]
            yield f"  strip {strip.name}: " + ", ".join(named_settings(strip, " ".join([shown, *rare])))


def action_lines(action: Any) -> Iterator[str]:
    """Each curve with its first keys, and only then the later keys, so that a baked action starts with an overview."""
    yield f"frames {brief(action.frame_range)}; keys are frame: value"
    curves = []
    for slot in getattr(action, "slots", None) or [None]:
        if slot:
            yield f"slot {slot.identifier}, used by {', '.join(user.name for user in slot.users()) or 'nothing'}"
        for curve in action_curves(action, slot):
            curves.append((f"{slot.identifier} " if slot else "", curve))
            yield _curve(curve)
    for owner, curve in curves:
        for start in range(_KEYS_PER_LINE, len(curve.keyframe_points), _KEYS_PER_LINE):
            yield f"  {owner}{_channel(curve)} continued: {_keys(curve, start)}"


def _channel(curve: Any) -> str:
    return f"{curve.data_path}[{curve.array_index}]"


def _curve(curve: Any) -> str:
    points = curve.keyframe_points
    facts = [_keys(curve, 0)]
    if len(points) > _KEYS_PER_LINE:
        facts.append(f"{len(points) - _KEYS_PER_LINE} more keys up to frame {brief(points[-1].co.x)}")
    if curve.extrapolation != "CONSTANT":
        facts.append(f"extrapolation {curve.extrapolation}")
    facts += _modifiers(curve) + ["muted"] * curve.mute
    return f"  {_channel(curve)} " + "; ".join(facts)


def _modifiers(curve: Any) -> list[str]:
    return [f"modifier {item.type} {all_settings(item, 'mode_before mode_after')}".strip() for item in curve.modifiers]


def _keys(curve: Any, start: int) -> str:
    keys = curve.keyframe_points[start : start + _KEYS_PER_LINE]
    is_angle = curve.data_path.endswith("rotation_euler")
    texts = [
        f"{brief(key.co.x)}: " + (brief(math.degrees(key.co.y), 2) + "°" if is_angle else text_of(key.co.y))
        for key in keys
    ]
    styles = list(map(_interpolation, keys))
    if len(set(styles)) == 1:
        return "{" + ", ".join(texts) + "} " + styles[0]
    return "{" + ", ".join(f"{text} {style}" for text, style in zip(texts, styles, strict=True)) + "}"


def _interpolation(key: Any) -> str:
    if key.interpolation == "BEZIER":
        handle = key.handle_right_type
        return "BEZIER" if handle == "AUTO_CLAMPED" else f"BEZIER/{handle}"
    return str(key.interpolation if key.easing == "AUTO" else f"{key.interpolation}/{key.easing}")


def _driver(curve: Any) -> str:
    driver = curve.driver
    formula = driver.expression if driver.type == "SCRIPTED" else f"{driver.type} of its variables"
    facts = [f"driver {_channel(curve)} = {formula}", *map(_variable, driver.variables)]
    if curve.keyframe_points and any(key.co.x != key.co.y for key in curve.keyframe_points):
        facts.append(f"mapped through {_keys(curve, 0)}")
    return "; ".join(facts + ["invalid"] * (not driver.is_valid) + ["muted"] * curve.mute)


def _variable(variable: Any) -> str:
    sources = []
    for target in variable.targets:
        parts = [target.id.name if target.id else "nothing"]
        if variable.type == "TRANSFORMS":
            parts += [target.bone_target, target.transform_type, target.transform_space]
        else:
            parts.append(target.data_path if variable.type.endswith("_PROP") else target.bone_target)
        sources.append(" ".join(filter(None, parts)))
    return f"{variable.name} is {variable.type} of {' and '.join(sources)}"
