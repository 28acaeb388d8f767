"""Bringing files into the scene: models, texture sets and HDRIs, each with its credit."""

from pathlib import Path
from typing import Any

import addon_utils
import bpy
from mathutils import Matrix, Vector

from ...runtime.common.datablocks import by_uid
from ..base.measure import bounds, subjects
from ..looks import textures
from ..looks.lighting import new_world
from ..looks.materials import material
from ..trees.nodes import connect, node

CREDIT_KEYS = ("source", "author", "licence", "url")
# The operators that read each format, newest first, and the add-on that may hold them.
_IMPORTERS = {
    ".glb": ("import_scene.gltf", "io_scene_gltf2"),
    ".gltf": ("import_scene.gltf", "io_scene_gltf2"),
    ".obj": ("wm.obj_import", ""),
    ".stl": ("wm.stl_import", ""),
    ".fbx": ("wm.fbx_import import_scene.fbx", "io_scene_fbx"),
}


def bring(
    path: str,
    name: str = "",
    objects: Any = None,
    size: float | None = None,
    location: Any = None,
    credit: dict[str, str] | None = None,
) -> str:
    """Import a model, put an HDRI in the world, or put a folder of maps or an image on objects."""
    file = Path(bpy.path.abspath(path))
    suffix, name = file.suffix.lower(), name or file.stem
    if suffix in (".hdr", ".exr"):
        world, background = new_world(name)
        connect(background, {0: node(world, "ShaderNodeTexEnvironment", image=textures.load(file))})
        made = [world]
    elif file.is_dir() or suffix in textures.IMAGE_SUFFIXES:
        made = [material(image=str(file), objects=objects, name=name)]
    else:
        made = _model(file, name, size, location, foreign=bool(credit))
    for block in made:
        for key, value in (credit or {}).items():
            block[f"asset_{key}"] = value
    return f"Imported as {made[0].name}."


def credit_of(block: Any) -> str:
    source, author, licence, url = (block.get(f"asset_{key}") for key in CREDIT_KEYS)
    return f"from {source}, by {author}, {licence}" + f", {url}" * bool(url) if source else ""


def credits() -> str:
    users: dict[str, str] = {}
    for block in by_uid().values():
        if credit := credit_of(block):
            users.setdefault(credit, block.get("asset_title") or block.name)
    return "\n".join(f"{name}: {credit}" for credit, name in users.items()) or "This file has no imported assets."


def _model(file: Path, name: str, size: float | None, location: Any, foreign: bool) -> list[Any]:
    known = by_uid().keys()
    if file.suffix.lower() == ".blend":
        if Path(bpy.data.filepath).is_file() and file.samefile(bpy.data.filepath):  # Blender would crash
            raise ValueError(f"{file.name} is the open file: copy its objects in a script, or import another file")
        libraries: Any = bpy.data.libraries
        with libraries.load(str(file)) as (source, target):
            target.objects = source.objects
    else:
        _run_importer(file)
    new = [block for key, block in by_uid().items() if key not in known]
    objects = [block for block in new if isinstance(block, bpy.types.Object)]
    if not objects:
        raise ValueError(f"{file.name} holds no objects: check the file")
    # Nothing has been evaluated yet: appended objects join the scene only after this.
    for block in new:
        _disarm(block)
        if isinstance(block, bpy.types.Image):
            _pack(block, file.parent if foreign else None)
    for obj in objects:
        if not obj.users_collection:
            bpy.context.collection.objects.link(obj)
    bpy.context.view_layer.update()
    root = _single_root([obj for obj in objects if not obj.parent and obj.name in bpy.context.view_layer.objects], name)
    _place(root, size, location)
    return [root, *(obj for obj in objects if obj != root)]


def _run_importer(file: Path) -> None:
    if file.suffix.lower() not in _IMPORTERS:
        raise ValueError(f"cannot import {file.suffix} files: use {', '.join(_IMPORTERS)} or .blend")
    names, add_on = _IMPORTERS[file.suffix.lower()]
    if add_on and not addon_utils.check(add_on)[1]:
        addon_utils.enable(add_on, default_set=False)
    if add_on and bpy.app.version < (3, 5):
        import numpy  # type: ignore[import-not-found,unused-ignore]

        vars(numpy).setdefault("bool", bool)  # this glTF importer predates the NumPy that distributions give it
    for module, _, function in (name.partition(".") for name in names.split()):
        if function in dir(getattr(bpy.ops, module)):
            getattr(getattr(bpy.ops, module), function)(filepath=str(file))
            return


def _disarm(block: Any) -> None:
    """With Auto Run on, a file's Python drivers would run now, and its registered texts at the next load."""
    if isinstance(block, bpy.types.Text):
        block.use_module = False
    for owner in (block, getattr(block, "node_tree", None)):
        if animation := getattr(owner, "animation_data", None):
            for curve in list(animation.drivers):
                if curve.driver.type == "SCRIPTED" and not curve.driver.is_simple_expression:
                    animation.drivers.remove(curve)


def _pack(image: Any, only_from: Path | None) -> None:
    """A stranger's file must not pull the user's own pictures into the scene."""
    path = Path(bpy.path.abspath(image.filepath)).resolve()
    if image.packed_file or (path.is_file() and (only_from is None or path.is_relative_to(only_from.resolve()))):
        textures.pack(image)


def _single_root(roots: list[Any], name: str) -> Any:
    if len(roots) == 1:
        roots[0].name = name
        return roots[0]
    root = bpy.data.objects.new(name, None)
    bpy.context.collection.objects.link(root)
    for obj in roots:
        obj.parent = root
    return root


def _place(root: Any, size: float | None, location: Any) -> None:
    """Size is the longest side; location is where the middle of its underside goes."""
    if size is None and location is None:
        return
    low, high = bounds(*subjects([root]))
    foot = Vector(((low.x + high.x) / 2, (low.y + high.y) / 2, low.z))
    scale = Matrix.Scale(size / max(high - low) if size and max(high - low) else 1, 4)
    root.matrix_world = (
        Matrix.Translation(location or (0, 0, 0)) @ scale @ Matrix.Translation(-foot) @ root.matrix_world
    )
