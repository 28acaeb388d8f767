"""Making a material and assigning it."""

import contextlib
import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ...runtime.common.remedies import answer, fault
from ..base.find import listing, near, some_objects
from ..base.measure import brief
from ..trees import starters
from ..trees.nodes import arrange, connect, principled, socket
from . import grain, groups, inputs, presets, sharing, textures

_WORDS = "burin_words"  # A name can be changed, or cut short.
_BARE = "burin_bare"  # It has had no use for a preset node yet.


def material(
    description: Any = "",
    objects: Any = None,
    image: str = "",
    name: str = "",
    slot: int | None = None,
    color: Any = None,
    roughness: float | None = None,
    wear: float | None = None,
    scale: float | None = None,
    **more: Any,
) -> Any:
    """Make a material from words, an image or a folder of maps, or change one. A larger scale gives a finer pattern.

    Further keywords name inputs of the preset or of the Principled BSDF, such as metallic, emission and alpha.
    A name alone gives a material without a preset, to fill with kit.nodes.
    """
    wearers = [obj for given in some_objects(objects) for obj in _wearers(given)]
    values = {"color": color, "roughness": roughness, "wear": wear} | more
    values = {key: value for key, value in values.items() if value is not None}
    made = None if image or name else _meant(description, more)
    if made:
        if scale is not None:
            preset = groups.preset_node(made)
            values["scale"] = scale * (preset.inputs["Scale"].default_value if preset else 1)
        if made.get(_BARE) and inputs.need_preset(values):
            _add_late_preset(made)
        inputs.change(made, values)
    else:
        made = _made_once(description, image, name, wearers, scale or 1, values)
        made.use_fake_user = not wearers and made.users == made.use_fake_user  # or saving would drop it
    for obj in wearers:
        _assign(obj, made, slot)
    if groups.follows_parts(made):
        for obj in {obj.data: obj for obj in wearers}.values():
            grain.follow(obj)
    return made


def _made_once(
    description: str, image: str, name: str, wearers: list[Any], scale: float, values: dict[str, Any]
) -> Any:
    # Which maps of a folder are used, and how, depends on who wears them.
    is_folder = bool(image) and Path(bpy.path.abspath(image)).is_dir()
    picture = image and (image, _have_uvs(wearers), is_folder and [obj.name for obj in wearers])
    request = repr((str(description).lower().split(), picture, name, scale, sorted(values.items())))
    if made := sharing.find(request):
        return made
    if image:
        made = _from_image(name or Path(image).stem, image, wearers, scale, values)
    elif name and not description and not values:
        made = bpy.data.materials.new(name)
        principled(made)
        made[_BARE] = True
    else:
        made = _from_words(name, description, scale, values)
    arrange(made.node_tree)
    sharing.note(request, made)
    starters.note(made.node_tree)
    return made


def _have_uvs(wearers: list[Any]) -> bool:
    return all(getattr(obj.data, "uv_layers", True) for obj in wearers)


def wanted(given: Any) -> Any:
    """A material from itself, its name, or words such as "dark oak", which are made once. None stays None."""
    if given is None or isinstance(given, bpy.types.Material):
        return given
    if not isinstance(given, str):
        given = presets.code(given)
    if found := bpy.data.materials.get(given):
        return found
    words = " ".join(given.lower().split())
    present: Any = bpy.data.materials
    for one in present:
        # A material that is called Red after a colour code is not the red that the word asks for.
        is_named = words == one.name.lower() and one.name != _title_of_code(one)
        if is_named or words == one.get(_WORDS):
            return one
    made = material(words)
    made[_WORDS], made.use_fake_user = words, False
    return made


def _title_of_code(one: Any) -> str:
    words = one.get(_WORDS, "")
    return presets.title(words) if "#" in words else ""


def make(**arguments: Any) -> str:
    before = len(bpy.data.materials)
    with contextlib.redirect_stdout(io.StringIO()) as notes:
        made = material(**arguments)
    told = [f"{'Made' if len(bpy.data.materials) > before else 'Used the existing'} {made.name}."]
    if made.users == made.use_fake_user:
        told.append("It is on no object yet.")
    remarks = notes.getvalue().splitlines()
    for_person = " ".join(told + remarks)
    if preset := groups.preset_node(made):
        shown = {
            one.name: presets.code(one.default_value) if one.type == "RGBA" else brief(one.default_value)
            for one in preset.inputs
        }
        told.append(f"Inputs: {', '.join(f'{name} {value}' for name, value in shown.items())}.")
        for_person += " Its colours and pattern are on one node in the Shader Editor."
    return answer(for_model=" ".join(told + remarks), for_person=for_person)


