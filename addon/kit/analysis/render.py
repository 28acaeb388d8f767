"""All that can blacken or replace the rendered picture."""

import functools
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import bpy

from ..base.measure import SOLID_TYPES, Box, boxes
from . import after_render, shading
from .report import Finding, Report, finding
from .sight import Sight, enclosed_share, holds, search_tree

_DRAWN_TYPES = SOLID_TYPES | {"CURVES", "POINTCLOUD", "VOLUME", "GPENCIL", "GREASEPENCIL"}
_RAYS_ACROSS = 7
_MAX_OBSTACLES = 8
_MAX_ENCLOSED_LIGHTS = 8
_DARK_STOPS = -10


def check() -> Report:
    scene: Any = bpy.context.scene
    layers = [layer for layer in scene.view_layers if layer.use]
    current = bpy.context.view_layer
    if scene.render.use_single_layer or not layers:
        layers = [current]
    hidden = _hidden(scene, layers)
    drawn = [obj for obj in scene.objects if obj.type in _DRAWN_TYPES or obj.instance_collection]
    lights = [obj for obj in scene.objects if obj.type == "LIGHT"]
    places = boxes(drawn)
    shown = {obj: box for obj, box in places.items() if obj not in hidden}
    findings = [*_settings(scene, layers), *after_render.exposure(scene)]
    findings += [*after_render.compositor(scene), *after_render.sequencer(scene)]
    sight = None
    if not scene.camera:
        findings.append(finding("no camera", scene.name))
    elif scene.camera.type == "CAMERA":
        sight = Sight(scene.camera, bpy.context.evaluated_depsgraph_get())
        faced = {obj: box for obj, box in places.items() if sight.faces(box)}
        findings += _view(scene.camera, sight, faced, hidden, lights)
        in_view = [obj for obj in faced if obj not in hidden]
        findings += [*_holdouts(layers, in_view), *_unshaded(in_view)]
    if scene.render.engine != "BLENDER_WORKBENCH":
        findings += _light(scene, lights, shown, hidden, sight)
    checked = {"objects": len(drawn), "lights": len(lights), "layers": len(scene.view_layers), "scenes": 1}
    return Report(findings=findings, checked=checked)


def _collections(layer_collection: Any, above: tuple[Any, ...] = ()) -> Iterator[tuple[Any, ...]]:
    """Each layer collection, after all those that hold it."""
    path = (*above, layer_collection)
    yield path
    for child in layer_collection.children:
        yield from _collections(child, path)


def _hidden(scene: Any, layers: list[Any]) -> dict[Any, str]:
    """The objects that no rendered view layer shows, each with the switch that hides it."""
    reasons, shown = {}, set()
    for layer in layers:
        for path in _collections(layer.layer_collection):
            off = [f"collection {step.name}: hide_render" for step in path if step.collection.hide_render]
            off += [f"collection {step.name}: exclude in {layer.name}" for step in path[-1:] if step.exclude]
            if off:
                reasons.update(dict.fromkeys(path[-1].collection.objects, off[0]))
            else:
                shown.update(path[-1].collection.objects)
    hidden = {obj: reason for obj, reason in reasons.items() if obj not in shown}
    return hidden | {obj: "hide_render" for obj in scene.objects if obj.hide_render}


def _settings(scene: Any, layers: list[Any]) -> Iterator[Finding]:
    render = scene.render
    if not render.use_single_layer and not any(layer.use for layer in scene.view_layers):
        yield from (finding("layer off", layer.name, detail="use") for layer in scene.view_layers)
    for layer in layers if render.engine == "CYCLES" else ():
        if not layer.use_solid:
            yield finding("layer off", layer.name, detail="use_solid")
        if layer.material_override:
            yield finding("override", layer.name, detail=layer.material_override.name)
    share = max(0, render.border_max_x - render.border_min_x) * max(0, render.border_max_y - render.border_min_y)
    if render.use_border and share < 1:
        yield finding("border", scene.name, detail=f"{share:.1%}")


def _view(
    camera: Any, sight: Sight, faced: dict[Any, Box], hidden: dict[Any, str], lights: list[Any]
) -> Iterator[Finding]:
    depths = {obj: sight.depths(box) for obj, box in faced.items() if obj not in hidden}
    for obj in (obj for obj in faced if obj in hidden):
        # What the viewport does not show either is put away on purpose, and so is a cutter that is drawn as wire.
        if not depths or (obj.visible_get() and obj.display_type not in ("WIRE", "BOUNDS")):
            yield finding("hidden object" if depths else "all hidden", obj.name, detail=hidden[obj])
    if not faced:
        yield finding("empty view", camera.name)
    for obj, (nearest, farthest) in depths.items():
        # A floor or a room may run past the clipping distances, but not half of what is framed whole.
        middle, is_framed = (nearest + farthest) / 2, sight.frames(faced[obj])
        if nearest > sight.far or (is_framed and middle > sight.far):
            yield finding("clip end", obj.name, detail=f"reaches {math.ceil(farthest)}, clip_end {sight.far:.4g}")
        elif farthest < sight.near or (is_framed and middle < sight.near):
            yield finding("clip start", obj.name, detail=f"from {nearest:.3g}, clip_start {sight.near:.4g}")
    if not sight.is_panorama:
        yield from _obstacles(sight, {obj: faced[obj] for obj in depths}, lights)


