"""Where each kind of creature has its joints, measured on its body."""

from collections.abc import Iterator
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
    """IK cannot tell which way a straight limb should fold."""
    root, joint, end = joints[:3]
    least = (end - root).length * 0.02
    lacking = max(0, least - (joint - (root + end) / 2).dot(towards))
    return [root, body.inside(joint + towards * lacking), *joints[2:]]


def _underside(body: Body, near_middle: float, usual: float) -> float:
    """The height at which the legs join: the lowest point on the centre line."""
    lowest = min((p.z for p in body.where(lambda p: abs(p.x) < near_middle)), default=0)
    return float(lowest if 0.2 * body.size.z < lowest < 0.7 * body.size.z else usual * body.size.z)


def _leg(body: Body, side: int, hip: float, lower: list[Any]) -> list[Any]:
    place = middle(lower) if lower else Vector((side * body.size.x / 4, 0, 0))
    reach = max([(p - place).xy.length for p in lower] + [body.size.z * 0.04]) * 1.3
    knee, ankle = (body.centre((place.x, place.y, hip * share), _Z, reach, side) for share in (0.52, 0.12))
    sole = body.where(lambda p: p.z < ankle.z and (p - ankle).xy.length < 2.5 * reach and p.x * side > 0)
    toe = min([p.y for p in sole] + [ankle.y - hip * 0.03])
    return [body.inside((knee.x, knee.y, hip)), knee, ankle, body.inside((ankle.x, toe, ankle.z * 0.3))]


def humanoid(body: Body) -> Iterator[Bone]:
    height = body.size.z
    hips = _underside(body, height * 0.006, 0.46) + 0.05 * height

    def width(z: float) -> float:
        return float(max((abs(p.x) for p in body.where(lambda p: abs(p.z - z) < height * 0.008)), default=height))

    neck = min((height * step / 100 for step in range(72, 92)), key=lambda z: round(width(z) / height, 2))
    levels = [hips + (neck - hips) * share for share in (0, 0.25, 0.6, 1)] + [
        neck + (height - neck) * 0.25,
        height * 0.98,
    ]
    spine = [Vector((0, body.centre((0, 0, z), _Z, height * 0.2).y, z)) for z in levels]
    spine[1:] = _bent(body, spine[1:], -_Y)
    yield from _chain("hips spine chest neck head", spine)
    for side, suffix in _SIDES:
        half = body.where(lambda p: p.x * side > 0)  # noqa: B023
        leg = _leg(body, side, hips, [p for p in half if 0.25 * hips < p.z < 0.5 * hips])
        yield from _chain("thigh shin foot", _bent(body, leg, -_Y), "hips", suffix)
        upper = [p for p in half if 0.55 * hips < p.z] or half
        widest = max(abs(p.x) for p in upper)
        shoulder = Vector((side * min(height * 0.11, widest * 0.8), spine[3].y, neck - height * 0.05))
        outer = [p for p in upper if abs(p.x) > 0.8 * widest]
        farthest = max((p - shoulder).length for p in outer)
        tip = middle([p for p in outer if (p - shoulder).length > 0.95 * farthest])
        joints = [body.centre(shoulder.lerp(tip, share), tip - shoulder, height * 0.08, side) for share in (0.43, 0.82)]
        arm = _bent(body, [shoulder, *joints, body.inside(tip)], _Y)
        yield from _chain("shoulder upper_arm forearm hand", [spine[3].lerp(shoulder, 0.25), *arm], "chest", suffix)


def _backbone(body: Body, stations: list[float], above: float = 0) -> list[Any]:
    """The middle of the body at these places along its length."""
    joints = []
    for y in stations:
        ring = body.where(lambda p: abs(p.y - y) < body.size.y * 0.02 and p.z >= above)  # noqa: B023
        core = [p for p in ring if abs(p.x) < body.size.y * 0.15] or ring
        joints.append(body.inside((0, y, middle(core).z if core else body.size.z / 2)))
    return joints


def quadruped(body: Body) -> Iterator[Bone]:
    belly = _underside(body, body.size.x * 0.03, 0.45)
    legs = body.where(lambda p: 0.2 * belly < p.z < 0.6 * belly) or body.points
    between = middle(legs).y
    pairs = [[p for p in legs if (p.y > between) == hind] or legs for hind in (False, True)]
    front, back = (middle(pair).y for pair in pairs)
    nose, end = body.low.y * 0.97, body.high.y * 0.97
    front, back = min(front, between - body.size.y * 0.1), max(back, between + body.size.y * 0.1)
    stations = [back + (front - back) * share for share in (0, 0.33, 0.66, 1)] + [(front + nose) / 2, nose]
    spine = _backbone(body, stations, belly)
    spine[1:] = _bent(body, spine[1:], _Z)
    yield from _chain("hips spine chest neck head", spine)
    yield from _chain("tail tail_tip", [spine[0], *_backbone(body, [(back + end) / 2, end], belly * 0.5)], "hips")
    limbs = (("upper_arm forearm hand", "chest", spine[3], _Y), ("thigh shin foot", "hips", spine[0], -_Y))
    for (names, parent, top, fold), pair in zip(limbs, pairs, strict=True):
        for side, suffix in _SIDES:
            leg = _leg(body, side, (belly + top.z) / 2, [p for p in pair if p.x * side > 0])
            yield from _chain(names, _bent(body, leg, fold), parent, suffix)


def bird(body: Body) -> Iterator[Bone]:
    belly = _underside(body, body.size.x * 0.01, 0.3)
    spine = _backbone(body, [body.size.y * share for share in (0.15, 0, -0.16, -0.32, -0.48, 0.48)], belly * 0.9)
    yield from _chain("hips chest neck head", spine[:5])
    yield Bone("tail", spine[0], spine[5], "hips")
    for side, suffix in _SIDES:
        half = body.where(lambda p: p.x * side > 0)  # noqa: B023
        tip = body.inside(middle([p for p in half if abs(p.x) > body.size.x * 0.46] or half))
        root = body.inside((side * min(body.size.y * 0.1, body.size.x * 0.2), tip.y / 2 + spine[1].y / 2, spine[1].z))
        joints = [body.centre(root.lerp(tip, share), _X, body.size.y * 0.3, side) for share in (0.38, 0.75)]
        yield from _chain("upper_arm forearm hand", _bent(body, [root, *joints, tip], _Y), "chest", suffix)
        leg = _leg(body, side, belly * 1.15, [p for p in half if 0.25 * belly < p.z < 0.7 * belly])
        yield from _chain("thigh shin foot", _bent(body, leg, _Y), "hips", suffix)


def fish(body: Body) -> Iterator[Bone]:
    joints = _backbone(body, [body.size.y * (step / 6 - 0.5) * 0.96 for step in range(7)])
    yield from _chain("head chest spine hips tail tail_tip", joints)


def chain(body: Body) -> Iterator[Bone]:
    heights = [body.size.z * (0.02 + 0.96 * step / 6) for step in range(7)]
    joints = [body.centre((0, 0, z), _Z, body.size.length) for z in heights]
    yield from _chain("link1 link2 link3 link4 link5 tail_tip", joints)


KINDS = {"humanoid": humanoid, "quadruped": quadruped, "bird": bird, "fish": fish, "chain": chain}
