"""Run by the background Blender that renders for the render tool."""

from pathlib import Path
from typing import Any

import bpy

from . import jobs

FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".exr": "OPEN_EXR", ".tif": "TIFF", ".mp4": "FFMPEG"}


def set_format(render: Any, name: str) -> None:
    if hasattr(render.image_settings, "media_type"):
        render.image_settings.media_type = "VIDEO" if name == "FFMPEG" else "IMAGE"
    render.image_settings.file_format = name


def can_denoise() -> bool:
    """Some distributions build Cycles without its denoiser, and a render that asks for it fails."""
    import _cycles  # type: ignore[import-not-found]

    return bool(_cycles.with_openimagedenoise)


def _prepare(scene: Any, job: dict[str, Any]) -> None:
    render = scene.render
    if job["size"]:
        scale = job["size"] / max(render.resolution_x, render.resolution_y)
        # Video codecs want even sizes.
        sides = render.resolution_x, render.resolution_y
        render.resolution_x, render.resolution_y = (2 * round(side * scale / 2) for side in sides)
        render.resolution_percentage = 100
    if job["samples"]:
        scene.cycles.samples = scene.eevee.taa_render_samples = job["samples"]
    if render.engine == "CYCLES":
        scene.cycles.use_denoising &= can_denoise()
    # The user approved one path; File Output nodes would write to others.
    for tree in filter(None, [*bpy.data.node_groups, getattr(scene, "node_tree", None)]):
        for node in tree.nodes:
            node.mute = node.mute or node.type == "OUTPUT_FILE"
    render.use_overwrite, render.use_multiview, render.use_file_extension = True, False, False


def _announce(folder: Path, name: str) -> None:
    with (folder / "done").open("a", encoding="utf-8", newline="\n") as done:
        done.write(name + "\n")


def main(folder: Path) -> None:
    job = jobs.begin(folder)
    scene: Any = bpy.data.scenes[job["scene"]]
    _prepare(scene, job)
    extension, (first, last) = job["extension"], job["frames"]

    def report(stats: Any, *_: Any) -> None:
        (folder / "progress").write_text(f"{scene.frame_current}|{stats}", "utf-8")

    bpy.app.handlers.render_stats.append(report)
    bpy.app.handlers.render_pre.append(lambda *_: report(""))  # older versions give no statistics
    jobs.simulate_until(scene, first)
    set_format(scene.render, FORMATS[extension])
    if extension == ".mp4":
        scene.render.ffmpeg.format, scene.render.ffmpeg.codec = "MPEG4", "H264"
        scene.frame_start, scene.frame_end, scene.render.filepath = first, last, str(folder / "video.mp4")
        bpy.ops.render.render(animation=True, scene=scene.name)
        _announce(folder, "video.mp4")
    else:
        for frame in range(first, last + 1):
            scene.frame_set(frame)
            scene.render.filepath = str(folder / f"{frame:04}{extension}")
            bpy.ops.render.render(write_still=True, scene=scene.name)
            _announce(folder, f"{frame:04}{extension}")
    set_format(scene.render, "JPEG")
    result = next(image for image in bpy.data.images if image.type == "RENDER_RESULT")
    result.save_render(str(folder / "preview.jpg"), scene=scene)
