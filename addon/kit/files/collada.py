"""Blender's Collada importer corrupts memory on some valid files, so it runs in a Blender with nothing to lose."""

import tempfile
from pathlib import Path

import bpy

from ..base import processes
from .appending import append
from .formats import unreadable

_CONVERT = """
import bpy, sys
fps, fps_base, source, target = sys.argv[-4:]
bpy.data.batch_remove([*bpy.data.objects, *bpy.data.collections, *bpy.data.materials])
scene = bpy.context.scene
scene.render.fps, scene.render.fps_base = int(fps), float(fps_base)
bpy.ops.wm.collada_import(filepath=source)
bpy.data.libraries.write(target, {scene}, path_remap="ABSOLUTE")
"""


def import_apart(file: Path) -> None:
    render = bpy.context.scene.render
    with tempfile.TemporaryDirectory(dir=bpy.app.tempdir) as folder:
        converted = Path(folder, f"{file.stem}.blend")
        command = [bpy.app.binary_path, "-b", "--factory-startup", "--python-expr", _CONVERT, "--"]
        command += map(str, (render.fps, render.fps_base, file, converted))
        ended = processes.run(command)
        if not converted.exists():
            cause = "its Collada importer crashed" if ended.returncode else "it is not valid Collada"
            raise unreadable(file, RuntimeError(cause))
        append(converted)
