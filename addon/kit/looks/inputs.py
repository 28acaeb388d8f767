"""Changing a material by the names of its inputs: those of its preset first, then those of its Principled BSDF."""

import math
from typing import Any

import bpy

from ...runtime.common.remedies import fault
from ..base.find import near
from ..trees.linking import feed, is_link
from ..trees.names import sockets, squashed
from ..trees.nodes import RENAMED_SOCKETS, socket, tree_of
from . import groups, presets

_GLOW = 5.0
_SPELLINGS = {
    "colour": "color",
    "colour2": "color2",
    "basecolor": "color",
    "metal": "metallic",
    "metalness": "metallic",
    "opacity": "alpha",
    "glow": "emission",
    "strength": "emissionstrength",
    "coat": "clearcoat",
}


def need_preset(values: dict[str, Any]) -> bool:
    """Whether any of these inputs is one that only a preset has."""
    names = {_SPELLINGS.get(squashed(name), squashed(name)) for name in values}
    return bool(names & {"color2", "scale", "bump", "wear", "wearcolor", "scuffs"})


def change(material: Any, values: dict[str, Any]) -> None:
    preset = groups.preset_node(material)
    shader = next((one for one in tree_of(material).nodes if one.type == "BSDF_PRINCIPLED"), None)
    if shader is None:
        raise fault(
            f"{material.name} has no Principled BSDF",
            for_model=f"change it with kit.nodes({material.name!r})",
            for_person="change it in the Shader Editor",
        )
    own = {one.name: one for one in sockets(shader.inputs)}
    own |= {RENAMED_SOCKETS[name]: one for name, one in own.items() if name in RENAMED_SOCKETS}
    named = own | {"Color": own["Base Color"]} | {one.name: one for one in (preset.inputs if preset else ())}
    targets = {squashed(name): one for name, one in named.items()}
    given = {_SPELLINGS.get(squashed(name), squashed(name)): value for name, value in values.items()}
    if unknown := [name for name in given if name not in targets]:
        listed = f"; its preset has {', '.join(preset.inputs.keys())}" if preset else ""
        raise ValueError(f"{material.name} has no input {unknown[0]!r} ({near(unknown[0], named)}){listed}")

    if preset and "color" in given and not is_link(given["color"]):
        old = tuple(tuple(preset.inputs[name].default_value[:3]) for name in ("Color", "Color 2"))
        main = presets.colour(given["color"])
        if math.dist(main, old[0]) > 1e-5:
            given.setdefault("color2", presets.tinted(old, main, groups.pattern_of(preset))[1])
    if "wearcolor" in given and "scuffs" in targets:  # only patches have that colour
        given.setdefault("scuffs", 0.0)
    glow = given.pop("emission", given.pop("emissioncolor", None))
    if isinstance(glow, (int, float)):  # a strength, for the material's own colour
        given.setdefault("emissionstrength", _GLOW if glow is True else float(glow))
        glow = None
    elif glow is not None and not _glows(shader):
        given.setdefault("emissionstrength", _GLOW)
    if glow is None and given.get("emissionstrength") and not _glows(shader):
        glow = given.get("color", targets["color"].default_value[:3])
    for name, value in (given | ({} if glow is None else {"emission": glow})).items():
        is_colour = targets[name].type == "RGBA" and not is_link(value)
        feed(targets[name], presets.colour(value) if is_colour else value)
    _show(material, shader, targets, given)


def _glows(shader: Any) -> bool:
    colour, strength = socket(shader, "Emission"), socket(shader, "Emission Strength")
    return bool((colour.is_linked or any(colour.default_value[:3])) and strength.default_value)


def _show(material: Any, shader: Any, targets: dict[str, Any], changed: dict[str, Any]) -> None:
    """Keep the viewport, EEVEE's switches, and the values that exporters find behind links in step."""
    if "color" in changed:
        socket(shader, "Base Color").default_value = targets["color"].default_value
        material.diffuse_color[:3] = targets["color"].default_value[:3]
    for name in {"metallic", "roughness"} & changed.keys():
        socket(shader, name.title()).default_value = targets[name].default_value
        setattr(material, name, targets[name].default_value)
    if changed.get("transmission") or changed.get("transmissionweight"):
        material.use_screen_refraction = True
    if "alpha" in changed:
        material.diffuse_color[3] = targets["alpha"].default_value
        if bpy.app.version < (4, 2) and material.blend_method == "OPAQUE":
            material.blend_method = material.shadow_method = "HASHED"
