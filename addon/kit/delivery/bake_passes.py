"""Having Cycles draw materials' channels into pixels.

In copies of the materials, every shader gives way to an Emission that shows the wanted channels. Cycles then does the
mixing, through any groups, and one sample is exact.
"""

import contextlib
import io
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from ..base.borrow import Borrowed
from ..trees.nodes import principled, tree_of
from . import reshaping, shaders
from .uv_layout import numbers

# Three numbers share a pass, as its red, green and blue.
_PACKED = {"finish": ("surface", "roughness", "metal"), "openness": ("clear", "alpha", "transmission")}
_MEASURED_POINTS = 2000


def passes_for(varying: set[str], materials: list[Any]) -> list[str]:
    wanted = set(varying)
    for material in materials:
        given = [shaders.feeds(part.origin.output) for part in shaders.parts(material)]
        if len(given) > 1 and varying & set(shaders.OF_SURFACES):
            wanted.add("surface")
        if any(one["clear"] for one in given) and varying & {"color", "emission"}:
            wanted.add("clear")
    # The normal comes first, while the shaders are still in place.
    names = ("normal", "color", "emission", *_PACKED)
    return [name for name in names if wanted.intersection(_PACKED.get(name, [name]))]


def bake_channels(
    obj: Any, source: Any, slots: set[int], passes: list[str], size: int, progress: Callable[[float], None]
) -> tuple[dict[str, Any], Any]:
    """Return each channel's linear pixels as rows, and which pixels the faces of these slots cover."""
    with Borrowed() as borrowed:
        image = borrowed.add(bpy.data.images, bpy.data.images.new("Baking", size, size, alpha=True, float_buffer=True))
        image.colorspace_settings.is_data = True
        copies = _Copies(borrowed)
        copies.dress(obj, image, slots)
        if source:
            copies.dress(source, None, set())
        options = _ray_options(obj, source) if source else {}
        _enter_own_scene([obj, source] if source else [obj], borrowed)
        found: dict[str, Any] = {}
        covered = np.ones(size * size, bool)
        for number, name in enumerate(passes):
            progress(number / len(passes))
            borrowed.stop_point()
            if name != "normal":
                copies.show(name)
            pixels = _run_pass(obj, image, "NORMAL" if name == "normal" else "EMIT", options)
            covered &= pixels[:, 3] > 0.5
            if name in _PACKED:
                found |= {channel: pixels[:, index : index + 1] for index, channel in enumerate(_PACKED[name])}
            else:
                found[name] = pixels[:, :3]
    return _unmixed(found), covered


def _run_pass(obj: Any, image: Any, kind: Any, options: dict[str, Any]) -> Any:
    size = image.size[0]
    with contextlib.redirect_stdout(io.StringIO()):  # each pass advises saving its image
        result: Any = bpy.ops.object.bake(
            type=kind,
            uv_layer=obj.data.uv_layers.active.name,
            margin=max(2, size // 128),
            margin_type="EXTEND",
            use_clear=True,
            **options,
        )
    if "FINISHED" not in result:
        raise ValueError(f"Cycles could not bake {obj.name}: check that it has faces that render")
    pixels = np.empty((size * size, 4), "f")
    image.pixels.foreach_get(pixels.ravel())
    return pixels


def _unmixed(found: dict[str, Any]) -> dict[str, Any]:
    """Take out what shaders without a channel, such as a transparent one, have done to its mix."""
    surface, solid = found.pop("surface", 1.0), 1 - found.pop("clear", 0.0)
    shares = dict.fromkeys(shaders.OF_SURFACES, surface) | {"color": solid, "emission": solid}
    return {name: pixels / np.maximum(shares.get(name, 1.0), 1e-4) for name, pixels in found.items()}


def _enter_own_scene(objs: list[Any], borrowed: Borrowed) -> None:
    """Cycles then loads nothing else, and the user's settings play no part. The first object is baked onto."""
    scene = borrowed.add(bpy.data.scenes, bpy.data.scenes.new("Baking"))
    try:
        scene.render.engine = "CYCLES"
    except TypeError:
        raise ValueError("baking needs Cycles: enable it under Preferences, Add-ons") from None
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.use_adaptive_sampling = 1, False, False
    scene.frame_current = bpy.context.scene.frame_current
    for obj in objs:
        scene.collection.objects.link(obj)
        borrowed.set(obj, hide_render=False, hide_viewport=False, is_holdout=False, visible_camera=True)
        for modifier in obj.modifiers:  # bake the surface that was measured
            borrowed.set(modifier, show_render=modifier.show_viewport and modifier.type != "ARMATURE")
    chosen = {"active_object": objs[0], "object": objs[0], "selected_objects": objs, "selected_editable_objects": objs}
    borrowed.enter_context(bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0], **chosen))


