"""The settings that shape the picture, and what this build of Blender cannot do."""

import functools
import importlib
import importlib.util
from collections.abc import Iterator
from typing import Any

import bpy

from ..base.find import listing
from .animation import animation_of
from .objects import data_settings
from .shading import own_tree
from .values import all_settings, named_settings

_BUILD_OPTIONS = {
    "cycles": "Cycles",
    "usd": "USD",
    "alembic": "Alembic",
    "codec_ffmpeg": "video output",
    "opensubdiv": "OpenSubdiv",
    "openvdb": "OpenVDB (volumes, voxel remesh)",
    "fluid": "fluids",
    "bullet": "rigid bodies",
}
_RENDER = """engine resolution_x resolution_y resolution_percentage fps film_transparent use_border use_motion_blur
    use_simplify use_freestyle use_compositing use_sequencer filepath"""
_CYCLES = "device samples use_adaptive_sampling adaptive_threshold time_limit use_denoising max_bounces film_exposure"
_EEVEE = "taa_render_samples use_raytracing use_shadows use_gtao use_ssr use_bloom"


@functools.cache
def lacking() -> list[str]:
    missing = [label for option, label in _BUILD_OPTIONS.items() if not getattr(bpy.app.build_options, option, True)]
    if "Cycles" not in missing and not importlib.import_module("_cycles").with_openimagedenoise:
        missing.insert(0, "the OpenImageDenoise denoiser")
    if importlib.util.find_spec("numpy") is None:
        missing.append("numpy (which glTF and FBX need)")
    return missing


def render_lines() -> Iterator[str]:
    scene = bpy.context.scene
    yield f"scene {scene.name}: " + ", ".join(named_settings(scene, "frame_current frame_start frame_end frame_step"))
    yield "render: " + all_settings(scene.render, _RENDER, _switched_off(scene.render))
    yield from _engine(scene)
    yield "view_settings: " + all_settings(scene.view_settings, "view_transform look exposure gamma")
    yield f"display_settings: display_device={scene.display_settings.display_device!r}"
    output = scene.render.image_settings
    yield "render.image_settings: " + ", ".join(
        named_settings(output, "file_format color_mode color_depth color_management")
    )
    if scene.render.is_movie_format:
        yield "render.ffmpeg: " + all_settings(scene.render.ffmpeg, "format codec")
    camera = scene.camera
    yield f"camera {camera.name}: {data_settings(camera.data) if camera.data else ''}" if camera else "no camera"
    if cuts := [f"{marker.camera.name} at {marker.frame}" for marker in scene.timeline_markers if marker.camera]:
        yield "markers switch the camera: " + ", ".join(cuts)
    yield f"world:{scene.world.name}" if scene.world else "no world"
    tree = own_tree(scene)
    yield f"compositor: {len(tree.nodes)} nodes" if tree else "no compositor"
    yield from _strips(scene)
    yield from _visibility(scene)
    yield from animation_of(scene)
    if lacking():
        yield "this Blender lacks " + ", ".join(lacking())
    yield from (_light(obj) for obj in scene.objects if obj.type == "LIGHT")


def _switched_off(render: Any) -> list[str]:
    """The settings that do nothing while their switch is off."""
    idle = ("threads",) + ("simplify_",) * (not render.use_simplify) + ("use_stamp_", "stamp_") * (not render.use_stamp)
    return [name for name in render.bl_rna.properties.keys() if name.startswith(idle)]


def _engine(scene: Any) -> Iterator[str]:
    engine = scene.render.engine
    if engine == "CYCLES":
        yield "cycles: " + all_settings(scene.cycles, _CYCLES)
    elif "EEVEE" in engine:
        yield "eevee: " + all_settings(scene.eevee, _EEVEE)
    elif engine == "BLENDER_WORKBENCH":
        yield "display.shading: " + all_settings(scene.display.shading, "light color_type show_shadows show_cavity")


def _light(obj: Any) -> str:
    values = ", ".join(named_settings(obj.data, "type energy color"))
    return f"light {obj.name}: {values}{' (not rendered)' * obj.hide_render}"


def _strips(scene: Any) -> Iterator[str]:
    editor = scene.sequence_editor
    if editor is None:
        return
    for strip in editor.strips if hasattr(editor, "strips") else editor.sequences:
        values = named_settings(strip, "channel frame_final_start frame_final_end blend_type mute")
        yield f"sequencer strip {strip.name} ({strip.type}): {', '.join(values)}"


def _visibility(scene: Any) -> Iterator[str]:
    for layer in scene.view_layers:
        passes = [
            name.removeprefix("use_pass_")
            for name in dir(layer)
            if name.startswith("use_pass_") and getattr(layer, name) is True
        ]
        overrides = [name for name in ("material_override", "world_override", "samples") if getattr(layer, name, None)]
        values = named_settings(layer, " ".join(["use", *overrides]))
        yield f"view layer {layer.name}: {', '.join(values)}; passes {', '.join(passes)}"
        yield from _collections(layer.layer_collection)
    for flag in ("hide_render", "is_holdout", "is_shadow_catcher"):
        if names := [
            obj.name for obj in scene.objects if getattr(obj, flag) and (flag == "hide_render" or obj.type != "LIGHT")
        ]:
            yield f"objects with {flag}: {listing(names, 30)}"


def _collections(parent: Any) -> Iterator[str]:
    for child in parent.children:
        flags = [flag for flag in ("exclude", "holdout", "indirect_only") if getattr(child, flag)]
        if flags := flags + ["hide_render"] * child.collection.hide_render:
            yield f"  collection {child.name}: {', '.join(flags)}; holds {listing(child.collection.all_objects.keys())}"
        yield from _collections(child)
