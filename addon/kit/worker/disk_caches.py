"""Simulation caches on disk, whose place depends on the .blend file's name or folder."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

Record = dict[str, Any]
# A file's path within its cache, its size and its time.
Listing = list[tuple[str, int, int]]

# A cache's folder may be the project's own, so only these files count.
_PATTERNS = {
    "points": ["*.bphys"],
    "fluid": [f"{part}/*" for part in ("config", "data", "guiding", "mesh", "noise", "particles")],
    "ocean": [f"{part}_*.exr" for part in ("disp", "foam", "normal", "spray")],
    "nodes": [f"*/{part}/*" for part in ("bdata", "blobs", "meta")],
    "bake": ["blobs/*", "meta/*"],
}


def home(blend: Path) -> Path:
    """Where Blender looks for a file's point caches."""
    return blend.with_name(f"blendcache_{blend.stem}")


def find() -> Iterator[Record]:
    """Each cache's kind and folder, and the setting that names the folder if one does."""
    if bpy.data.filepath:
        yield {"kind": "points", "folder": str(home(Path(bpy.data.filepath)))}
    objects: Any = bpy.data.objects
    for obj in objects:
        for position, modifier in enumerate(() if obj.library else obj.modifiers):
            for kind, setting in _settings(modifier):
                if folder := modifier.path_resolve(setting):
                    owner = {"object": obj.name, "modifier": position, "setting": setting}
                    yield {"kind": kind, "folder": os.path.abspath(bpy.path.abspath(folder)), **owner}


def _settings(modifier: Any) -> Iterator[tuple[str, str]]:
    if modifier.type == "FLUID" and modifier.fluid_type == "DOMAIN":
        yield "fluid", "domain_settings.cache_directory"
    elif modifier.type == "OCEAN" and modifier.is_cached:
        yield "ocean", "filepath"
    elif modifier.type == "NODES":
        for name in ("bake_directory", "simulation_bake_directory"):
            if hasattr(modifier, name):
                yield "nodes", name
        for index, bake in enumerate(getattr(modifier, "bakes", ())):
            if bake.use_custom_path:
                yield "bake", f"bakes[{index}].directory"


def listing(folder: Path, kind: str) -> Listing:
    files = (path for pattern in _PATTERNS[kind] for path in folder.glob(pattern) if path.is_file())
    facts = ((path.relative_to(folder).as_posix(), path.stat()) for path in files)
    return sorted((name, stat.st_size, stat.st_mtime_ns) for name, stat in facts)


def fingerprint(folder: str, files: Listing) -> str:
    return hashlib.sha256(ascii((folder, files)).encode()).hexdigest()[:32]


def point_at(record: Record) -> None:
    """Give a cache's setting the folder that the copy has for it."""
    objects: Any = bpy.data.objects
    owner = objects[record["object"], None].modifiers[record["modifier"]]
    parent, _, name = record["setting"].rpartition(".")
    setattr(owner.path_resolve(parent) if parent else owner, name, record["moved_to"])
