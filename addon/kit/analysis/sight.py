"""What a camera can see, and search trees to cast its rays at."""

from typing import Any

from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree

from ..base.cameras import frame_aspect
from ..base.measure import SOLID_TYPES, Box


class Sight:
    """A camera's field of view in world space, at the depsgraph's frame."""

    def __init__(self, camera: Any, depsgraph: Any) -> None:
        evaluated = camera.evaluated_get(depsgraph)
        self._placement = evaluated.matrix_world.normalized()
        self.eye = self._placement.translation
        self.forward = -self._placement.col[2].xyz
        self.near, self.far = evaluated.data.clip_start, evaluated.data.clip_end
        self.is_panorama = evaluated.data.type not in ("PERSP", "ORTHO")
        self._is_orthographic = evaluated.data.type == "ORTHO"
        self._projection = evaluated.calc_matrix_camera(depsgraph, x=1, y=1, scale_x=frame_aspect())
        across, up, _, divisor = self._projection @ self._placement.inverted_safe()
        ahead = Vector((*self.forward, -self.forward.dot(self.eye)))
        sides = [] if self.is_panorama else [divisor + across, divisor - across, divisor + up, divisor - up, ahead]
        self._sides = [(side.xyz, Vector([abs(value) for value in side[:3]]), side.w) for side in sides]

    def faces(self, box: Box) -> bool:
        """Whether any of the box may be in the frame, at whatever distance."""
        centre, half = (box[0] + box[1]) / 2, (box[1] - box[0]) / 2
        return all(normal.dot(centre) + offset >= -spread.dot(half) for normal, spread, offset in self._sides)

    def frames(self, box: Box) -> bool:
        """Whether all of the box is in the frame, at whatever distance."""
        centre, half = (box[0] + box[1]) / 2, (box[1] - box[0]) / 2
        return all(normal.dot(centre) + offset >= spread.dot(half) for normal, spread, offset in self._sides)

    def margins(self, points: list[Any]) -> list[tuple[float, float]]:
        """For each side of the frame, the least and the most that the points are inside it."""
        found = []
        for normal, _, offset in self._sides:
            distances = list(map(normal.dot, points))
            found.append((min(distances) + offset, max(distances) + offset))
        return found

    def depths(self, box: Box) -> tuple[float, float]:
        """The distances of the box's nearest and farthest corner."""
        centre, half = (box[0] + box[1]) / 2 - self.eye, (box[1] - box[0]) / 2
        if self.is_panorama:
            return centre.length - half.length, centre.length + half.length
        middle, reach = self.forward.dot(centre), sum(abs(self.forward[i]) * half[i] for i in range(3))
        return middle - reach, middle + reach

    def rays(self, count: int) -> list[tuple[Any, Any]]:
        """A grid of origins and directions over the frame, each starting at the near clipping distance."""
        back = self._projection.inverted_safe()
        steps = [(2 * step + 1) / count - 1 for step in range(count)]
        starts = [back @ Vector((x, y, -1, 1)) for x in steps for y in steps]
        origins = [self._placement @ (start.xyz / start.w) for start in starts]
        return [(at, self.forward if self._is_orthographic else (at - self.eye).normalized()) for at in origins]


def geometry(evaluated: Any, matrix: Matrix) -> tuple[list[Any], list[list[int]]]:
    """An evaluated object's points in world space, and its faces."""
    if evaluated.type not in SOLID_TYPES:
        return [], []
    mesh = evaluated.to_mesh()
    try:
        if not mesh:
            return [], []
        return [matrix @ vertex.co for vertex in mesh.vertices], [face.vertices[:] for face in mesh.polygons]
    finally:
        evaluated.to_mesh_clear()


def search_tree(objects: list[Any], depsgraph: Any) -> Any:
    """One tree of these objects' surfaces in world space."""
    points: list[Any] = []
    faces: list[list[int]] = []
    for obj in objects:
        evaluated = obj.evaluated_get(depsgraph)
        more_points, more_faces = geometry(evaluated, evaluated.matrix_world)
        faces += [[index + len(points) for index in face] for face in more_faces]
        points += more_points
    return BVHTree.FromPolygons(points, faces)


# Up, down, sideways and diagonal. They are a little askew, so that none runs along a face or through an edge.
DIRECTIONS = [
    (Matrix.Rotation(0.07, 3, Vector((0.5, 0.3, 0.8))) @ Vector(axis)).normalized()
    for axis in (
        *((0, 0, 1), (0, 0, -1), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)),
        *((x, y, z) for z in (1, -1) for y in (1, -1) for x in (1, -1)),
    )
]


def enclosed_share(tree: Any, point: Any) -> float:
    """In what share of the directions the surface surrounds the point. Holes and normals hardly matter to this."""
    return sum(tree.ray_cast(point, direction)[0] is not None for direction in DIRECTIONS) / len(DIRECTIONS)


def holds(box: Box, point: Any) -> bool:
    return all(box[0][i] <= point[i] <= box[1][i] for i in range(3))
