"""Replacing materials that exporters cannot carry by ones with packed images."""

from collections.abc import Callable
from typing import Any

import bpy

from ...runtime.common.columns import column
from ..base.borrow import Borrowed
from ..base.find import an_object
from ..modelling.drafts import make_mesh, object_mode
from . import reshaping, shaders
from .portability import has_images, loses_look
from .unwrapping import lay_out, rendered_map, surfaces, wearers

MIN_SIZE, MAX_SIZE = 16, 8192
# A UV map that uses less of the image than this wastes too many pixels to be kept.
_LEAST_USE = 0.15
# Slots take these from the mesh's maps even where they are constant, so that they can share one material.
_SHARED = ("color", "roughness", "metal", "normal")
_SETTINGS = ("use_backface_culling", "surface_render_method", "blend_method", "alpha_threshold", "diffuse_color")

Progress = Callable[[float], None]


def bake(obj: Any, size: int = 1024, source: Any = None, progress: Progress | None = None) -> list[Any]:
    """Bake what exporters would lose into images of this size, and return the new materials.

    `source` is the full mesh, in the same place, when obj is a reduced one. `progress` gets the share that is done.
    """
    if isinstance(size, bool) or not isinstance(size, int) or not MIN_SIZE <= size <= MAX_SIZE:
        raise ValueError(f"size is {size!r}: give a whole number of pixels from {MIN_SIZE} to {MAX_SIZE}")
    found, source = surfaces(obj), an_object(source)
    if source and (len(found) != 1 or source in found or source.type != "MESH" or not source.data.polygons):
        raise ValueError("with a source, give one object to bake onto, and as the source another mesh that has faces")
    made: list[Any] = []
    with object_mode():
        for number, one in enumerate(found):

            def report(share: float, before: int = number) -> None:
                if progress:
                    progress((before + share) / len(found))

            made += _bake(one, size, source, report)
    return made


def _materials(obj: Any) -> list[Any]:
    return [slot.material for slot in obj.material_slots]


def _bake(obj: Any, size: int, source: Any, progress: Progress) -> list[Any]:
    from . import bake_passes, baked_materials  # numpy is slow to load

    _apply_modifiers_that_add_materials(obj)
    if not (source or any(map(loses_look, _materials(obj)))):
        return []
    make_mesh(obj)
    if not obj.data.polygons:
        return []
    # An object that has none of the source's materials takes its whole look from the source.
    foreign = list(dict.fromkeys(_materials(source))) if source else []
    foreign = [] if set(foreign) & set(_materials(obj)) or not any(foreign) else foreign
    slots = _slots_to_bake(obj, source, foreign)
    if not slots:
        return []
    twins = [one for one in wearers(obj.data) if _materials(one) == _materials(obj) and not one.library]
    twins = [one for one in twins if one != source]
    reshaping.share_alone(twins)
    if not obj.material_slots:
        obj.data.materials.append(None)
    with Borrowed() as borrowed:
        worn = {
            index: [bake_passes.as_nodes(one, borrowed) for one in foreign or [_materials(obj)[index]]]
            for index in sorted(slots)
        }
        looks = {index: _common_channels(materials) for index, materials in worn.items()}
        for look in looks.values() if source else ():
            look["normal"] = None
        varying = {channel for look in looks.values() for channel, value in look.items() if value is None}
        varying |= {"color"} if "alpha" in varying else set()
        pixels: dict[str, Any] = {}
        covered = None
        if varying:
            twins = _prepare_uvs(obj, twins, slots)
            passes = bake_passes.passes_for(varying, [one for materials in worn.values() for one in materials])
            pixels, covered = bake_passes.bake_channels(obj, source, slots, passes, size, progress)
            if not covered.any():
                raise ValueError(f"no face of {obj.name} covers a pixel: give a larger size, or faces with an area")
            _make_the_active_map_the_main_one(obj.data, slots)
        maps = baked_materials.Maps(obj.name, size, {name: pixels[name] for name in varying}, covered)
        return _assign(obj, twins, worn, looks, maps)


