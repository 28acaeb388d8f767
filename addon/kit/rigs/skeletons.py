"""Where each kind of creature has its joints, measured on its body."""

from collections.abc import Iterator
from statistics import median
from typing import Any, NamedTuple

from mathutils import Vector

from .body import Body, middle

_X, _Y, _Z = Vector((1, 0, 0)), Vector((0, 1, 0)), Vector((0, 0, 1))
_SIDES = ((1, ".L"), (-1, ".R"))


class Bone(NamedTuple):
    name: str
    head: Any
    tail: Any
    parent: str


def _chain(names: str, joints: list[Any], parent: str = "", suffix: str = "") -> Iterator[Bone]:
    for name, head, tail in zip(names.split(), joints, joints[1:], strict=False):
        yield Bone(name + suffix, head, tail, parent)
        parent = name + suffix


def _bent(body: Body, joints: list[Any], towards: Any) -> list[Any]:
    """IK folds a limb the way it is bent, so it needs a slight bend this way and no slight bend to the side."""
    root, joint, end = joints[:3]
    reach = end - root
    sideways = reach.cross(towards).normalized()
    aside = (joint - root).dot(sideways)
    if abs(aside) < 0.05 * reach.length:
        joint = joint - sideways * aside
    on_line = root + reach.normalized() * (joint - root).dot(reach.normalized())
    lacking = max(0, 0.02 * reach.length - (joint - on_line).dot(towards))
    return [root, body.inside(joint + towards * lacking), *joints[2:]]


def _underside(body: Body, points: list[Any], near_middle: float, usual: float) -> float:
    """The height at which the legs join: the lowest of these points on the centre line."""
    lowest = min((p.z for p in points if abs(p.x) < near_middle), default=0)
    return float(lowest if 0.1 * body.size.z < lowest < 0.7 * body.size.z else usual * body.size.z)


def _leg(body: Body, side: int, hip: float, lower: list[Any]) -> list[Any]:
    """Hip, knee, ankle and toe, given some points of the lower leg."""
    place = middle(lower) if lower else Vector((side * body.size.x / 4, 0, 0))
    reach = max([(p - place).xy.length for p in lower] + [body.size.z * 0.04]) * 1.3
    knee, ankle = (body.centre((place.x, place.y, hip * share), _Z, reach, side) for share in (0.54, 0.12))
    thigh = body.centre((knee.x, knee.y, hip * 0.8), _Z, reach * 1.2, side)
    sole = body.where(lambda p: p.z < ankle.z and (p - ankle).xy.length < 2.5 * reach and p.x * side > 0)
    toe = min([p.y for p in sole] + [ankle.y - hip * 0.03])
    return [
        body.inside((min(thigh.x, knee.x, key=abs), thigh.y, hip)),
        knee,
        ankle,
        body.inside((ankle.x, toe, ankle.z * 0.3)),
    ]


def _neck_height(body: Body, above: float) -> float:
    """Where the figure narrows most from the shoulders below. A cartoon's head may be half of its height."""
    widths = [0.0] * 51
    for point in body.points:
        level = int(50 * point.z / body.size.z)
        widths[level] = max(widths[level], abs(point.x))
    levels = range(min(43, max(22, int(50 * above / body.size.z))), 45)
    narrowing = {
        level: (widths[level] or widths[level + 1]) / (max(widths[level - 6 : level]) or 1) for level in levels
    }
    least = min(narrowing.values())
    return float(next(level for level in levels if narrowing[level] <= 1.3 * least) * body.size.z / 50)


def _fingertip(body: Body, side: int) -> Any:
    height = body.size.z
    upper = body.where(lambda p: p.x * side > 0 and p.z > 0.2 * height) or body.points
    widest = max(abs(p.x) for p in upper)
    outer = [p for p in upper if abs(p.x) >= 0.8 * widest]
    collar = Vector((0, middle(outer).y, 0.8 * height))
    farthest = max((p - collar).length for p in outer)
    return body.inside(middle([p for p in outer if (p - collar).length >= 0.96 * farthest]))


def _shoulder(body: Body, side: int, tip: Any, neck: float) -> Any:
    """An arm that is held out is followed inwards from the hand. One that hangs starts just below the neck."""
    height = body.size.z
    x = side * min(height * 0.1, abs(tip.x) * 0.7)
    shoulder = Vector((x, body.centre((0, 0, neck - height * 0.04), _Z, height * 0.2).y, neck - height * 0.04))
    if abs(tip.z - shoulder.z) < 0.4 * abs(tip.x - x):
        along = tip
        for share in (0.85, 0.7, 0.55, 0.4):
            along = body.centre((x + (tip.x - x) * share, along.y, along.z), _X, height * 0.09, side)
        shoulder.y, shoulder.z = along.y, min(neck, along.z + 0.5 * (along.z - tip.z))
    return shoulder


