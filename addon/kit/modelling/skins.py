"""Surfaces stretched over rings of points: turned profiles and lofts."""

import math
from itertools import accumulate, pairwise
from typing import Any

from mathutils import Matrix, Vector

from ..placement.space import triple, turned
from .finishing import face_outward, finish, new_draft
from .profiles import Loop, Point, circle, divided, interpolated, outline
from .solids import plane_axes

_MAX_VERTICES = 1_000_000
_POINT_SIZE = 1e-7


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
) -> Any:
    """Turn [(radius, z), …] about Z, or stretch it from one point to another. A lone radius then makes a rod."""
    if isinstance(profile, (int, float)):
        profile = [(profile, 0), (profile, 1)]
    closed = closed or isinstance(profile, Loop)
    profile = list(profile)
    line = outline(profile, closed=False)
    closed = closed or (caps and _is_ring(line))
    low, high = min(z for _, z in line), max(z for _, z in line)
    if between is not None:
        start, end = (triple(point, "each end of between") for point in between)
        if start == end or low == high:
            raise ValueError("between needs two different points, and a profile whose z changes")
        profile = [(r, (z - low) / (high - low) * (end - start).length, *corner) for r, z, *corner in profile]
        at = start + triple(at or 0, "at")
        aimed = turned(rot).to_quaternion() @ Vector((0, 0, 1)).rotation_difference(end - start)
        rot = [math.degrees(part) for part in aimed.to_euler()]
    elif at is None:
        at, profile = (0, 0, low), [(r, z - low, *corner) for r, z, *corner in profile]
    draft = turn(outline(profile, closed), segments, closed, caps, angle)
    return finish(name, draft, at, rot, material, parent, flats=any(len(point) > 2 for point in profile))


def _is_ring(profile: list[Point]) -> bool:
    """Whether a profile goes round a hole: its two caps would coincide, or each would only continue a flat end."""
    (first, bottom), (last, top) = profile[0], profile[-1]
    if len(profile) < 3 or min(first, last) < _POINT_SIZE or all(z == top for _, z in profile):
        return False
    has_flat_ends = abs(profile[1][1] - bottom) < _POINT_SIZE and abs(profile[-2][1] - top) < _POINT_SIZE
    return abs(top - bottom) < _POINT_SIZE or has_flat_ends


def turn(profile: list[Point], segments: int, closed: bool, caps: bool = True, angle: float = 360) -> Any:
    widest = max(radius for radius, _ in profile)
    if segments < 3 or widest <= 0 or min(radius for radius, _ in profile) < -0.05 * widest or not angle:
        raise ValueError("turning needs 3 or more segments, an angle, and points (radius, z) with no negative radius")
    _check_size(segments * len(profile))
    profile = [(max(radius, 0), z) for radius, z in profile]  # a spline may overshoot the axis a little
    if abs(angle) >= 360:
        around = circle(1, segments=segments)
        return skin([[(r * x, r * y, z) for x, y in around] for r, z in profile], looped=closed, caps=caps)
    if caps and not closed:
        profile = outline([(0, profile[0][1]), *profile, (0, profile[-1][1])])
    steps = math.ceil(segments * abs(angle) / 360)
    angles = [math.radians(angle) * step / steps for step in range(steps + 1)]
    rings: Any = [[(r * math.cos(a), r * math.sin(a), z) for r, z in profile] for a in angles]
    return skin(rings, closed=closed or caps, caps=caps)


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
) -> Any:
    """Skin sections. Each is a list of points in space, or (height or centre, outline or radius) in the plane."""
    axes = plane_axes(plane)
    rings = [list(ring) for ring in rings]
    sections = [_section(ring, axes, closed, 32) for ring in rings]
    if len(sections) < 2:
        raise ValueError("a loft needs two or more rings: give [(z, outline), …] or lists of (x, y, z)")
    count = max(map(len, sections))
    _check_size(count * len(sections))
    sections = [divided(_section(ring, axes, closed, count), count, closed) for ring in rings]
    for i in range(1, len(sections)) if closed else ():
        sections[i] = _untwisted(sections[i], sections[i - 1])
    if smooth and len(sections) > 2:
        spans = [math.sqrt(sum(map(math.dist, a, b))) or 1 for a, b in pairwise(sections)]
        lines = [interpolated(list(line), spans, closed=False) for line in zip(*sections, strict=True)]
        sections = [list(section) for section in zip(*lines, strict=True)]
    return finish(name, skin(sections, closed=closed, caps=caps), at, rot, material, parent, flats=not smooth)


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
    return [(centre + axes @ Vector((x, y, 0)))[:] for x, y in points]


