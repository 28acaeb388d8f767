"""Pictures by rendering, for the rendered and material looks and for a Blender without a window."""

import functools
import tempfile
from pathlib import Path
from typing import Any

import bpy

from ..base import processes
from ..base.borrow import Borrowed
from ..base.cameras import Eye
from ..base.measure import SOLID_TYPES, bounds, subjects, visible_solids
from ..trees.nodes import connect, node, tree_of
from ..worker.render import can_denoise, set_format
from .smoothing import smooth
from .viewport import Draw, shade

_SAMPLES = 16
# Without a denoiser, only pixels that are still noisy after the fewest samples get the rest.
_FEWEST_SAMPLES, _NOISE = 8, 0.06
# A denoiser can work from few samples. Without one, the limit is only there for very heavy scenes.
_SECONDS, _SECONDS_WITHOUT_DENOISER = 4, 20
_FEW_LIGHTS = 8
_SHADOW_REACH = 0.05  # of the subject's size
_SKY_SIZE = (64, 32)
# Keeps a white floor from burning out.
_NEUTRAL_STRENGTH = 0.6
# A little lighter than the backdrop, so that a tint shows.
_STRENGTH_THROUGH_GLASS = 0.09
_BRIGHTEST_SKY = 2.0
_EVEN_LIGHT = 0.6
# Workbench's time grows with the square of the number of meshes, and passes that of Cycles here.
_MAX_WORKBENCH_MESHES = 4000


def drawer(borrowed: Borrowed, size: tuple[int, int], shading: str, transparent: bool, samples: int = _SAMPLES) -> Draw:
    """Render a copy of the scene's settings, which shares its objects, so the user's settings stay theirs."""
    data, original = bpy.data, bpy.context.scene
    results = {image for image in data.images if image.type == "RENDER_RESULT"}
    borrowed.callback(
        lambda: data.batch_remove([i for i in data.images if i.type == "RENDER_RESULT" and i not in results])
    )
    lens = borrowed.add(data.cameras, data.cameras.new("burin"))
    camera = borrowed.add(data.objects, data.objects.new("burin", lens))
    actions = set(data.actions)
    borrowed.callback(lambda: data.batch_remove(set(data.actions) - actions))  # a copy may duplicate the scene's
    scene = borrowed.add(data.scenes, original.copy())
    scene.collection.objects.link(camera)
    path = Path(borrowed.enter_context(tempfile.TemporaryDirectory()), "tile.png")
    render = scene.render
    render.resolution_x, render.resolution_y = size
    render.resolution_percentage, render.pixel_aspect_x, render.pixel_aspect_y = 100, 1, 1
    # The compositor may hold File Output nodes, which would write over the user's renders.
    render.use_compositing = render.use_sequencer = render.use_border = render.use_stamp = False
    render.use_freestyle = render.use_multiview = False
    render.filepath, render.film_transparent = str(path), transparent or shading == "material"
    set_format(render, "PNG")
    render.image_settings.color_mode, render.image_settings.color_depth = "RGBA", "8"
    if shading == "rendered":
        _use_cycles(scene, denoise=can_denoise())
    else:
        _stage(borrowed, scene, shading)
    if samples < _SAMPLES:
        scene.cycles.samples = samples
    # Further views then share the first one's evaluated scene. Switching it off again frees that.
    render.use_persistent_data = True
    borrowed.callback(setattr, render, "use_persistent_data", False)

    def draw(eye: Eye | None) -> bytes:
        if eye:
            eye.apply(camera)
            scene.timeline_markers.clear()  # markers can switch cameras
        wanted = camera if eye else original.camera
        if scene.camera != wanted:  # each assignment makes Blender rebuild the scene's dependencies
            scene.camera = wanted
        if scene.frame_current != original.frame_current:
            scene.frame_current = original.frame_current
        bpy.ops.render.render(write_still=True, scene=scene.name)
        if shading in ("material", "rendered") and not can_denoise():
            smooth(path)
        return path.read_bytes()

    return draw


def _stage(borrowed: Borrowed, scene: Any, shading: str) -> None:
    """Make a render look like the viewport: even light, and the objects that it shows."""
    scene.world = borrowed.add(bpy.data.worlds, bpy.data.worlds.new("burin"))
    colours = scene.view_settings
    colours.view_transform, colours.look, colours.exposure, colours.gamma = "Standard", "None", 0, 1
    colours.use_curve_mapping = False
    solids = visible_solids()
    _render_only(borrowed, solids)
    if shading == "material":
        _light_neutrally(borrowed, scene)
        return
    crowded = shading != "xray" and len({obj.data for obj in solids}) > _MAX_WORKBENCH_MESHES
    if crowded or not _has_gpu():
        _imitate_workbench(borrowed, scene)
        return
    scene.world.color = (0.05, 0.05, 0.05)
    scene.render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "FXAA"
    shade(Borrowed(), scene.display.shading, shading)


def _render_only(borrowed: Borrowed, solids: list[Any]) -> None:
    for obj in solids:
        borrowed.set(obj, hide_render=False)
    for collection in bpy.context.scene.collection.children_recursive:
        if not collection.hide_viewport:
            borrowed.set(collection, hide_render=False)
    # Hiding an object would hide its instances too.
    instanced = {obj.instance_collection for obj in solids if obj.instance_collection}
    shown = set(solids).union(*(collection.all_objects for collection in instanced))
    for obj in list(bpy.context.view_layer.objects):
        if obj.type in SOLID_TYPES and obj not in shown:
            borrowed.set(obj, hide_render=True)


