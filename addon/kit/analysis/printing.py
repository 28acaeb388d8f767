"""Whether the subjects can be 3D-printed. All lengths here are millimetres."""

import math
from collections.abc import Iterator
from typing import Any

from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ..base.measure import BACKDROP, millimetre, subjects, visible_solids
from .contacts import parts_of
from .report import Finding, Report, counted, finding
from .topology import Topology

THIN_WALL = 0.8
LARGEST_PRINT = 300.0
SMALLEST_PRINT = 2.0
# Faces that lean over by more than 45 degrees need support. The extra degree lets an exact chamfer pass.
_OVERHANG = math.sin(math.radians(46))
_FIRST_LAYER = 0.2
_MAX_RAYS = 20_000


def check() -> Report:
    millimetres, printed = 1 / millimetre(), printable()
    findings: list[Finding] = [finding("floor left out", obj.name) for obj in visible_solids() if obj not in printed]
    measured: dict[Any, list[tuple[str, str]]] = {}
    count = 0
    for part in parts_of(sorted(printed, key=lambda obj: obj.name)):
        if part.has_instances or not part.topology:
            findings.append(finding("unchecked", part.obj.name))
            continue
        count += 1
        matrix = (part.matrix.to_3x3() * millimetres).freeze()
        key = (part.topology, matrix)
        if key not in measured:
            measured[key] = list(_Print(part.topology, matrix).facts())
        findings += [finding(kind, part.obj.name, detail=detail) for kind, detail in measured[key]]
    return Report(findings=findings, checked={"objects": count})


def printable() -> set[Any]:
    """All that is visible but floors and backdrops. A flat part with a thickness that fits a printer is a plate."""
    largest = LARGEST_PRINT * millimetre()
    solids = [obj for obj in visible_solids() if not obj.get(BACKDROP)]
    plates = [obj for obj in solids if largest * 1e-5 < min(obj.dimensions) and max(obj.dimensions) <= largest]
    return {*subjects([]), *plates}


class _Print:
    """One object as it would stand on the bed, by itself."""

    def __init__(self, mesh: Topology, matrix: Any) -> None:
        self.mesh = mesh
        self.points = [matrix @ point for point in mesh.points]
        self.triangles = [(a, c, b) for a, b, c in mesh.triangles] if matrix.is_negative else mesh.triangles
        self.tree: Any = BVHTree.FromPolygons(self.points, self.triangles, all_triangles=True)
        used = [self.points[vertex] for vertex in mesh.shell_at] or self.points
        axes = list(zip(*used, strict=True))
        self.bed = min(axes[2])
        self.size = [max(axis) - min(axis) for axis in axes]
        # Each is as long as twice its triangle's area.
        self.normals = [(b - a).cross(c - a) for a, b, c in map(self._corners, range(len(self.triangles)))]

    def facts(self) -> Iterator[tuple[str, str]]:
        mesh = self.mesh
        size = " x ".join(_length(side) for side in self.size) + " mm"
        is_oriented = not mesh.flipped_edges and not mesh.inside_out
        wall = self._thinnest_wall() if is_oriented else None
        walls = f", thinnest wall {_length(wall)} mm" if wall else ""
        yield "measured", f"{size}, {counted(len(mesh.shells), 'shell')}{walls}"
        if not SMALLEST_PRINT <= max(self.size) <= LARGEST_PRINT:
            yield "size", size
        if mesh.open_edges:
            yield "open", counted(len(mesh.open_edges), "open edge")
        if crowded := len(mesh.branching_edges) + len(mesh.contact_edges):
            yield "branching", counted(crowded, "edge")
        if not is_oriented:
            yield "flipped", "some faces" if mesh.flipped_edges else counted(len(mesh.inside_out), "shell")
        if (pieces := sum(shell.volume >= 0 or shell.is_sheet for shell in mesh.shells) + len(mesh.inside_out)) > 1:
            yield "shells", str(pieces)
        if crossing := self._crossing_faces():
            yield "intersecting", counted(crossing, "triangle")
        if wall and wall < THIN_WALL * 0.999:
            yield "thin", f"{_length(wall)} mm"
        if is_oriented and (area := self._overhanging_area()) >= 1:
            total = sum(normal.length for normal in self.normals) / 2
            yield "overhang", f"{_length(area)} mm2, {area / total:.1%} of the surface"

    def _corners(self, face: int) -> list[Any]:
        return [self.points[vertex] for vertex in self.triangles[face]]

    def _crossing_faces(self) -> int:
        pairs = [(first, second) for first, second in self.tree.overlap(self.tree) if first < second]
        return len({face for pair in pairs if self._cross(*pair) and self._cross(*pair[::-1]) for face in pair})

    def _cross(self, face: int, other: int) -> bool:
        """Whether the other has corners on both sides of the face. The tree also pairs faces that merely touch."""
        normal, origin = self.normals[face].normalized(), self.points[self.triangles[face][0]]
        heights = [normal.dot(corner - origin) for corner in self._corners(other)]
        margin = max(self.size) * 1e-5
        return bool(min(heights) < -margin and max(heights) > margin)

    def _thinnest_wall(self) -> float | None:
        """The shortest way through the material, from the middle of a face to one that looks the opposite way."""
        margin = max(self.size) * 1e-5
        shell_at, walls = self.mesh.shell_at, []
        for face in range(0, len(self.triangles), 1 + len(self.triangles) // _MAX_RAYS):
            if self.normals[face].length < margin**2:
                continue
            inward = -self.normals[face].normalized()
            start = sum(self._corners(face), Vector()) / 3 + inward * margin
            _, normal, far, distance = self.tree.ray_cast(start, inward)
            # Faces that meet at an angle form an edge or a tip, which is no wall.
            if normal is None or normal.dot(inward) < 0.9 or set(self.triangles[face]) & set(self.triangles[far]):
                continue
            near_shell, far_shell = (shell_at[self.triangles[index][0]] for index in (face, far))
            if near_shell is far_shell or min(near_shell.volume, far_shell.volume) < 0:
                walls.append(distance + margin)
        return min(walls, default=None)

    def _overhanging_area(self) -> float:
        area = 0.0
        for face, normal in enumerate(self.normals):
            leans = normal.z < -_OVERHANG * normal.length
            if leans and max(corner.z for corner in self._corners(face)) > self.bed + _FIRST_LAYER:
                area += normal.length / 2
        return area


def _length(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"
