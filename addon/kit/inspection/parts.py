"""The loose parts of a mesh that was joined from several."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from mathutils import Vector

from ...runtime.common.columns import column
from ..base.find import listing
from ..base.measure import brief, enclose

_MOST_VERTICES = 300_000


def loose_parts(obj: Any) -> Iterator[str]:
    """The parts before modifiers, largest first. Each names one of its vertices, from which a script can find it."""
    mesh = obj.data
    if len(mesh.vertices) > _MOST_VERTICES:
        yield f"loose parts are not counted above {_MOST_VERTICES} vertices"
        return
    flat = column(mesh.vertices, "co", "f", 3)
    points = list(zip(flat[0::3], flat[1::3], flat[2::3], strict=True))
    roots = _roots(mesh, points)
    parts = defaultdict(list)
    for vertex, root in enumerate(roots):
        parts[root].append(vertex)
    if len(parts) < 2 or not mesh.edges:
        return
    slots = defaultdict(set)
    corners = column(mesh.loops, "vertex_index", "i")
    starts, indices = column(mesh.polygons, "loop_start", "i"), column(mesh.polygons, "material_index", "i")
    for start, index in zip(starts, indices, strict=True):
        slots[roots[corners[start]]].add(index)
    yield f"{len(parts)} loose parts (world bounds, before modifiers):"
    matrix = obj.matrix_world
    for root, members in sorted(parts.items(), key=lambda part: -len(part[1])):
        low, high = enclose(matrix @ Vector(points[vertex]) for vertex in members)
        is_run = members[-1] - members[0] == len(members) - 1
        which = f"{members[0]}-{members[-1]}" if is_run else f"including {members[0]}"
        line = f"  {len(members)} vertices ({which}): {brief(low)} to {brief(high)}"
        if len(obj.material_slots) > 1 and slots[root]:
            line += f", material {listing(map(str, sorted(slots[root])))}"
        yield line


def _roots(mesh: Any, points: list[Any]) -> list[int]:
    """For each vertex, the one that stands for its part."""
    parents = list(range(len(points)))

    def root(vertex: int) -> int:
        while parents[vertex] != vertex:
            parents[vertex] = parents[parents[vertex]]
            vertex = parents[vertex]
        return vertex

    ends = column(mesh.edges, "vertices", "i", 2)
    faces_at_edge = Counter(column(mesh.loops, "edge_index", "i"))
    first_at: dict[Any, int] = {}
    for edge, pair in enumerate(zip(ends[0::2], ends[1::2], strict=True)):
        parents[root(pair[1])] = root(pair[0])
        if faces_at_edge[edge] == 1:  # importers split a surface along its seams, and those pieces are one part
            for vertex in pair:
                parents[root(vertex)] = root(first_at.setdefault(points[vertex], vertex))
    return list(map(root, range(len(points))))