def _meant(description: Any, keywords: dict[str, Any]) -> Any:
    """The existing material to use. "Gold" asks for a new one, unless an input is named as Blender shows it."""
    if not isinstance(description, str):
        return wanted(description)
    is_name = any(key[0].isupper() for key in keywords) or not presets.means_something(description)
    return bpy.data.materials.get(description) if is_name else None


def _from_words(name: str, description: str, scale: float, values: dict[str, Any]) -> Any:
    if not presets.means_something(description) and not values:
        similar = near(description, [*bpy.data.materials.keys(), *presets.PRESETS])
        raise fault(
            f"{description!r} is no material in the file and names no preset ({similar})",
            for_model=f"give a colour, or choose from\n{presets.catalogue()}",
            for_person="/material alone lists the presets",
        )
    recipe = presets.read(description)
    made: Any = bpy.data.materials.new(name or presets.title(description))
    if "#" in description and not name:
        made[_WORDS] = " ".join(description.lower().split())
    if _is_bare(recipe, values):
        principled(made)
        made[_BARE] = True
    else:
        _add_preset(made, replace(recipe, scale=recipe.scale * scale))
    start = {"color": recipe.colours[0], "roughness": recipe.roughness, "metallic": 0} | recipe.inputs
    inputs.change(made, start | values)
    if ignored := presets.unknown_words(description):
        print(f"{made.name}: ignored {listing(map(repr, ignored))}.")
    return made


def _is_bare(recipe: presets.Recipe, values: dict[str, Any]) -> bool:
    """Clear glass and an even glow show no pattern, so the Principled BSDF is all that they need."""
    is_even = recipe.colours[0] == recipe.colours[1] and not (recipe.bump or recipe.wear)
    names = {name.lower() for name in recipe.inputs | values}
    return is_even and bool(names & {"transmission", "emission", "glow"}) and not inputs.need_preset(values)


def _add_preset(made: Any, recipe: presets.Recipe) -> None:
    shader, preset = principled(made), groups.add(made, recipe)
    connect(shader, {output: preset.outputs[output] for output in groups.OUTPUTS})
    if "Subsurface" in recipe.inputs:
        _scatter(shader, preset)


def _add_late_preset(made: Any) -> None:
    """Start from the present values. Links that the user has made are theirs, and stay."""
    shader = principled(made)
    if any(socket(shader, name).is_linked for name in groups.OUTPUTS):
        return
    main, metallic, roughness = (_feed(shader, name) for name in ("Base Color", "Metallic", "Roughness"))
    plain = presets.PRESETS["plain"].tinted(tuple(main[:3]))
    _add_preset(made, replace(plain, roughness=roughness, inputs={"Metallic": metallic}))
    arrange(made.node_tree)
    del made[_BARE]


def _scatter(shader: Any, preset: Any) -> None:
    """Light spreads in the material's own colour, where Blender's default is that of skin."""
    connect(shader, {"Subsurface Radius": (0.5, 0.35, 0.25)})
    if bpy.app.version < (4, 0):
        connect(shader, {"Subsurface Color": preset.outputs["Base Color"]})


def _from_image(name: str, image: str, wearers: list[Any], scale: float, values: dict[str, Any]) -> Any:
    made: Any = bpy.data.materials.new(name)
    shader, rest = principled(made), dict(values)
    path, has_uv = Path(bpy.path.abspath(image)), _have_uvs(wearers)
    if path.is_dir():
        found = textures.find_maps(path, hints=[name, *(obj.name for obj in wearers)])
        patterns = textures.from_maps(made, found, scale, has_uv)
    else:
        patterns = textures.from_picture(made, path, scale, has_uv)
    if color := rest.pop("color", None):
        connect(shader, {"Base Color": patterns.mix(1, _feed(shader, "Base Color"), presets.colour(color), "MULTIPLY")})
    if (roughness := rest.pop("roughness", None)) is not None:
        limits = min(1.0, roughness * 1.2), roughness * 0.85
        connect(shader, {"Roughness": patterns.between(_feed(shader, "Roughness"), 0, 1, limits)})
    wear = rest.pop("wear", 0)
    inputs.change(made, rest)
    if wear:
        names = ("Base Color", "Metallic", "Roughness")
        colour, metallic, rough = (_feed(shader, name) for name in names)
        worn = patterns.worn(colour, metallic, rough, wear, presets.Recipe.dirt)
        connect(shader, dict(zip(names, worn, strict=True)))
    return made


def _wearers(obj: Any) -> list[Any]:
    family = [obj] if hasattr(obj.data, "materials") else obj.children_recursive
    if found := [member for member in family if hasattr(member.data, "materials")]:
        return found
    raise ValueError(f"{obj.name} ({obj.type}) takes no material: name a mesh")


def _feed(shader: Any, name: str) -> Any:
    target = socket(shader, name)
    return target.links[0].from_socket if target.is_linked else target.default_value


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
