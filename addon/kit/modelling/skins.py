"""Surfaces stretched over rings of points: turned profiles and lofts."""

import math
from itertools import pairwise
from typing import Any

from mathutils import Matrix, Vector

from ..placement.space import UP, triple, turned
from .finishing import edited, face_outward, finish, tilted
from .grids import carried, check_size, flat, grid, spread, tips, weld
from .profiles import Loop, Point, circle, divided, interpolated, outline
from .solids import plane_axes
from .walls import hollowed, swept_volume

_POINT_SIZE = 1e-7
_COMPARED_POINTS = 32


def lathe(
    name: str,
    profile: Any,
    between: Any = None,
    segments: int = 48,
    closed: bool = False,
    caps: bool = True,
    angle: float = 360,
    at: Any = None,
    rot: Any = None,
    material: Any = None,
    parent: Any = None,
    axis: Any = None,
    wall: float | None = None,
) -> Any:
    """Turn [(radius, z), …] about Z, or stretch it from one point to another. A lone radius then makes a rod.

    With `wall` it is hollow, and open at each end that is off the axis.
    """
    if isinstance(profile, (int, float)):
        profile = [(profile, 0), (profile, 1)]
    closed = closed or isinstance(profile, Loop)
    profile = list(profile)
    line = outline(profile, closed=False)
    if wall is not None and (closed or math.dist(line[0], line[-1]) < _POINT_SIZE):
        raise ValueError("a closed profile has its inside already: leave out wall, or give only the outside")
    closed = closed or (caps and wall is None and _is_ring(line))
    low, high = min(z for _, z in line), max(z for _, z in line)
    rot = tilted(rot, axis)
    if between is not None:
        start, end = (triple(point, "each end of between") for point in between)
        if start == end or low == high or axis is not None:
            raise ValueError("between needs two different points, a profile whose z changes, and no axis")
        stretch = (end - start).length / (high - low)
        profile = [(r, (z - low) * stretch, *corner) for r, z, *corner in profile]
        at = start + triple(at or 0, "at")
        aimed = turned(rot).to_quaternion() @ UP.rotation_difference(end - start)
        rot = [math.degrees(part) for part in aimed.to_euler()]
    elif at is None:
        at, profile = (0, 0, low), [(r, z - low, *corner) for r, z, *corner in profile]
    line = outline(profile, closed)
    if wall is not None:
        line, closed = outline(hollowed(line, wall)), True
    mesh = turn(name, line, segments, closed, caps, angle)
    flats = wall is not None or any(len(point) > 2 for point in profile)
    return finish(name, mesh, at, rot, material, parent, flats=flats)


def _is_ring(profile: list[Point]) -> bool:
    """Whether a profile goes round a hole: its two caps would coincide, or each would only continue a flat end."""
    (first, bottom), (last, top) = profile[0], profile[-1]
    if len(profile) < 3 or min(first, last) < _POINT_SIZE or all(z == top for _, z in profile):
        return False
    has_flat_ends = abs(profile[1][1] - bottom) < _POINT_SIZE and abs(profile[-2][1] - top) < _POINT_SIZE
    return abs(top - bottom) < _POINT_SIZE or has_flat_ends


def turn(name: str, profile: list[Point], segments: int, closed: bool, caps: bool = True, angle: float = 360) -> Any:
    widest = max(radius for radius, _ in profile)
    if segments < 3 or widest <= 0 or min(radius for radius, _ in profile) < -0.05 * widest or not angle:
        raise ValueError("turning needs 3 or more segments, an angle, and points (radius, z) with no negative radius")
    check_size(segments * len(profile))
    profile = [(max(radius, 0), z) for radius, z in profile]  # a spline may overshoot the axis a little
    if abs(angle) >= 360:
        return _full_turn(name, profile, segments, closed, caps)
    if caps and not closed:
        profile = outline([(0, profile[0][1]), *profile, (0, profile[-1][1])])
    steps = math.ceil(segments * abs(angle) / 360)
    angles = [math.radians(angle) * step / steps for step in range(steps + 1)]
    rings: Any = [[(r * math.cos(a), r * math.sin(a), z) for r, z in profile] for a in angles]
    return skin(name, rings, closed=closed or caps, caps=caps)


def _full_turn(name: str, profile: list[Point], segments: int, closed: bool, caps: bool) -> Any:
    centres = [(0, 0, z) for _, z in profile]
    sides, ups = [(r, 0, 0) for r, _ in profile], [(0, r, 0) for r, _ in profile]
    way = profile + profile[:closed]
    lines = carried(circle(1, segments=segments), centres, sides, ups)
    mesh = grid(name, lines, spread([1] * segments), spread(map(math.dist, way, way[1:])), caps)
    if swept_volume(way) < 0:
        mesh.flip_normals()
    weld(mesh, tips((i for i, (r, _) in enumerate(profile) if r < _POINT_SIZE), len(profile), segments))
    return mesh


