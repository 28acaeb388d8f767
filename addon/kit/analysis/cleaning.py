"""The fixes for what cleanup.py finds."""

import os
from collections import Counter, defaultdict
from itertools import islice
from typing import Any

import bmesh
import bpy

from ...runtime.common.columns import column
from ..base.find import listing, near
from ..base.shading import corner_normals, corners
from . import cleanup
from .facing import flipped_faces
from .likeness import Likeness

_MAX_SEARCHED_FOLDERS = 5000
FIXES = ("materials", "meshes", "empties", "normals", "files")


def clean(*fixes: str, names: dict[str, str] | None = None, folder: str = "") -> None:
    """Apply these fixes, or all of them, and print what was done. Given only names, it only renames.

    names maps objects and materials to their new names. Missing files are looked for under folder, or else under that
    of the open file.
    """
    if unknown := [fix for fix in fixes if fix not in FIXES]:
        raise ValueError(f"there is no fix {unknown[0]!r}: use {', '.join(FIXES)}, or names={{old: new}}")
    if folder and not os.path.isdir(bpy.path.abspath(folder)):
        raise ValueError(f"there is no folder {folder!r}: give the one that holds the missing files")
    chosen = fixes or (() if names else FIXES)
    before = _look()
    done = [_rename(names)] if names else []
    if "materials" in chosen:
        done.append(_merge(cleanup.duplicate_materials(Likeness()), "materials"))
    if "meshes" in chosen:
        done.append(_merge(cleanup.duplicate_meshes(Likeness()), "meshes"))
    if "empties" in chosen:
        empties = cleanup.useless_empties()
        done.append(f"Empties removed: {len(empties)}.")
        bpy.data.batch_remove(empties)
    if _look() != before:
        raise RuntimeError("cleaning would change the look: apply the fixes one at a time, and leave out this one")
    if done:
        done.append(
            f"The look is unchanged: all {before.total()} drawn objects and instances have the same place, "
            "evaluated geometry, UVs and material content as before."
        )
    # These two are meant to show.
    if "normals" in chosen:
        done.append(_turn_faces())
    if "files" in chosen:
        done.append(_find_files(bpy.path.abspath(folder or "//")))
    print(" ".join(done))


def _look() -> Counter[int]:
    """What Blender draws, read from the evaluated scene, so that it shows any effect through a modifier or a driver."""
    likeness = Likeness()
    shapes: dict[int, int] = {}
    drawn: Counter[int] = Counter()
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        obj: Any = instance.object
        if obj.type == "EMPTY":
            continue
        key = obj.data.as_pointer() if obj.type == "MESH" else 0
        if key and key not in shapes:
            shapes[key] = _geometry(obj.data)
        materials = tuple(likeness.material(slot.material and slot.material.original) for slot in obj.material_slots)
        matrix: Any = instance.matrix_world
        place = tuple(round(value, 5) for row in matrix for value in row)
        drawn[hash((obj.type, place, shapes.get(key), materials))] += 1
    return drawn


def _geometry(mesh: Any) -> int:
    columns = [column(mesh.vertices, "co", "f", 3), column(mesh.polygons, "material_index", "i")]
    columns += [column(mesh.loops, "vertex_index", "i"), *(column(uvs.data, "uv", "f", 2) for uvs in mesh.uv_layers)]
    return hash(tuple(map(bytes, columns)))


def _merge(groups: list[list[Any]], what: str) -> str:
    kept = {copy: group[0] for group in groups for copy in group[1:]}
    # user_remap reads the whole file each time, so the usual users are changed directly.
    for obj in bpy.data.objects if kept else ():
        if obj.library or obj.override_library:
            continue
        if obj.data in kept:
            obj.data = kept[obj.data]
        for slot in obj.material_slots:
            if slot.material in kept and (slot.link == "OBJECT" or not obj.data.library):
                slot.material = kept[slot.material]
    for copy, original in kept.items():
        if copy.users:
            copy.user_remap(original)
    bpy.data.batch_remove(list(kept))
    return f"Duplicate {what} merged: {len(kept)}."


def _rename(names: dict[str, str]) -> str:
    renamed: list[tuple[Any, str]] = []
    for old, new in names.items():
        blocks = [block for block in (bpy.data.objects.get(old), bpy.data.materials.get(old)) if block]
        if not blocks:
            known = [*bpy.data.objects.keys(), *bpy.data.materials.keys()]
            raise ValueError(f"there is no object or material named {old!r} ({near(old, known)})")
        renamed.append((blocks[0], new))
    for block, new in renamed:
        block.name = new
        data = getattr(block, "data", None)
        if data and data.users == 1 and not data.library:
            data.name = new
    return f"Renamed: {listing(block.name for block, _ in renamed)}."


def _turn_faces() -> str:
    found = flipped_faces(cleanup.mesh_users())
    for obj, faces in found.items():
        _turn(obj.data, faces)
    return f"Faces turned outward, with no vertex moved: {sum(map(len, found.values()))}."


def _turn(mesh: Any, faces: list[int]) -> None:
    """Custom normals are stored relative to their face, so they are set again, on its new outer side."""
    normals = dict(zip(corners(mesh), corner_normals(mesh), strict=True)) if mesh.has_custom_normals else {}
    editable = bmesh.new()
    try:
        editable.from_mesh(mesh)
        editable.faces.ensure_lookup_table()
        bmesh.ops.reverse_faces(editable, faces=[editable.faces[index] for index in faces], flip_multires=True)
        editable.to_mesh(mesh)
    finally:
        editable.free()
    mesh.update()
    if normals:
        for face in (mesh.polygons[index] for index in faces):
            for normal in (normals[face.index, vertex] for vertex in face.vertices):
                if normal.dot(face.normal) < 0:
                    normal.negate()
        mesh.normals_split_custom_set([normals[corner] for corner in corners(mesh)])


def _find_files(folder: str) -> str:
    """Only a name that occurs once is taken, since a guess could put the wrong texture on a model."""
    missing = [block for block in cleanup.missing_files() if not block.library]
    paths = defaultdict(list)
    for parent, _, files in islice(os.walk(folder), _MAX_SEARCHED_FOLDERS) if missing and folder else ():
        for name in files:
            paths[name.lower()].append(os.path.join(parent, name))
    found, lost = [], []
    for block in missing:
        matches = paths[block.filepath.replace("\\", "/").rpartition("/")[2].lower()]
        if len(matches) != 1:
            lost.append(block.name)
            continue
        inside = bpy.data.filepath and matches[0].startswith(os.path.dirname(bpy.data.filepath) + os.sep)
        block.filepath = bpy.path.relpath(matches[0]) if inside else matches[0]
        found.append(block)
    text = f"Missing files found: {len(found)}."
    if any(isinstance(block, bpy.types.Library) for block in found):
        text += " Libraries load when the file is next opened."
    return text + (f" Still missing: {listing(lost)}; give their folder= to look in." if lost else "")