def _obstacles(sight: Sight, faced: dict[Any, Box], lights: list[Any]) -> Iterator[Finding]:
    """One opaque object that fills the frame, with all else behind it. A room has something in it."""
    depsgraph, rays = bpy.context.evaluated_depsgraph_get(), sight.rays(_RAYS_ACROSS)
    nearest_first = sorted(faced, key=lambda obj: sight.depths(faced[obj])[0])
    for obj in nearest_first[:_MAX_OBSTACLES]:
        if sight.frames(faced[obj]) or not obj.visible_camera or not shading.is_opaque(obj):
            continue
        tree = search_tree([obj], depsgraph)
        if any(tree.ray_cast(origin, direction, sight.far)[0] is None for origin, direction in rays):
            continue
        others = [box for other, box in faced.items() if other != obj]
        if not all(_is_behind(tree, sight.eye, box) for box in others):
            continue
        if enclosed_share(tree, sight.eye) == 1:
            lit_inside = any(holds(faced[obj], light.matrix_world.translation) for light in lights)
            glowing = any(shading.glows(slot.material) for slot in obj.material_slots)
            if others or not (lit_inside or glowing):
                yield finding("inside", obj.name)
        elif others:
            yield finding("behind", obj.name)


def _is_behind(tree: Any, eye: Any, box: Box) -> bool:
    """Judged by the box's centre and the middle of its top."""
    centre = (box[0] + box[1]) / 2
    top = centre.copy()
    top.z = box[1].z
    return all(tree.ray_cast(eye, to.normalized(), to.length * 0.99)[0] is not None for to in (centre - eye, top - eye))


def _holdouts(layers: list[Any], faced: list[Any]) -> Iterator[Finding]:
    """With several view layers, an object counts only if each of them cuts it out."""
    cut: dict[Any, dict[Any, str]] = defaultdict(dict)
    switches = ("holdout", "indirect_only") if bpy.context.scene.render.engine == "CYCLES" else ("holdout",)
    for layer in layers:
        for path in _collections(layer.layer_collection):
            for reason in (f"collection {step.name}: {on}" for step in path for on in switches if getattr(step, on)):
                for obj in path[-1].collection.objects:
                    cut[obj][layer] = reason
    is_holdout = functools.cache(shading.is_holdout)
    for obj in faced:
        materials = [slot.material for slot in obj.material_slots]
        if obj.is_holdout:
            yield finding("holdout", obj.name, detail="is_holdout")
        elif len(cut.get(obj, ())) == len(layers):
            yield finding("holdout", obj.name, detail=cut[obj][layers[0]])
        elif materials and all(map(is_holdout, materials)):
            yield finding("holdout", obj.name, detail=f"Holdout node in {materials[0].name}")
        elif not obj.visible_camera and not any(map(shading.glows, materials)):  # a glowing panel is a lamp
            yield finding("holdout", obj.name, detail="visible_camera")


def _unshaded(objects: list[Any]) -> Iterator[Finding]:
    if bpy.context.scene.render.engine != "BLENDER_WORKBENCH":
        materials = dict.fromkeys(slot.material for obj in objects for slot in obj.material_slots)
        yield from (finding("no shader", material.name) for material in filter(shading.has_no_shader, materials))


def _light(
    scene: Any, lights: list[Any], shown: dict[Any, Box], hidden: dict[Any, str], sight: Sight | None
) -> Iterator[Finding]:
    off = {light: reason for light in lights if (reason := hidden.get(light) or _why_dark(light))}
    working = [light for light in lights if light not in off]
    enclosed = dict(_enclosed(working, shown, sight)) if sight and len(working) <= _MAX_ENCLOSED_LIGHTS else {}
    lit = len(working) > len(enclosed) or _other_sources(shown)
    for light, reason in off.items():
        if not lit:
            yield finding("light off", light.name, detail=reason)
        elif light in hidden and light.visible_get():
            yield finding("hidden object", light.name, detail=reason)
    if not lit:
        yield from (finding("light enclosed", light.name, detail=obj.name) for light, obj in enclosed.items())
        if not lights and not shading.glows(scene.world):
            yield finding("no light", scene.name)
    # The sun and the sky are infinitely far away, so none of their light gets through a volume that fills the world.
    distant = all(light.data.type == "SUN" for light in working)
    if scene.render.engine == "CYCLES" and distant and shading.feeding(scene.world, "Volume"):
        yield finding("world volume", scene.world.name)


def _why_dark(light: Any) -> str:
    if light.data.energy <= 0:
        return f"energy {light.data.energy:g}"
    if max(light.data.color) <= 0:
        return "color"
    if getattr(light.data, "exposure", 0) <= _DARK_STOPS:
        return f"exposure {light.data.exposure:g}"
    if "EEVEE" in bpy.context.scene.render.engine and not light.data.diffuse_factor:
        return "diffuse_factor"
    if bpy.context.scene.render.engine == "CYCLES" and not light.visible_diffuse:
        return "visible_diffuse"
    return ""


def _other_sources(shown: dict[Any, Box]) -> bool:
    """Glowing surfaces, lights in instanced collections, and a bright world."""
    if shading.is_bright(bpy.context.scene.world):
        return True
    collections = {obj.instance_collection for obj in shown} - {None}
    objects = [*shown, *(obj for collection in collections for obj in collection.all_objects)]
    materials = {slot.material for obj in objects for slot in obj.material_slots}
    return any(obj.type == "LIGHT" for obj in objects) or any(map(shading.glows, materials))


def _enclosed(lights: list[Any], shown: dict[Any, Box], sight: Sight) -> Iterator[tuple[Any, Any]]:
    """Each light that is shut in an opaque object, with that object."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    for light in (light for light in lights if light.data.type != "SUN"):
        at = light.matrix_world.translation
        around = [obj for obj, box in shown.items() if holds(box, at) and not holds(box, sight.eye)]
        for obj in around[:_MAX_OBSTACLES]:
            if obj.visible_shadow and shading.is_opaque(obj) and enclosed_share(search_tree([obj], depsgraph), at) == 1:
                yield light, obj
