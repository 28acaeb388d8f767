"""Editing a mesh by describing its faces."""

import contextlib
import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import bmesh
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree

from ...runtime.common.columns import column
from ..looks import materials
from ..placement.space import direction, only_moves, world
from ..placement.surfaces import centre
from ..pointing.marks import faces_under_marks
from . import normals
from .drafts import editable, make_mesh, object_mode, own_data, write
from .face_edits import bevel, extrude, inset, selection_kept


class Face(NamedTuple):
    """What a `where` test sees, in world space. x, y and z are those of the centre."""

    x: float
    y: float
    z: float
    center: Any
    normal: Any
    area: float
    material: str


def faces(
    obj: Any,
    selected: bool = False,
    facing: Any = None,
    near: Any = None,
    where: Callable[[Face], Any] | None = None,
    radius: float | None = None,
    angle: float = 30.0,
    marked: bool = False,
) -> "Faces":
    """The faces that fit every description given. `near` takes the nearest of them, or all within `radius`."""
    obj = editable(obj)
    with object_mode():
        make_mesh(obj)
        if not (selected or marked) and facing is None and near is None and where is None:
            return Faces(obj, _some(obj, list(range(len(obj.data.polygons))), "exists"))
        matrix = world(obj)
        draft: Any = bmesh.new()
        draft.from_mesh(obj.data)
    draft.transform(matrix)
    if matrix.is_negative:
        bmesh.ops.reverse_faces(draft, faces=draft.faces)
    draft.normal_update()
    found = _some(obj, list(draft.faces), "exists")
    if selected:
        found = _some(
            obj, [face for face in found if face.select], "is selected: have some selected first, or describe them"
        )
    if marked:
        under = faces_under_marks(obj)
        found = _some(obj, [face for face in found if face.index in under], "is both selected and marked")
    if facing is not None:
        is_one = isinstance(facing, str) or isinstance(facing[0], (int, float))
        headings = [direction(one) for one in ([facing] if is_one else facing)]
        limit = math.cos(math.radians(angle)) - 1e-6
        found = [face for face in found if any(face.normal.dot(heading) >= limit for heading in headings)]
        _some(obj, found, f"faces {facing} within {angle:g} degrees: raise angle, or use near or where")
    if where is not None:
        names = [slot.material.name if slot.material else "" for slot in obj.material_slots] or [""]
        found = [face for face in found if where(_describe(face, names))]
        _some(obj, found, "passes the where test, which sees centres in world space: compare with kit.bounds")
    if near is not None:
        found = _some(obj, _near(found, centre(near), radius), f"lies within {radius} of {near}: raise radius")
    return Faces(obj, [face.index for face in found])


def _some(obj: Any, found: list[Any], problem: str) -> list[Any]:
    if not found:
        raise ValueError(f"no face of {obj.name} {problem}")
    return found


def _describe(face: Any, names: list[str]) -> Face:
    middle, name = face.calc_center_median(), names[min(face.material_index, len(names) - 1)]
    return Face(middle.x, middle.y, middle.z, middle, face.normal.copy(), face.calc_area(), name)


def _near(found: list[Any], point: Any, radius: float | None) -> list[Any]:
    if radius is not None:
        return [face for face in found if (face.calc_center_median() - point).length <= radius]
    numbers = {vertex: number for number, vertex in enumerate({vertex for face in found for vertex in face.verts})}
    corners = [[numbers[vertex] for vertex in face.verts] for face in found]
    tree: Any = BVHTree.FromPolygons([vertex.co for vertex in numbers], corners)
    return [found[tree.find_nearest(point)[2]]]