def loft(
    name: str,
    rings: Any,
    smooth: bool = False,
    closed: bool = True,
    caps: bool = True,
    plane: str = "xy",
    at: Any = None,
    rot: Any = None,
    material: Any = None,
    parent: Any = None,
    axis: Any = None,
) -> Any:
    """Skin sections. Each is a list of points in space, or (height or centre, outline or radius) in the plane."""
    axes = plane_axes(plane)
    rings = [list(ring) for ring in rings]
    sections = [_section(ring, axes, closed, 32) for ring in rings]
    if len(sections) < 2:
        raise ValueError("a loft needs two or more rings: give [(z, outline), …] or lists of (x, y, z)")
    count = max(map(len, sections))
    check_size(count * len(sections))
    for i, ring in enumerate(rings):
        if len(sections[i]) < count:  # a circle stays round with more points
            sections[i] = divided(_section(ring, axes, closed, count), count, closed)
    for i in range(1, len(sections)) if closed else ():
        sections[i] = _untwisted(sections[i], sections[i - 1])
    if smooth and len(sections) > 2:
        spans = [math.sqrt(sum(map(math.dist, a, b))) or 1 for a, b in pairwise(sections)]
        lines = [interpolated(list(line), spans, closed=False) for line in zip(*sections, strict=True)]
        sections = [list(section) for section in zip(*lines, strict=True)]
    return finish(name, skin(name, sections, closed, caps), at, tilted(rot, axis), material, parent, flats=not smooth)


def _section(ring: Any, axes: Any, closed: bool, segments: int) -> list[Point]:
    if len(ring) == 1 or (len(ring) == 3 and isinstance(ring[0], (int, float))):
        return [triple(ring[0] if len(ring) == 1 else ring, "a tip")[:]]
    is_radius = len(ring) == 2 and isinstance(ring[1], (int, float))
    if len(ring) != 2 or not (is_radius or hasattr(ring[1][0], "__len__") or isinstance(ring[0], (int, float))):
        return outline(ring, closed, axes=3)
    where, shape = ring
    centre = axes.col[2] * where if isinstance(where, (int, float)) else triple(where, "a ring's centre")
    if is_radius or isinstance(shape[0], (int, float)):
        points = circle(shape, segments=segments) if shape else [(0, 0)]
    else:
        points = outline(shape, closed)
    (cx, cy, cz), (ax, ay, az), (ux, uy, uz) = centre, axes.col[0], axes.col[1]
    return [(cx + ax * x + ux * y, cy + ay * x + uy * y, cz + az * x + uz * y) for x, y in points]


def _untwisted(ring: list[Point], previous: list[Point]) -> list[Point]:
    """The ring, begun at the point and run in the direction that keep it nearest to the previous one."""
    stride = max(1, len(ring) // _COMPARED_POINTS)
    wanted = flat(previous[::stride])

    def distance(choice: tuple[list[Point], int]) -> float:
        points, shift = choice
        total = math.dist(flat((points[shift:] + points[:shift])[::stride]), wanted)
        return total if points is ring and not shift else total * (1 + 1e-6)  # a tie keeps the given order

    rough = ((way, shift) for way in (ring, ring[::-1]) for shift in range(0, len(ring), stride))
    points, near = min(rough, key=distance)
    _, shift = min(((points, (near + step) % len(ring)) for step in range(1 - stride, stride)), key=distance)
    return points[shift:] + points[:shift]


def skin(name: str, rings: list[list[Point]], closed: bool = True, caps: bool = True) -> Any:
    """A mesh of quads between rings of equal length. `closed` joins each ring's ends."""
    check_size(len(rings) * len(rings[0]))
    widest = max(rings, key=lambda ring: sum(map(math.dist, ring, ring[1:])))
    us = spread(map(math.dist, widest, widest[1:] + widest[:closed]))
    vs = spread(sum(map(math.dist, a, b)) for a, b in pairwise(rings))
    lines = list(zip(*rings, strict=True))
    mesh = grid(name, [flat(line) for line in lines], us, vs, caps)
    weld(mesh, _shared_vertices(rings))
    middle = Vector([sum(values) / len(values) for values in zip(*(p for ring in rings for p in ring), strict=True)])
    with edited(mesh) as draft:  # the volume of an open surface has a meaning only around its middle
        draft.transform(Matrix.Translation(-middle))
        face_outward(draft)
        draft.transform(Matrix.Translation(middle))
    return mesh


def _shared_vertices(rings: list[list[Point]]) -> dict[int, int]:
    """Points that stay in place from ring to ring, as on an axis, share a vertex. So does a ring shrunk to a tip."""
    shared: dict[int, int] = {}
    for i, ring in enumerate(rings):
        if all(math.dist(point, ring[0]) < _POINT_SIZE for point in ring):
            shared |= tips([i], len(rings), len(ring))
            continue
        firsts: dict[Point, int] = {}
        for j, point in enumerate(ring):
            vertex = j * len(rings) + i
            if i and point == rings[i - 1][j]:
                shared[vertex] = shared.get(vertex - 1, vertex - 1)
            elif firsts.setdefault(point, vertex) != vertex:
                shared[vertex] = firsts[point]
    return shared