def _ray_options(obj: Any, source: Any) -> dict[str, Any]:
    """Rays start just outside the full mesh. From further out they would meet neighbouring parts."""
    with Borrowed() as borrowed:
        reduced, full = reshaping.stand_in(obj, borrowed), reshaping.stand_in(source, borrowed)
        surface: Any = BVHTree.FromObject(reduced, bpy.context.evaluated_depsgraph_get())
        points = numbers(reshaping.evaluated(full).vertices, "co", "f", 3)
        into_reduced = np.array(reduced.matrix_world.inverted_safe() @ full.matrix_world)
        points = points[:: len(points) // _MEASURED_POINTS + 1] @ into_reduced[:3, :3].T + into_reduced[:3, 3]
        gaps = [surface.find_nearest(point)[3] for point in points.tolist()]
    extent = float(np.ptp(points, axis=0).max())
    if np.median(gaps) > extent / 4:
        raise ValueError(f"{source.name} does not lie on {obj.name}: put both in the same place")
    reach = 1.5 * float(np.percentile(gaps, 99)) + extent * 0.002
    return {"use_selected_to_active": True, "cage_extrusion": reach}


def as_nodes(material: Any, borrowed: Borrowed) -> Any:
    """The material if it has shaders, or else a temporary one that looks like it."""
    if shaders.parts(material):
        return material
    made = borrowed.add(bpy.data.materials, bpy.data.materials.new("Baking"))
    inputs = principled(made).inputs
    if material:
        inputs["Base Color"].default_value = material.diffuse_color
        inputs["Roughness"].default_value, inputs["Metallic"].default_value = material.roughness, material.metallic
    return made


class _Copies:
    """Copies of materials, and of the groups in them that hold shaders."""

    def __init__(self, borrowed: Borrowed) -> None:
        self._borrowed = borrowed
        self._trees: list[Any] = []
        self._groups: dict[Any, Any] = {}
        # Each Emission that stands for a shader, with a Combine XYZ for packing and the shader's channels.
        self._lamps: list[tuple[Any, Any, dict[str, Any]]] = []

    def dress(self, obj: Any, image: Any, slots: set[int]) -> None:
        """The faces of these slots are baked into the image, and the others into one that is thrown away."""
        borrowed = self._borrowed
        spare = borrowed.add(bpy.data.images, bpy.data.images.new("Baking", 1, 1))
        for index, slot in enumerate(obj.material_slots):
            copy = borrowed.add(bpy.data.materials, as_nodes(slot.material, borrowed).copy())
            tree = tree_of(copy)
            self._own_groups(tree)
            target = tree.nodes.new("ShaderNodeTexImage")
            target.image, target.select, tree.nodes.active = image if index in slots else spare, True, target
            borrowed.set(slot, link="OBJECT")
            borrowed.callback(setattr, slot, "material", slot.material)
            slot.material = copy

    def _own_groups(self, tree: Any) -> None:
        self._trees.append(tree)
        for node in tree.nodes:
            if node.type == "GROUP" and node.node_tree and any(one.type == "SHADER" for one in node.outputs):
                group = node.node_tree
                if group not in self._groups:
                    self._groups[group] = self._borrowed.add(bpy.data.node_groups, group.copy())
                    self._own_groups(self._groups[group])
                node.node_tree = self._groups[group]

    def _replace_shaders(self, tree: Any) -> None:
        _light_fully(tree)
        ends = [(link.from_socket, link.to_socket) for link in tree.links if not link.is_muted]
        for output, target in ends:
            is_bare_colour = target.type == "SHADER" and output.type != "SHADER"
            if is_bare_colour or (shaders.is_shader(output.node) and not output.node.mute):
                lamp, packer = tree.nodes.new("ShaderNodeEmission"), tree.nodes.new("ShaderNodeCombineXYZ")
                tree.links.new(lamp.outputs[0], target)
                self._lamps.append((lamp, packer, shaders.feeds(output)))

    def show(self, name: str) -> None:
        while self._trees:
            self._replace_shaders(self._trees.pop())
        for lamp, packer, given in self._lamps:
            for target, channel in zip(packer.inputs, _PACKED.get(name, ()), strict=False):
                _feed(target, given[channel])
            _feed(lamp.inputs[0], packer.outputs[0] if name in _PACKED else given[name])
            _feed(lamp.inputs[1], given["strength"] if name == "emission" else 1.0)


def _light_fully(tree: Any) -> None:
    """Cycles takes EEVEE's Shader to RGB for black. Its shader's own colour is what a toon material shows in light."""
    for node in [node for node in tree.nodes if node.type == "SHADERTORGB" and node.inputs[0].is_linked]:
        colour = tree.nodes.new("ShaderNodeGamma")
        _feed(colour.inputs[0], shaders.feeds(node.inputs[0].links[0].from_socket)["color"])
        for target in [link.to_socket for link in node.outputs[0].links]:
            tree.links.new(colour.outputs[0], target)


def _feed(target: Any, given: Any) -> None:
    """Give an input a value, an output, or whatever another input gets."""
    links = target.id_data.links
    for link in target.links:
        links.remove(link)
    if not getattr(given, "is_output", True):
        given = next((link.from_socket for link in given.links if not link.is_muted), given.default_value)
    if isinstance(given, bpy.types.NodeSocket):
        links.new(given, target)
    else:
        target.default_value = (*given[:3], 1) if target.type == "RGBA" else given
