"""Making a material and assigning it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ..base.find import some_objects
from ..trees.nodes import arrange, connect, node, principled, socket
from . import presets, textures
from .patterns import Patterns

_WORDS = "burin_words"  # A name can be changed, or cut short.


def material(
    description: str = "",
    objects: Any = None,
    image: str = "",
    name: str = "",
    slot: int | None = None,
    color: Any = None,
    roughness: float | None = None,
    wear: float | None = None,
    scale: float = 1.0,
) -> Any:
    """Make a material from words, an image or a folder of maps. A larger scale gives a finer pattern."""
    wearers = [obj for given in some_objects(objects) for obj in _wearers(given)]
    recipe = presets.read("" if image else description)
    recipe = recipe.tinted(presets.colour(color)) if color else recipe
    made: Any = bpy.data.materials.new(name or (Path(image).stem if image else description.strip().capitalize()))
    shader = principled(made)
    if image:
        path, has_uv = Path(bpy.path.abspath(image)), all(getattr(obj.data, "uv_layers", True) for obj in wearers)
        if path.is_dir():
            patterns = textures.from_maps(made, textures.find_maps(path), scale, has_uv)
        else:
            patterns = textures.from_picture(made, path, scale, has_uv)
        if color:
            tinted = patterns.mix(1, _feed(shader, "Base Color"), recipe.colours[0], "MULTIPLY")
            connect(shader, {"Base Color": tinted})
        if roughness is not None:
            connect(shader, {"Roughness": patterns.between(_feed(shader, "Roughness"), 0, 1, _around(roughness))})
    else:
        recipe = recipe if roughness is None else replace(recipe, roughness=roughness)
        patterns = _build(made, recipe, scale)
    if amount := recipe.wear if wear is None else wear:
        _wear(patterns, shader, amount, recipe.dirt, 3 / (1 if image else recipe.scale))
    arrange(made.node_tree)
    made.use_fake_user = not wearers  # or saving would drop it
    for obj in wearers:
        _assign(obj, made, slot)
    return made


def wanted(given: Any) -> Any:
    """A material from itself, its name, or words such as "dark oak", which are made once. None stays None."""
    if given is None or isinstance(given, bpy.types.Material):
        return given
    if not isinstance(given, str):
        given = presets.code(given)
    if found := bpy.data.materials.get(given):
        return found
    words = " ".join(given.lower().split())
    for one in bpy.data.materials:
        if words in (one.name.lower(), one.get(_WORDS)):
            return one
    made = material(words)
    made[_WORDS], made.use_fake_user = words, False
    return made


def make(**arguments: Any) -> str:
    made = material(**arguments)
    return f"Made {made.name}." + (" It is on no object yet." if made.use_fake_user else "")


def _wearers(obj: Any) -> list[Any]:
    family = [obj] if hasattr(obj.data, "materials") else obj.children_recursive
    if found := [member for member in family if hasattr(member.data, "materials")]:
        return found
    raise ValueError(f"{obj.name} ({obj.type}) takes no material: name a mesh")


def _around(roughness: float) -> tuple[float, float]:
    return min(1.0, roughness * 1.2), roughness * 0.85


def _feed(shader: Any, name: str) -> Any:
    target = socket(shader, name)
    return target.links[0].from_socket if target.is_linked else target.default_value


def _build(made: Any, recipe: presets.Recipe, scale: float) -> Patterns:
    patterns, shader = Patterns(made, recipe.scale * scale), principled(made)
    pattern = getattr(patterns, recipe.pattern)()
    main, low = recipe.colours
    colour = patterns.mix(pattern, low, main)
    if recipe.pattern in ("bricks", "cells"):  # no two stones are alike
        colour = patterns.mix(0.6, colour, patterns.between(patterns.noise((3, 3, 3)), 0.3, 0.65), "MULTIPLY")
    roughness = patterns.between(pattern, 0, 1, _around(recipe.roughness))
    connect(shader, {"Base Color": colour, "Roughness": roughness, **recipe.inputs})
    if recipe.bump:
        depth = 0.08 / (recipe.scale * scale)
        connect(shader, {"Normal": node(made, "ShaderNodeBump", {"Height": pattern, 0: recipe.bump, 1: depth})})
    if "Subsurface" in recipe.inputs and bpy.app.version < (4, 0):
        connect(shader, {"Subsurface Color": main})
    if "Transmission" in recipe.inputs:
        made.use_screen_refraction = True
    made.diffuse_color, made.metallic, made.roughness = (*main, 1), recipe.inputs.get("Metallic", 0), recipe.roughness
    return patterns


def _wear(patterns: Patterns, shader: Any, amount: float, dirt: presets.Colour, scale: float) -> None:
    edge = 0.72 - 0.4 * amount
    mask = patterns.between(patterns.noise((scale,) * 3, 12, Roughness=0.75), edge - 0.06, edge + 0.06, (0, 0.9))
    connect(shader, {"Base Color": patterns.mix(mask, _feed(shader, "Base Color"), dirt)})
    connect(shader, {"Roughness": patterns.math("MAXIMUM", mask, _feed(shader, "Roughness"))})
    bare = patterns.math("SUBTRACT", 1, mask)
    connect(shader, {"Metallic": patterns.math("MULTIPLY", bare, _feed(shader, "Metallic"))})


def _assign(obj: Any, made: Any, slot: int | None) -> None:
    if obj.library:
        raise ValueError(f"{obj.name} is linked from a library: make it local or override it first")
    shared = obj.data.users > 1 or obj.data.library
    while len(obj.material_slots) <= (slot or 0):
        obj.data.materials.append(None)
    for one in obj.material_slots if slot is None else [obj.material_slots[slot]]:
        if shared:  # the mesh's other users were not asked for
            one.link = "OBJECT"
        one.material = made
