"""How a mesh hangs together once its split vertices are joined: its shells, rims and bad edges."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from mathutils import Vector
from mathutils.bvhtree import BVHTree
from mathutils.kdtree import KDTree

from ...runtime.common.columns import column

Edge = tuple[int, int]
Triangle = tuple[int, int, int]

MAX_FACES = 300_000
# Open vertices closer than this share of the mesh's size are one vertex.
WELD_SHARE = 1e-5
# A shell is a sheet if closing it would add this share to its area. A box without a lid needs 0.2, and a dome 0.5.
SHEET_SHARE = 0.34
_MAX_CROSSINGS = 16
# Skew, so that they do not run along the edges of a regular mesh.
_RAYS = [Vector(ray).normalized() for ray in ((0.31, 0.17, 0.93), (-0.83, 0.41, -0.37), (0.47, -0.79, -0.39))]


@dataclass
class Rim:
    """The outline of a hole, or the border of a sheet."""

    centre: Any
    normal: Any
    area: float
    length: float
    edges: list[Edge]

    @property
    def is_crack(self) -> bool:
        """Over 50 times as long as it is wide, as where the patches of a CAD model meet."""
        return self.area < 0.005 * self.length**2


@dataclass
class Shell:
    """A connected piece of a mesh."""

    triangles: list[Triangle]
    area: float = 0.0
    # Negative if the faces look inward.
    volume: float = 0.0
    rims: list[Rim] = field(default_factory=list)
    has_flipped_faces: bool = False

    @property
    def is_sheet(self) -> bool:
        if self.has_flipped_faces and not self.rims:
            return False
        is_flat = abs(self.volume) <= 1e-4 * self.area**1.5
        return bool(self.rims) and (is_flat or sum(rim.area for rim in self.rims) >= SHEET_SHARE * self.area)

    @property
    def gaps(self) -> list[Rim]:
        """A sheet has a border and may have cut-outs, so only a missing triangle counts as a gap in it."""
        if not self.is_sheet:
            return self.rims
        inner = sorted(self.rims, key=lambda rim: rim.area)[:-1]
        return [rim for rim in inner if len(rim.edges) == 3]


class Topology:
    """Coordinates are the object's own, so that equal meshes share one of these."""

    def __init__(self, coordinates: Any, corners: Any) -> None:
        self.points: list[Any] = list(map(Vector, _triples(coordinates)))
        self.triangles: list[Triangle] = list(_triples(corners))
        self.size: float = max(max(coordinates[axis::3]) - min(coordinates[axis::3]) for axis in range(3))
        # For each vertex that was welded, the one that stands for it.
        self.welded: dict[int, int] = {}
        uses = _edge_uses(self.triangles)
        if odd := _odd_edges(uses):
            self._weld({vertex for edge in odd for vertex in edge})
            uses = _edge_uses(self.triangles)
            odd = _odd_edges(uses)
        self.open_edges: list[Edge] = []
        self.flipped_edges: list[Edge] = []
        # Edges of three or more faces. Where two closed parts merely share an edge, it is a contact instead.
        self.branching_edges: list[Edge] = []
        self.contact_edges: list[Edge] = []
        for first, second in odd:
            forward, backward = uses[first, second], uses[second, first]
            if forward + backward == 1:
                self.open_edges.append((first, second))
            elif (forward, backward) == (2, 0):
                self.flipped_edges.append((first, second))
            elif (forward, first) > (backward, second):
                (self.contact_edges if forward == backward else self.branching_edges).append((first, second))
        if self.flipped_edges or self.branching_edges:
            # A triangle without area faces no way, and exporters leave such triangles behind.
            slivers = _edge_uses([triangle for triangle in self.triangles if self._is_sliver(triangle)])
            self.flipped_edges = [edge for edge in self.flipped_edges if edge not in slivers]
            self.branching_edges = [edge for edge in self.branching_edges if edge not in slivers]

    def _is_sliver(self, triangle: Triangle) -> bool:
        a, b, c = (self.points[vertex] for vertex in triangle)
        return bool((b - a).cross(c - a).length <= 1e-5 * max((b - a).length_squared, (c - a).length_squared))

    def _weld(self, loose: set[int]) -> None:
        search = KDTree(len(loose))
        for index in loose:
            search.insert(self.points[index], index)
        search.balance()
        target = list(range(len(self.points)))
        while loose:
            index = loose.pop()
            for _, twin, _ in search.find_range(self.points[index], self.size * WELD_SHARE):
                if twin in loose:
                    loose.remove(twin)
                    target[twin] = self.welded[twin] = index
        joined = ((target[a], target[b], target[c]) for a, b, c in self.triangles)
        self.triangles = [(a, b, c) for a, b, c in joined if a != b != c != a]

    @functools.cached_property
    def tree(self) -> Any:
        return BVHTree.FromPolygons(self.points, self.triangles, all_triangles=True)

    @functools.cached_property
    def shell_at(self) -> dict[int, Shell]:
        """The shell of each vertex."""
        roots = connected_roots(self.triangles)
        shells: dict[int, Shell] = defaultdict(lambda: Shell([]))
        for triangle in self.triangles:
            shells[roots[triangle[0]]].triangles.append(triangle)
        for first, _ in self.flipped_edges:
            shells[roots[first]].has_flipped_faces = True
        rim_roots = connected_roots(self.open_edges)
        outlines = defaultdict(list)
        for edge in self.open_edges:
            outlines[rim_roots[edge[0]]].append(edge)
        for vertex, edges in outlines.items():
            shells[roots[vertex]].rims.append(self._rim(edges))
        for shell in shells.values():
            self._measure(shell)
        return {vertex: shells[root] for vertex, root in roots.items()}

    @functools.cached_property
    def shells(self) -> list[Shell]:
        return list({id(shell): shell for shell in self.shell_at.values()}.values())

    @functools.cached_property
    def is_sheet(self) -> bool:
        sheets = sum(shell.area for shell in self.shells if shell.is_sheet) if self.open_edges else 0
        return sheets > 0 and sheets > sum(shell.area for shell in self.shells) / 2

    def _measure(self, shell: Shell) -> None:
        points = self.points
        # Measured from the widest opening, an open shell has the volume that it would have with a lid.
        apex = max(shell.rims, key=lambda rim: rim.area).centre if shell.rims else points[shell.triangles[0][0]]
        area = volume = 0.0
        for a, b, c in shell.triangles:
            corner = points[a]
            normal = (points[b] - corner).cross(points[c] - corner)
            area += normal.length
            volume += normal.dot(corner - apex)
        shell.area, shell.volume = area / 2, volume / 6

    def _rim(self, edges: list[Edge]) -> Rim:
        centre = sum((self.points[first] for first, _ in edges), Vector()) / len(edges)
        span = sum(((self.points[b] - centre).cross(self.points[a] - centre) for a, b in edges), Vector())
        length = sum((self.points[a] - self.points[b]).length for a, b in edges)
        return Rim(centre, span.normalized(), span.length / 2, length, edges)

    def contains(self, point: Any) -> bool:
        """Whether the point lies in material: every way out leads through the back of a face."""
        for ray in _RAYS:
            normal = self.tree.ray_cast(point, ray)[1]
            if normal is None or normal.dot(ray) <= 0:
                return False
        return True

    @functools.cached_property
    def inner_points(self) -> list[Any]:
        """Up to 32 points spread evenly through the material."""
        axes = list(zip(*self.points, strict=True))
        low, high = Vector(list(map(min, axes))), Vector(list(map(max, axes)))
        found = []
        for shares in _spread():
            if self.contains(point := low + (high - low) * shares):
                found.append(point)
            if len(found) == 32:
                break
        return found

    @functools.cached_property
    def inside_out(self) -> list[Shell]:
        """Solid shells that face inward, except those that line a cavity."""
        inward = [s for s in self.shells if s.volume < -1e-4 * s.area**1.5 and not s.is_sheet]
        return [shell for shell in inward if not shell.has_flipped_faces and not self._is_buried(shell)]

    def _is_buried(self, shell: Shell) -> bool:
        if len(self.shells) == 1:
            return False
        corners = [self.points[vertex] for triangle in shell.triangles for vertex in triangle]
        outermost = (max(corners, key=ray.dot) + ray * self.size * WELD_SHARE for ray in _RAYS)
        hits = (self.tree.ray_cast(point, ray)[1] for point, ray in zip(outermost, _RAYS, strict=True))
        return all(normal is not None and normal.dot(ray) > 0 for normal, ray in zip(hits, _RAYS, strict=True))

    @functools.cached_property
    def holes(self) -> list[Rim]:
        """The gaps that no other shell plugs, as an eye does its socket."""
        shells = self.shells if self.open_edges else []
        wide = ((shell, rim) for shell in shells for rim in shell.gaps if rim.area > (self.size * 1e-4) ** 2)
        return [rim for shell, rim in wide if not self._is_plugged(shell, rim)]

    def _is_plugged(self, shell: Shell, rim: Rim) -> bool:
        """Whether all of the rim lies in other shells or close to them."""
        if len(self.shells) == 1:
            return False
        reach = max(rim.area**0.5 / 4, self.size * WELD_SHARE)
        for first, second in rim.edges:
            middle = self.points[first].lerp(self.points[second], 0.5)
            if not self._is_in_other(shell, middle, rim.normal):
                faces = (face for _, _, face, _ in self.tree.find_nearest_range(middle, reach))
                if all(self._shell_of(face) is shell for face in faces):
                    return False
        return True

    def _is_in_other(self, shell: Shell, point: Any, ray: Any) -> bool:
        """Whether the ray leaves more shells than it enters."""
        depth = 0
        for _ in range(_MAX_CROSSINGS):
            point, normal, face, _ = self.tree.ray_cast(point + ray * self.size * WELD_SHARE, ray)
            if point is None or depth > 0:
                break
            if self._shell_of(face) is not shell:
                depth += 1 if normal.dot(ray) > 0 else -1
        return depth > 0

    def _shell_of(self, face: int) -> Shell:
        return self.shell_at[self.triangles[face][0]]