def humanoid(body: Body) -> Iterator[Bone]:
    height = body.size.z
    tips = [_fingertip(body, side) for side, _ in _SIDES]
    neck = _neck_height(body, min(tip.z for tip in tips))
    shoulders = [_shoulder(body, side, tip, neck) for (side, _), tip in zip(_SIDES, tips, strict=True)]
    collar = (shoulders[0].z + shoulders[1].z) / 2
    neck = min(max(neck, collar + 0.03 * height), collar + 0.06 * height)
    # A skirt, a coat or thighs that touch hide the crotch. Then the usual proportion holds.
    hips = _underside(body, body.points, height * 0.006, 0) + 0.06 * height
    if not (0.55 if collar > 0.7 * height else 0.35) * collar < hips < 0.72 * collar:
        hips = (0.63 if collar > 0.7 * height else 0.47) * collar
    levels = [hips + (neck - hips) * share for share in (0, 0.25, 0.6, 1)]
    levels += [neck + min((height - neck) * 0.3, height * 0.045), height * 0.98]
    spine = [Vector((0, body.centre((0, shoulders[0].y, z), _Z, height * 0.25).y, z)) for z in levels]
    # A backpack, a cape or long hair must not draw the spine out of the body.
    spine[3].y = median([spine[3].y, spine[4].y, shoulders[0].y])
    for joint in spine[1:3]:
        joint.y = median([joint.y, spine[0].y, spine[3].y])
    spine[1:] = _bent(body, spine[1:], -_Y)
    yield from _chain("hips spine chest neck head", spine)
    for (side, suffix), shoulder, tip in zip(_SIDES, shoulders, tips, strict=True):
        shin = [p for p in body.points if p.x * side > 0 and 0.2 * hips < p.z < 0.45 * hips]
        yield from _chain("thigh shin foot", _bent(body, _leg(body, side, hips, shin), -_Y), "hips", suffix)
        joints = [body.centre(shoulder.lerp(tip, share), tip - shoulder, height * 0.08, side) for share in (0.39, 0.76)]
        arm = _bent(body, [shoulder, *joints, tip], _Y)
        yield from _chain("shoulder upper_arm forearm hand", [spine[3].lerp(shoulder, 0.25), *arm], "chest", suffix)


def _backbone(body: Body, stations: list[float], half_width: float, above: float = 0) -> list[Any]:
    """The middle of the body at these places along its length, without the wings or fins beyond this half width."""
    joints = []
    for y in stations:
        ring = body.where(lambda p: abs(p.y - y) < body.size.y * 0.02 and p.z >= above)  # noqa: B023
        core = [p for p in ring if abs(p.x) < half_width] or ring
        # Weighted by width, so that a thin fin does not pull the spine towards it.
        width = sum(abs(p.x) for p in core)
        level = sum(p.z * abs(p.x) for p in core) / width if width else body.size.z / 2
        joints.append(body.inside((0, y, level)))
    return joints


def _leg_pairs(body: Body) -> list[list[Any]]:
    """Points of the lower front legs and the lower hind legs, without a muzzle or a tail that hangs beside them."""
    feet = body.feet(0.06)
    between, stride = middle(feet).y, max(p.y for p in feet) - min(p.y for p in feet)
    pairs = []
    for hind in (False, True):
        pair = [p for p in feet if (p.y > between) == hind] or feet
        place, apart = median(p.y for p in pair), median(abs(p.x) for p in pair)
        low = [p for p in body.points if p.z < 0.2 * body.size.z and abs(p.x) > 0.4 * apart]
        pairs.append([p for p in low if abs(p.y - place) < 0.3 * stride] or pair)
    return pairs


def _extremity(body: Body, root: Any, beyond: list[Any]) -> list[Any]:
    """Joints from the root through the part beyond it, such as a tail, whether it rises or hangs."""
    core = [p for p in beyond if abs(p.x) < 0.05 * body.size.y] or beyond or [root]
    length = max((p - root).length for p in core)
    joints = []
    for share in (0.25, 0.6, 0.97):
        ring = [p for p in core if abs((p - root).length - share * length) < 0.06 * length]
        centre = middle(ring) if ring else root.lerp(middle(core), share)
        joints.append(body.inside((0, centre.y, centre.z)))
    return joints