class Faces:
    """Some faces of an object. Each edit returns them as they then are, so that edits chain."""

    def __init__(self, obj: Any, indices: list[int]) -> None:
        self.object, self.indices = obj, indices
        self._total = len(obj.data.polygons)

    def __len__(self) -> int:
        return len(self.indices)

    def __repr__(self) -> str:
        return f"<{len(self)} faces of {self.object.name}>"

    def inset(self, thickness: float, depth: float = 0.0, each: bool = False) -> "Faces":
        """Leave a border around the faces, or around each one."""
        with self._editing() as (draft, chosen), selection_kept(draft):
            inset(draft, chosen, thickness, each)
        return self.extrude(depth, each=each) if depth else self

    def extrude(self, distance: Any, scale: float = 1.0, each: bool = False) -> "Faces":
        """Pull the faces out along their normals, push them in with a negative distance, or move them by a vector."""
        rotation = (world(self.object) @ self._scale().inverted_safe()).to_3x3()
        offset = distance if isinstance(distance, (int, float)) else rotation.inverted_safe() @ Vector(distance)
        with self._editing() as (draft, chosen), selection_kept(draft):
            extrude(draft, chosen, offset, scale, each)
        return self

    def bevel(self, width: float, segments: int = 3) -> "Faces":
        """Round the creases in and around the faces."""
        with self._editing() as (draft, chosen):
            chosen[:] = bevel(draft, self.indices, width, segments)
        return self

    def material(self, material: Any) -> "Faces":
        """Give the faces a material, and leave the others theirs."""
        wanted = materials.wanted(material)
        with object_mode():
            self._check_current()
            mesh = own_data(self.object)
            if not mesh.materials and len(self) < self._total:
                mesh.materials.append(None)
            slots = [slot.material for slot in self.object.material_slots]
            if wanted not in slots:
                mesh.materials.append(wanted)
            slot = [*slots, wanted].index(wanted)
            numbers = column(mesh.polygons, "material_index", "I")
            for index in self.indices:
                numbers[index] = slot
            mesh.polygons.foreach_set("material_index", numbers)
            mesh.update()
        return self

    def delete(self) -> Any:
        """Remove the faces, and return the object."""
        with self._editing() as (draft, chosen):
            bmesh.ops.delete(draft, geom=chosen, context="FACES")
            chosen.clear()
        return self.object

    def _scale(self) -> Any:
        return Matrix.Diagonal((*map(abs, world(self.object).to_scale()), 1))

    def _check_current(self) -> None:
        if len(self.object.data.polygons) != self._total:
            raise ValueError(f"{self.object.name} changed since these faces were found: call kit.faces again")

    @contextlib.contextmanager
    def _editing(self) -> Iterator[tuple[Any, list[Any]]]:
        """The mesh at its size in the world. It is written back only if the edit succeeds."""
        with object_mode():
            self._check_current()
            mesh, scale = self.object.data, self._scale()
            draft: Any = bmesh.new()
            draft.from_mesh(mesh)
            has_own_normals = mesh.has_custom_normals
            if has_own_normals:
                normals.attach(draft, normals.of_mesh(mesh))
            is_scaled = not only_moves(scale)
            if is_scaled:
                draft.transform(scale)
            draft.normal_update()
            everything = draft.faces[:]
            chosen = [everything[index] for index in self.indices]
            yield draft, chosen
            if is_scaled:
                draft.transform(scale.inverted_safe())
            draft.faces.index_update()
            self.indices, self._total = [face.index for face in chosen], len(draft.faces)
            shapes = _shapes(draft, mesh)
            shading = normals.detach(draft) if has_own_normals else []
            write(self.object, draft)
            if shading:
                normals.fix(self.object.data, shading)
            for name, coordinates in shapes.items():
                self.object.data.shape_keys.key_blocks[name].data.foreach_set("co", coordinates)


def _shapes(draft: Any, mesh: Any) -> dict[str, list[float]]:
    """Each shape key, moved as the edit moved the basis. BMesh would leave new vertices behind."""
    if not mesh.shape_keys:
        return {}
    layers = draft.verts.layers.shape
    basis = layers[mesh.shape_keys.reference_key.name]
    return {
        name: [value for vertex in draft.verts for value in vertex[layer] - vertex[basis] + vertex.co]
        for name, layer in layers.items()
    }