def _background(world: Any) -> Any:
    return next(one for one in tree_of(world).nodes if one.type == "BACKGROUND")


def _light_neutrally(borrowed: Borrowed, scene: Any) -> None:
    """With the HDRI of Material Preview, drained of its colour, in place of the scene's lights."""
    for obj in [obj for obj in bpy.data.objects if obj.type == "LIGHT"]:
        borrowed.set(obj, hide_render=True)
    for layer in scene.view_layers:
        layer.material_override = None
    light: Any = (1.5, 1.5, 1.5)  # some Linux packages of Blender come without the HDRIs
    bundled = bpy.utils.system_resource("DATAFILES")  # type: ignore[attr-defined]
    path = Path(bundled, "studiolights", "world", "forest.exr")
    if path.is_file():
        image = borrowed.add(bpy.data.images, bpy.data.images.load(str(path)))
        image.scale(*_SKY_SIZE)  # the gaps between its leaves would show as grain
        sky = node(scene.world, "ShaderNodeTexEnvironment", image=image, interpolation="Cubic")
        # A number has no colour, and without the sun's peak a few samples are enough.
        light = node(scene.world, "ShaderNodeMath", {0: sky, 1: _BRIGHTEST_SKY}, operation="MINIMUM")
        light = node(scene.world, "ShaderNodeMath", {0: light, 1: _EVEN_LIGHT}, operation="ADD")
    connect(_background(scene.world), {0: light, 1: _strength(scene.world)})
    _use_cycles(scene, denoise=can_denoise())
    scene.world.cycles.sampling_method = "NONE"  # so smooth a light needs no rays of its own
    scene.cycles.film_exposure = 1
    if not can_denoise() and (shown := subjects(visible_solids())):
        # Only what is near casts a shadow and no light bounces, which is quicker and has far less grain.
        low, high = bounds(*shown)
        scene.world.light_settings.distance = (high - low).length * _SHADOW_REACH
        scene.cycles.use_fast_gi, scene.cycles.fast_gi_method, scene.cycles.ao_bounces_render = True, "REPLACE", 1


def _strength(world: Any) -> Any:
    """Seen through glass, the sky is nearly as dark as the picture's backdrop. Otherwise glass looks like milk."""
    path = node(world, "ShaderNodeLightPath").outputs
    is_seen = node(world, "ShaderNodeMath", {0: path["Diffuse Depth"], 1: 0.5}, operation="LESS_THAN")
    through = {0: path["Is Transmission Ray"], 1: path["Is Diffuse Ray"]}
    is_clear = node(world, "ShaderNodeMath", through, operation="GREATER_THAN")
    both = node(world, "ShaderNodeMath", {0: is_seen, 1: is_clear}, operation="MULTIPLY")
    ends = {0: both, 1: _STRENGTH_THROUGH_GLASS - _NEUTRAL_STRENGTH, 2: _NEUTRAL_STRENGTH}
    return node(world, "ShaderNodeMath", ends, operation="MULTIPLY_ADD")


def _imitate_workbench(borrowed: Borrowed, scene: Any) -> None:
    """With Cycles, and a sun that gives the top, the front and the side each another brightness."""
    connect(_background(scene.world), {0: (0.1, 0.1, 0.1)})
    lamp = borrowed.add(bpy.data.lights, bpy.data.lights.new("burin", "SUN"))
    sun = borrowed.add(bpy.data.objects, bpy.data.objects.new("burin", lamp))
    lamp.energy, sun.rotation_euler = 1.8, (0.7, 0, 0.5)
    scene.collection.objects.link(sun)
    _use_cycles(scene, denoise=False)
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.time_limit = _SAMPLES // 4, 0, _SECONDS


def _use_cycles(scene: Any, denoise: bool) -> None:
    scene.render.engine = "CYCLES"
    cycles = scene.cycles
    cycles.device, cycles.samples, cycles.time_limit = "CPU", _SAMPLES, _SECONDS
    cycles.use_denoising, cycles.use_auto_tile = denoise, False
    if denoise:
        return
    cycles.time_limit = _SECONDS_WITHOUT_DENOISER
    cycles.use_adaptive_sampling, cycles.adaptive_min_samples, cycles.adaptive_threshold = True, _FEWEST_SAMPLES, _NOISE
    cycles.sample_clamp_indirect, cycles.caustics_reflective = 3, False  # against lone bright pixels
    # With few lights the light tree makes each sample slower and no cleaner. Blender 3.4 has none.
    if hasattr(cycles, "use_light_tree") and sum(obj.type == "LIGHT" for obj in scene.objects) <= _FEW_LIGHTS:
        cycles.use_light_tree = False


@functools.cache
def _has_gpu() -> bool:
    """Under -b, Blender aborts if it cannot get a graphics context. So another Blender tries first."""
    test = "import bpy; r = bpy.context.scene.render; r.engine = 'BLENDER_WORKBENCH'; r.resolution_percentage = 1;"
    command = [bpy.app.binary_path, "-b", "--factory-startup", "--python-exit-code", "1", "--python-expr"]
    trial = processes.run([*command, test + "bpy.ops.render.render()"])
    return trial.returncode == 0