def _top_of_back(heights: list[float], belly: float, height: float) -> float:
    """Antlers or a curled tail may lie above the back, with a gap between."""
    top = belly
    for z in sorted(heights):
        if z > top + 0.1 * height and top > belly + 0.1 * height:
            break
        top = max(top, z)
    return top


def _head(body: Body, neck: Any, span: float) -> list[Any]:
    """The base of the skull and the nose. Horns may reach further than the nose, but not on the centre line."""
    ahead = body.where(lambda p: p.y < neck.y and abs(p.x) < 0.04 * span) or [neck - 0.1 * span * _Y]
    foremost = min(p.y for p in ahead)
    nose = middle([p for p in ahead if p.y < foremost + 0.05 * span])
    length = min(0.6 * (nose - neck).length, 0.47 * span)
    ring = [p for p in ahead if abs((p - nose).length - length) < 0.2 * length]
    skull = middle(ring) if ring else nose.lerp(neck, 0.5)
    return [body.inside((0, joint.y, joint.z)) for joint in (skull, nose)]


def quadruped(body: Body) -> Iterator[Bone]:
    pairs = _leg_pairs(body)
    front, back = (middle(pair).y for pair in pairs)
    span = max(back - front, body.size.y * 0.2)
    trunk = body.where(lambda p: front + 0.25 * span < p.y < back - 0.3 * span) or body.points
    belly = _underside(body, trunk, body.size.x * 0.1, 0.45)
    withers = _top_of_back([p.z for p in trunk if p.y > (front + back) / 2], belly, body.size.z)
    level = belly + 0.62 * (withers - belly)
    spine = [body.inside((0, back - span * share, level)) for share in (0.05, 0.35, 0.68, 1)]
    spine[1:] = _bent(body, [*spine[1:], *_head(body, spine[3], span)], _Z)
    yield from _chain("hips spine chest neck head", spine)
    rump = body.where(lambda p: p.y > back + 0.1 * span and (p.z > belly or abs(p.x) < 0.03 * span))
    yield from _chain("tail tail_tip", _extremity(body, spine[0], rump), "hips")
    limbs = (("upper_arm forearm hand", "chest", _Y), ("thigh shin foot", "hips", -_Y))
    for (names, parent, fold), pair in zip(limbs, pairs, strict=True):
        for side, suffix in _SIDES:
            leg = _leg(body, side, belly + 0.4 * (withers - belly), [p for p in pair if p.x * side > 0])
            yield from _chain(names, _bent(body, leg, fold), parent, suffix)


def bird(body: Body) -> Iterator[Bone]:
    belly = _underside(body, body.points, body.size.x * 0.01, 0.3)
    stations = [body.size.y * share for share in (0.15, 0, -0.16, -0.32, -0.48, 0.48)]
    spine = _backbone(body, stations, body.size.y * 0.05, belly * 0.9)
    yield from _chain("hips chest neck head", spine[:5])
    yield Bone("tail", spine[0], spine[5], "hips")
    for side, suffix in _SIDES:
        half = [p for p in body.points if p.x * side > 0] or body.points
        tip = body.inside(middle([p for p in half if abs(p.x) > body.size.x * 0.46] or half))
        root = body.inside((side * min(body.size.y * 0.1, body.size.x * 0.2), tip.y / 2 + spine[1].y / 2, spine[1].z))
        joints = [body.centre(root.lerp(tip, share), _X, body.size.y * 0.3, side) for share in (0.38, 0.75)]
        yield from _chain("upper_arm forearm hand", _bent(body, [root, *joints, tip], _Y), "chest", suffix)
        lower = [p for p in half if 0.25 * belly < p.z < 0.7 * belly and abs(p.x) < 0.4 * body.size.x]  # no wing tip
        leg = _leg(body, side, belly * 1.15, lower)
        yield from _chain("thigh shin foot", _bent(body, leg, _Y), "hips", suffix)


def fish(body: Body) -> Iterator[Bone]:
    joints = _backbone(body, [body.size.y * (step / 6 - 0.5) * 0.96 for step in range(7)], body.size.y * 0.15)
    yield from _chain("head chest spine hips tail tail_tip", joints)


def chain(body: Body) -> Iterator[Bone]:
    heights = [body.size.z * (0.02 + 0.96 * step / 6) for step in range(7)]
    joints = [body.centre((0, 0, z), _Z, body.size.length) for z in heights]
    yield from _chain("link1 link2 link3 link4 link5 tail_tip", joints)


KINDS = {"humanoid": humanoid, "quadruped": quadruped, "bird": bird, "fish": fish, "chain": chain}