def _slots_to_bake(obj: Any, source: Any, foreign: list[Any]) -> set[int]:
    """With a source, plain colours are baked too, for the detail that the normal map brings."""
    materials = _materials(obj) or [None]
    with Borrowed() as borrowed:  # a modifier may use further slots, as a Solidify does for its rim
        mesh = reshaping.evaluated(reshaping.stand_in(obj, borrowed)) if reshaping.shaping_modifiers(obj) else obj.data
        used = {min(index, len(materials) - 1) for index in set(column(mesh.polygons, "material_index", "i"))}
    return {
        index
        for index in used
        if foreign or loses_look(materials[index]) or (source and not has_images(materials[index]))
    }


def _apply_modifiers_that_add_materials(obj: Any) -> None:
    """A material that Geometry Nodes or a Boolean brings is in no slot, where it could be replaced."""
    if obj.type == "MESH" and any(one.type in ("NODES", "BOOLEAN") for one in reshaping.shaping_modifiers(obj)):
        with Borrowed() as borrowed:
            shown = [one.original for one in reshaping.evaluated(reshaping.stand_in(obj, borrowed)).materials if one]
        if any(loses_look(one) for one in shown if one not in _materials(obj)):
            _apply_modifiers(obj)


def _apply_modifiers(obj: Any) -> None:
    names = ", ".join(modifier.name for modifier in reshaping.shaping_modifiers(obj))
    reshaping.replace([obj], *reshaping.shaped_draft(obj))
    print(f"{obj.name}: applied {names}, so that every face has its own place in the images.")


def _common_channels(materials: list[Any]) -> dict[str, Any]:
    first, *others = map(shaders.channels, materials)
    return {name: value if all(other[name] == value for other in others) else None for name, value in first.items()}


def _prepare_uvs(obj: Any, twins: list[Any], slots: set[int]) -> list[Any]:
    """Make the active UV map fit to bake into. Return the objects that still share the mesh."""
    from .uv_layout import faces_in, is_fit

    layers = obj.data.uv_layers
    fit = [one for one in (rendered_map(obj.data), layers.active) if is_fit(obj.data, one, slots, _LEAST_USE)]
    if fit:
        layers.active = fit[0]
    elif faces_in(obj.data, slots).any():
        lay_out(obj, slots)
    if not reshaping.shaping_modifiers(obj):
        return twins
    with Borrowed() as borrowed:
        shaped = reshaping.evaluated(reshaping.stand_in(obj, borrowed))
        if obj.data.uv_layers and is_fit(shaped, shaped.uv_layers.get(obj.data.uv_layers.active.name), slots):
            return twins
    _apply_modifiers(obj)  # an Array or a Mirror lays its copies on each other
    lay_out(obj, slots)
    return [obj]


def _make_the_active_map_the_main_one(mesh: Any, slots: set[int]) -> None:
    """Many formats know one UV map. The baked faces swap their places in the two maps, and the others keep theirs."""
    from .uv_layout import corners_in, read

    main, active = rendered_map(mesh), mesh.uv_layers.active
    if main.name == active.name:
        return
    old, new, baked = read(main), read(active), corners_in(mesh, slots)
    old[baked], new[baked] = new[baked], old[baked]
    main.data.foreach_set("uv", old.ravel())
    active.data.foreach_set("uv", new.ravel())
    mesh.uv_layers.active = main
    mesh.update()


def _assign(obj: Any, twins: list[Any], worn: dict[int, list[Any]], looks: dict[int, Any], maps: Any) -> list[Any]:
    from .baked_materials import build

    uv_map = rendered_map(obj.data).name if len(obj.data.uv_layers) > 1 else ""
    made: dict[str, Any] = {}
    for index, look in looks.items():
        values = {name: maps.values.get(name) if value is None else value for name, value in look.items()}
        values |= {name: None for name in _SHARED if name in maps.images}
        old = worn[index][0]
        other_inputs = shaders.other_inputs(old)
        key = repr((values, other_inputs, old.use_backface_culling))
        if key not in made:
            made[key] = build(f"{obj.name} baked", values, other_inputs, maps, uv_map)
            for name in (name for name in _SETTINGS if hasattr(old, name)):
                setattr(made[key], name, getattr(old, name))
            if values["alpha"] != 1 and bpy.app.version < (4, 2) and old.blend_method == "OPAQUE":
                made[key].blend_method = "BLEND"  # older exporters go by this setting
        for twin in twins:
            twin.material_slots[index].material = made[key]
    return list(made.values())