def _untwisted(ring: list[Point], previous: list[Point]) -> list[Point]:
    """The ring, begun at the point and run in the direction that keep it nearest to the previous one."""
    samples = range(0, len(ring), max(1, len(ring) // 32))

    def distance(choice: tuple[list[Point], int]) -> float:
        points, shift = choice
        total = sum(math.dist(points[(i + shift) % len(ring)], previous[i]) ** 2 for i in samples)
        return total if points is ring and not shift else total * (1 + 1e-6)  # a tie keeps the given order

    points, shift = min(((way, shift) for way in (ring, ring[::-1]) for shift in range(len(ring))), key=distance)
    return points[shift:] + points[:shift]


def _check_size(vertices: int) -> None:
    if vertices > _MAX_VERTICES:
        raise ValueError(f"this would take {vertices:,} vertices, and the limit is {_MAX_VERTICES:,}: use fewer points")


def skin(rings: list[list[Point]], closed: bool = True, looped: bool = False, caps: bool = True) -> Any:
    """Quads between rings of equal length. `closed` joins each ring's ends, and `looped` the last ring to the first."""
    _check_size(len(rings) * len(rings[0]))
    draft = new_draft()
    layer = draft.loops.layers.uv.verify()
    made: dict[Point, Any] = {}

    def vertex(point: Point, *row: int) -> Any:
        key = (*row, *point)
        if key not in made:
            made[key] = draft.verts.new(point)
        return made[key]

    # Points that stay in place from ring to ring, as on an axis, share a vertex. So does a ring shrunk to a tip.
    rows: list[list[Any]] = []
    for i, ring in enumerate(rings):
        if all(math.dist(point, ring[0]) < _POINT_SIZE for point in ring):
            rows.append([vertex(ring[0], i)] * len(ring))
        else:
            rows.append([rows[-1][j] if i and p == rings[i - 1][j] else vertex(p, i) for j, p in enumerate(ring)])
    widest = max(rings, key=lambda ring: sum(map(math.dist, ring, ring[1:])))
    us = _spread([math.dist(a, b) for a, b in pairwise(widest + widest[:closed])])
    vs = _spread([sum(map(math.dist, a, b)) for a, b in pairwise(rings + rings[:looped])])
    for i, (lower, upper) in enumerate(pairwise(rows + rows[:looped])):
        for j in range(len(us) - 1):
            k = (j + 1) % len(lower)
            uvs = ((us[j], vs[i]), (us[j + 1], vs[i]), (us[j + 1], vs[i + 1]), (us[j], vs[i + 1]))
            _add_face(draft, layer, dict(zip((lower[j], lower[k], upper[k], upper[j]), uvs, strict=True)))
    for row in (rows[0][::-1], rows[-1]) if caps and closed and not looped else ():
        if face := _add_face(draft, layer, dict.fromkeys(row, (0, 0))):
            _map_cap(face, layer)
    if not draft.faces:
        raise ValueError("these points span no surface: give sections that differ, with a size above 0")
    for loose in [vertex for vertex in draft.verts if not vertex.link_faces]:
        draft.verts.remove(loose)
    middle = sum((vertex.co for vertex in draft.verts), Vector()) / len(draft.verts)
    draft.transform(Matrix.Translation(-middle))  # the volume of an open surface has a meaning only around its middle
    face_outward(draft)
    draft.transform(Matrix.Translation(middle))
    return draft


def _add_face(draft: Any, layer: Any, corners: dict[Any, Any]) -> Any:
    if len(corners) < 3:
        return None
    face = draft.faces.new(corners)
    for loop, uv in zip(face.loops, corners.values(), strict=True):
        loop[layer].uv = uv
    return face


def _map_cap(face: Any, layer: Any) -> None:
    face.normal_update()
    middle, flatten = face.calc_center_bounds(), face.normal.rotation_difference((0, 0, 1))
    reach = max((vertex.co - middle).length for vertex in face.verts)
    for loop in face.loops:
        loop[layer].uv = (flatten @ (loop.vert.co - middle)).xy / (2 * reach) + Vector((0.5, 0.5))


def _spread(lengths: list[float]) -> list[float]:
    total = sum(lengths) or 1
    return [length / total for length in accumulate(lengths, initial=0)]