def topology_of(evaluated: Any, known: dict[Any, Topology]) -> Topology | None:
    """None if the object has no faces or too many. `known` holds the meshes read so far."""
    is_mesh = evaluated.type == "MESH" and not evaluated.original.data.is_editmode
    mesh = evaluated.data if is_mesh else evaluated.to_mesh()
    try:
        if not mesh or not 0 < len(mesh.polygons) <= MAX_FACES:
            return None
        if is_mesh and (found := known.get(mesh.as_pointer())):
            return found
        coordinates = column(mesh.vertices, "co", "f", 3)
        content = (bytes(coordinates), bytes(column(mesh.loops, "vertex_index", "i")), len(mesh.polygons))
        if content not in known:
            mesh.calc_loop_triangles()
            known[content] = Topology(coordinates, column(mesh.loop_triangles, "vertices", "i", 3))
        if is_mesh:
            known[mesh.as_pointer()] = known[content]
        return known[content]
    finally:
        if not is_mesh:
            evaluated.to_mesh_clear()


def _triples(flat: Any) -> Iterator[Any]:
    return zip(flat[0::3], flat[1::3], flat[2::3], strict=True)


def _edge_uses(triangles: list[Triangle]) -> Counter[Edge]:
    """How many faces run along each edge in each direction."""
    return Counter([edge for a, b, c in triangles for edge in ((a, b), (b, c), (c, a))])


def _odd_edges(uses: Counter[Edge]) -> list[Edge]:
    """On a sound solid, one face runs along an edge each way."""
    return [(a, b) for (a, b), count in uses.items() if count != 1 or uses.get((b, a)) != 1]


def connected_roots(groups: Iterable[tuple[int, ...]]) -> dict[int, int]:
    """For each vertex, one vertex that stands for all that it is connected to."""
    neighbours: dict[int, list[int]] = defaultdict(list)
    for group in groups:
        for vertex in group:
            neighbours[vertex] += group
    roots: dict[int, int] = {}
    for root in neighbours:
        reached = {root} if root not in roots else set()
        while reached:
            roots.update(dict.fromkeys(reached, root))
            reached = {other for vertex in reached for other in neighbours[vertex] if other not in roots}
    return roots


@functools.cache
def _spread() -> list[Any]:
    """Points in the unit cube, of which any first few are evenly spread (a Halton sequence)."""

    def mirrored(number: int, base: int) -> float:
        return (number % base + mirrored(number // base, base)) / base if number else 0.0

    return [Vector([mirrored(number, base) + 1e-3 for base in (2, 3, 5)]) for number in range(1, 400)]
