"""What is around a part, which decides whether it may face inward, as a room or a recess does."""

from typing import Any

import bpy
from mathutils.bvhtree import BVHTree

from .contacts import Part, near_pairs
from .topology import WELD_SHARE, Shell, Topology

# In metres. Anything smaller whose faces look outward is a solid, whatever is inside it.
ROOM_HEIGHT, ROOM_WIDTH = 2.0, 2.5
_MAX_SAMPLES = 100
_MAX_NEIGHBOURS = 16

Pairs = list[tuple[Part, Part]]


def relate(parts: list[Part]) -> Pairs:
    """Give each part its neighbours, and mark the rooms. Return the pairs of neighbours, the larger first."""
    pairs = list(near_pairs(parts))
    for large, small in pairs:
        large.neighbours.append(small)
        small.neighbours.append(large)
    _mark_rooms(parts, pairs)
    return pairs


def _mark_rooms(parts: list[Part], pairs: Pairs) -> None:
    """A room surrounds a camera, a lamp or a thing on its floor. If its faces look inward, any thing will do."""
    scene = bpy.context.scene
    metre = 1 / scene.unit_settings.scale_length
    roomy = {p for p in parts if p.size.z >= ROOM_HEIGHT * metre and min(p.size.xy) >= ROOM_WIDTH * metre}
    for large, small in pairs:
        if large.is_room or small.extent > 0.9 * large.extent or not large.topology:
            continue
        fits = small.size.x * small.size.y < large.size.x * large.size.y / 4
        stands = fits and abs(small.low.z - large.low.z) <= large.size.z / 10
        if (stands and large in roomy) or ((stands or large in roomy) and large.topology.inside_out):
            large.is_room = large.surrounds((small.low + small.high) / 2)
    lamps = [obj for obj in scene.objects if obj.type == "LIGHT"][:20] if roomy else []
    spots = [obj.matrix_world.translation for obj in (scene.camera, *lamps) if obj]
    for part in roomy:
        part.is_room = part.is_room or any(map(part.surrounds, spots))


def is_inside_out(part: Part, mesh: Topology, shell: Shell) -> bool:
    """Whether a shell of negative volume is at fault. An open one may be a mouth, a basin or a bent strip."""
    if not shell.rims:
        return True
    vertices = list({vertex for triangle in shell.triangles for vertex in triangle})
    numbers = {vertex: number for number, vertex in enumerate(vertices)}
    own: Any = BVHTree.FromPolygons(
        [mesh.points[vertex] for vertex in vertices], [[numbers[vertex] for vertex in one] for one in shell.triangles]
    )
    neighbours = sorted(part.neighbours, key=lambda other: -other.extent)[:_MAX_NEIGHBOURS]
    # The areas of the faces that have the shell itself before them and behind them, and of those inside something.
    before = behind = buried = total = 0.0
    for triangle in shell.triangles[:: 1 + len(shell.triangles) // _MAX_SAMPLES]:
        a, b, c = (mesh.points[vertex] for vertex in triangle)
        front = (b - a).cross(c - a)
        centre, step, area = (a + b + c) / 3, front.normalized() * mesh.size * WELD_SHARE, front.length
        total += area
        if own.ray_cast(centre + step, front)[0] is not None:
            before += area
        if own.ray_cast(centre - step, -front)[0] is not None:
            behind += area
        elif _meets_a_back(mesh.tree, centre - step, -front) or any(
            _is_buried_in(other, part.matrix @ centre, part.matrix.to_3x3() @ -front) for other in neighbours
        ):
            buried += area
    return before > max(behind, total / 2) and buried <= total / 2


def _is_buried_in(other: Part, start: Any, direction: Any) -> bool:
    if other.is_room or not other.topology:
        return False
    return _meets_a_back(other.topology.tree, other.to_local @ start, other.to_local.to_3x3() @ direction)


def _meets_a_back(tree: Any, start: Any, direction: Any) -> bool:
    normal = tree.ray_cast(start, direction)[1]
    return normal is not None and bool(normal.dot(direction) > 0)
