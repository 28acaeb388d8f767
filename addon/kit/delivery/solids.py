"""One watertight solid from any parts, as a printer needs it."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import bmesh
import bpy
from mathutils import Matrix

from ..base.find import listing
from ..base.measure import millimetre
from ..modelling.drafts import mark_sharp, object_mode, write
from ..placement.space import family, objects
from ..placement.surfaces import solids
from ..watertight.closing import close
from ..watertight.fusing import fuse
from ..watertight.gathering import PART, gather
from ..watertight.shells import Shell, shells_of, tree_of, volume_of

# A sheet becomes this thick, as a share of the whole size. Small models get up to a millimetre, for the printer's sake.
_THICKNESS, _MOST_THICKNESS = 0.01, 0.05
# Smaller hollows, as a share of the whole volume, are air that joining has trapped.
_SMALLEST_HOLLOW = 0.01


class Solid(NamedTuple):
    obj: Any
    # What the user should know about how it was made.
    notes: list[str]


def solid(objs: Any, name: str = "", thickness: float | None = None) -> Any:
    """Make one watertight mesh of objects and their children, and hide those. Sheets get this `thickness`."""
    made = make_solid(objs, name, thickness)
    for part in solids(family(objs)):
        if part.visible_get():
            part.hide_set(True)
        if not part.library:
            part.hide_render = True
    for note in made.notes:
        print(f"{made.obj.name}: {note}")
    return made.obj


def make_solid(objs: Any, name: str = "", thickness: float | None = None) -> Solid:
    """Add the solid to the scene, and leave its parts as they are."""
    if thickness is not None and not 0 < thickness < math.inf:
        raise ValueError(f"a sheet cannot be {thickness} thick: give a thickness above 0, or none")
    if not (parts := solids(family(objs))):
        raise ValueError("there is nothing to make a solid of: give at least one object")
    with object_mode():
        draft, materials, centre, scale = gather(parts)
        if not draft.faces:
            raise ValueError(f"the faces of {listing(obj.name for obj in parts)} have no area: check their scale")
        thickness = thickness or _usual_thickness(draft, scale)
        closed = close(draft, thickness / scale)
        result, voxel = fuse(draft, thickness / scale if closed.thickened else math.inf)
        origins = _Origins(draft)
        if voxel:
            origins.restore_looks(result)
        bodies = _bodies(result, closed.is_hollow)
        loose = {number for body in bodies[1:] for number in origins.parts_of(body)}
        result.transform(Matrix.Scale(scale, 4))
        obj = _new_object(name or f"{objects(objs)[0].name} solid", result, materials)
        obj.location = centre
        bpy.context.view_layer.update()

    def names(numbers: Iterable[int]) -> str:
        return listing(parts[number].name for number in sorted(numbers))

    notes = []
    if closed.capped:
        notes.append(f"closed holes in {names(closed.capped)}")
    if closed.thickened:
        notes.append(f"made the sheets in {names(closed.thickened)} {thickness / millimetre():.3g} mm thick")
    if voxel:
        size = voxel * scale / millimetre()
        notes.append(
            f"no exact join was possible, so it was remeshed with voxels of {size:.3g} mm; finer detail is lost"
        )
    if loose:
        notes.append(f"it is in {len(bodies)} pieces; not touching the largest: {names(loose)}")
    return Solid(obj, notes)


def _usual_thickness(draft: Any, scale: float) -> float:
    axes = zip(*(vertex.co for vertex in draft.verts), strict=True)
    size = scale * float(max(max(axis) - min(axis) for axis in axes))
    return max(size * _THICKNESS, min(millimetre(), size * _MOST_THICKNESS))


class _Origins:
    """Finds the face of the parts from which a face of the solid came."""

    def __init__(self, draft: Any) -> None:
        self._faces, self._part = list(draft.faces), draft.faces.layers.int[PART]
        self._tree = tree_of(self._faces)

    def _nearest(self, face: Any) -> Any:
        return self._faces[self._tree.find_nearest(face.calc_center_median())[2]]

    def parts_of(self, body: Shell) -> set[int]:
        return {self._nearest(face)[self._part] for face in body}

    def restore_looks(self, result: Any) -> None:
        for face in result.faces:
            origin = self._nearest(face)
            face.material_index, face.smooth = origin.material_index, origin.smooth


def _bodies(draft: Any, is_hollow: bool) -> list[Shell]:
    """Fill trapped air, and return the separate bodies, largest first."""
    measured = sorted(((volume_of(shell), shell) for shell in shells_of(draft)), key=lambda pair: -pair[0])
    smallest = 0 if is_hollow else _SMALLEST_HOLLOW * measured[0][0]
    trapped = [face for volume, shell in measured if -smallest <= volume <= 0 for face in shell]
    bmesh.ops.delete(draft, geom=trapped, context="FACES")
    return [shell for volume, shell in measured if volume > 0]


def _new_object(name: str, draft: Any, materials: list[Any]) -> Any:
    obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    bpy.context.scene.collection.objects.link(obj)
    for material in materials if any(materials) else ():
        obj.data.materials.append(material)
    if layer := draft.faces.layers.int.get(PART):
        draft.faces.layers.int.remove(layer)
    draft.normal_update()
    mark_sharp(draft.edges)
    write(obj, draft)
    return obj
