"""Pictures of the scene. The client joins, labels and stores the tiles."""

import base64
import functools
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import bpy

from ..burin.context import view3d
from .borrow import Borrowed
from .cameras import THREE_QUARTER, Eye, frame_aspect, framing, users_eye
from .find import some_objects
from .measure import bounds, enclose, subjects, visible_solids
from .nodes import connect, tree_of

Tile = dict[str, Any]

_SHEET = {"front -Y": (0, -1, 0), "right +X": (1, 0, 0), "top +Z": (0, -1e-5, 1), "perspective": THREE_QUARTER}
_STRIP_FRAMES = 6
_QUICK_SAMPLES = 16
_QUICK_SECONDS = 4


def capture(
    view: str = "viewport",
    max_size: int = 800,
    shading: str = "solid",
    objects: list[str] | None = None,
    frames: list[int] | None = None,
    transparent: bool = False,
) -> list[Tile]:
    if view == "window":
        return [_window()]
    scene = bpy.context.scene
    if view == "camera" and not scene.camera:
        raise ValueError("the scene has no camera: use another view, or add one with light_scene")
    chosen = some_objects(objects)
    with Borrowed() as borrowed:
        if view == "frames" or shading == "rendered" or bpy.app.background:
            borrowed.keep_unkeyed_values()
        if view == "frames":
            borrowed.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        if shading != "rendered":
            borrowed.show_shader_colours()
        shots, aspect = _shots(view, chosen, frames)
        across = 1 if len(shots) == 1 else 2 if len(shots) <= 4 else 3
        longer = max(16, max_size // across)
        size = (longer, max(1, round(longer / aspect))) if aspect >= 1 else (max(1, round(longer * aspect)), longer)
        offscreen = shading != "rendered" and not bpy.app.background and "area" in view3d()
        draw = (
            _viewport(borrowed, size, shading, view) if offscreen else _renderer(borrowed, size, shading, transparent)
        )
        tiles = []
        for label, eye, frame in shots:
            if frame is not None:
                scene.frame_set(frame)
            tiles.append({"label": label, "across": across, **draw(eye)})
        return tiles


def _shots(view: str, chosen: list[Any], frames: list[int] | None) -> tuple[list[tuple[str, Eye | None, Any]], float]:
    """Each shot's label, eye (None for the scene's camera) and frame, and their aspect."""
    scene = bpy.context.scene

    def box() -> Any:
        found = subjects(chosen)
        return bounds(*found) if found else enclose([(-1, -1, -1), (1, 1, 1)])

    if view == "sheet":
        whole = box()
        return [(name, framing(whole, to, 1, to is not THREE_QUARTER), None) for name, to in _SHEET.items()], 1
    if view == "frames":
        span = scene.frame_end - scene.frame_start
        frames = frames or sorted({scene.frame_start + span * i // (_STRIP_FRAMES - 1) for i in range(_STRIP_FRAMES)})
        if scene.camera and not chosen:
            return [(f"frame {frame}", None, frame) for frame in frames], frame_aspect()
        reached = []
        for frame in frames:
            scene.frame_set(frame)
            reached += box()
        eye = framing(enclose(reached), THREE_QUARTER, 4 / 3)
        return [(f"frame {frame}", eye, frame) for frame in frames], 4 / 3
    if view == "viewport" and (chosen or bpy.app.background or "area" not in view3d()):
        return [("", framing(box(), THREE_QUARTER, 4 / 3), None)], 4 / 3
    if view == "viewport" and (own := users_eye()):
        region = view3d()["region"]
        return [("", own, None)], region.width / region.height
    return [("", None, None)], frame_aspect()


def _shade(borrowed: Borrowed, settings: Any, shading: str) -> None:
    borrowed.set(settings, light="STUDIO", color_type="TEXTURE", show_xray=shading == "xray", show_object_outline=True)


def _viewport(borrowed: Borrowed, size: tuple[int, int], shading: str, view: str) -> Any:
    """Draw as the 3D view would, but offscreen, so it does not matter what covers the window."""
    import gpu

    place, (width, height) = view3d(), size
    space = place["area"].spaces.active
    borrowed.set(space.shading, type="SOLID")
    _shade(borrowed, space.shading, shading)
    borrowed.set(space.overlay, show_overlays=view == "viewport", show_outline_selected=False)
    offscreen: Any = gpu.types.GPUOffScreen(width, height)  # type: ignore[call-arg]
    borrowed.callback(offscreen.free)

    def draw(eye: Eye | None) -> Tile:
        scene, depsgraph = bpy.context.scene, bpy.context.evaluated_depsgraph_get()
        if eye:
            matrix, projection = eye.matrix, eye.projection(width, height)
        else:
            camera = scene.camera.evaluated_get(depsgraph)
            matrix, projection = camera.matrix_world, camera.calc_matrix_camera(depsgraph, x=width, y=height)
        viewing = matrix.normalized().inverted()
        offscreen.draw_view3d(
            scene, bpy.context.view_layer, space, place["region"], viewing, projection, do_color_management=True
        )
        pixels = offscreen.texture_color.read()
        pixels.dimensions = width * height * 4
        return {"width": width, "height": height, "rgba": base64.b64encode(bytes(pixels)).decode()}

    return draw


def _renderer(borrowed: Borrowed, size: tuple[int, int], shading: str, transparent: bool) -> Any:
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
    render.filepath, render.film_transparent = str(path), transparent
    set_format(render, "PNG")
    render.image_settings.color_mode, render.image_settings.color_depth = "RGBA", "8"
    if shading != "rendered":
        _stage(borrowed, scene, shading)
    if shading == "rendered" or not _has_gpu():
        _use_quick_cycles(scene)

    def draw(eye: Eye | None) -> Tile:
        if eye:
            eye.apply(camera)
            scene.timeline_markers.clear()  # markers can switch cameras
        scene.camera, scene.frame_current = camera if eye else original.camera, original.frame_current
        bpy.ops.render.render(write_still=True, scene=scene.name)
        return {"png": base64.b64encode(path.read_bytes()).decode()}

    return draw


def set_format(render: Any, name: str) -> None:
    if hasattr(render.image_settings, "media_type"):
        render.image_settings.media_type = "VIDEO" if name == "FFMPEG" else "IMAGE"
    render.image_settings.file_format = name


def _stage(borrowed: Borrowed, scene: Any, shading: str) -> None:
    """Make a render look like Solid shading: even light, and what the viewport shows."""
    world = scene.world = borrowed.add(bpy.data.worlds, bpy.data.worlds.new("burin"))
    world.color = (0.05, 0.05, 0.05)
    connect(next(node for node in tree_of(world).nodes if node.type == "BACKGROUND"), {0: (0.6, 0.6, 0.6)})
    scene.render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "FXAA"
    scene.view_settings.view_transform, scene.view_settings.exposure = "Standard", 0
    _shade(Borrowed(), scene.display.shading, shading)
    for obj in visible_solids():
        borrowed.set(obj, hide_render=False)


def _use_quick_cycles(scene: Any) -> None:
    import _cycles  # type: ignore[import-not-found]

    scene.render.engine = "CYCLES"
    cycles = scene.cycles
    cycles.device, cycles.samples, cycles.time_limit = "CPU", _QUICK_SAMPLES, _QUICK_SECONDS
    cycles.use_denoising = _cycles.with_openimagedenoise


@functools.cache
def _has_gpu() -> bool:
    """Under -b, Blender aborts if it cannot get a graphics context. So another Blender tries first."""
    test = "import bpy; r = bpy.context.scene.render; r.engine = 'BLENDER_WORKBENCH'; r.resolution_percentage = 1;"
    command = [bpy.app.binary_path, "-b", "--factory-startup", "--python-exit-code", "1", "--python-expr"]
    trial = subprocess.run([*command, test + "bpy.ops.render.render()"], capture_output=True, stdin=subprocess.DEVNULL)
    return trial.returncode == 0


def _window() -> Tile:
    if bpy.app.background:
        raise ValueError("this Blender has no window: use another view")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "window.png")
        bpy.ops.screen.screenshot(filepath=str(path))
        return {"label": "", "across": 1, "png": base64.b64encode(path.read_bytes()).decode()}
