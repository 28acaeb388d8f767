"""Running the importer that this Blender has for a file, and saying briefly why it failed."""

import contextlib
import importlib
import io
import re
from pathlib import Path
from typing import Any, NamedTuple

import addon_utils
import bpy


class _Importer(NamedTuple):
    # Newest first.
    operators: tuple[str, ...]
    # The bundled add-on that holds the last of them.
    add_on: str = ""


_GLTF = _Importer(("import_scene.gltf",), "io_scene_gltf2")
_USD = _Importer(("wm.usd_import",))
_X3D = _Importer(("import_scene.x3d",), "io_scene_x3d")
_IMPORTERS = {
    ".glb": _GLTF,
    ".gltf": _GLTF,
    ".fbx": _Importer(("wm.fbx_import", "import_scene.fbx"), "io_scene_fbx"),
    ".obj": _Importer(("wm.obj_import",)),
    ".stl": _Importer(("wm.stl_import",)),
    ".ply": _Importer(("wm.ply_import", "import_mesh.ply"), "io_mesh_ply"),
    ".usd": _USD,
    ".usda": _USD,
    ".usdc": _USD,
    ".usdz": _USD,
    ".abc": _Importer(("wm.alembic_import",)),
    ".dae": _Importer(("wm.collada_import",)),
    ".x3d": _X3D,
    ".wrl": _X3D,
    ".3ds": _Importer(("import_scene.max3ds",), "io_scene_3ds"),
    ".dxf": _Importer(("import_scene.dxf",), "io_import_dxf"),
    ".svg": _Importer(("import_curve.svg",), "io_curve_svg"),
    ".bvh": _Importer(("import_anim.bvh",), "io_anim_bvh"),
}
# Each operator gets those of these that it knows.
_OPTIONS = {
    "as_background_job": False,
    "create_world_material": False,
    "disable_bone_shape": True,
    "import_pack_images": False,  # not before it is known that the model may have them
    "import_scene_extras": False,
    "relative_path": False,
    "set_frame_range": False,
    "use_fps_scale": True,
    "use_mesh_validate": True,
    "validate_meshes": True,
}
_MAX_CAUSE = 300


def readable() -> list[str]:
    """The suffixes of the models that this Blender can import."""
    return [".blend", *(suffix for suffix, importer in _IMPORTERS.items() if _is_present(importer))]


def run_importer(file: Path) -> None:
    importer = _IMPORTERS.get(file.suffix.lower())
    if not importer or not _is_present(importer):
        raise ValueError(
            f"this Blender ({bpy.app.version_string}) has no importer for {file.name}: "
            f"convert it to one of {' '.join(readable())}"
        )
    # Importers written in Python log every step, and print their traceback as well as raising it.
    with contextlib.redirect_stdout(io.StringIO()) as log, contextlib.redirect_stderr(io.StringIO()):
        if not _operator(importer):
            addon_utils.enable(importer.add_on, default_set=False)
        if importer.add_on and bpy.app.version < (3, 5):
            mend_old(importer.add_on)
        operator = _operator(importer)
        known = operator.get_rna_type().properties.keys()
        options = {name: value for name, value in _OPTIONS.items() if name in known}
        try:
            if "CANCELLED" in operator(filepath=str(file), **options):
                raise RuntimeError(log.getvalue())
        except RuntimeError as error:
            raise unreadable(file, error) from None


def unreadable(file: Path, error: Exception) -> ValueError:
    """An operator's error may hold a whole traceback, in which the last line that is not indented is the cause."""
    lines = [line for line in str(error).splitlines() if line.strip() and not re.match(r"\s|Location:", line)]
    cause = (
        (lines or ["no reason given"])[-1]
        .removeprefix("Error: ")
        .removeprefix("Warning: ")
        .replace(str(file), file.name)
    )
    return ValueError(
        f"Blender {bpy.app.version_string} could not import {file.name}: {cause[:_MAX_CAUSE].rstrip('. ')}. "
        "Check that the file is whole, or get it in another format"
    )


def mend_old(add_on: str) -> None:
    """Distributions give Blender 3.4 a newer Python and NumPy than its importers were written for."""
    vars(importlib.import_module("numpy")).setdefault("bool", bool)
    if add_on == "io_anim_bvh":  # it opens its file in a mode that no longer exists
        vars(importlib.import_module("io_anim_bvh.import_bvh"))["open"] = lambda path, _mode: Path(path).open()  # noqa: SIM115


def _operator(importer: _Importer) -> Any:
    for name in importer.operators:
        module, _, function = name.partition(".")
        if function in dir(getattr(bpy.ops, module)):
            return getattr(getattr(bpy.ops, module), function)
    return None


def _is_present(importer: _Importer) -> bool:
    if _operator(importer):
        return True
    add_ons: Any = addon_utils
    folders = add_ons.paths() if importer.add_on else ()
    return any(Path(folder, importer.add_on + ending).exists() for folder in folders for ending in ("", ".py"))
