"""Parts that float or sink, and broken meshes."""

import math
from collections.abc import Iterator
from typing import Any

import bmesh

from ..base.measure import visible_solids
from .contacts import near_pairs, visible_parts
from .report import Finding, Report, finding

SUNK_SHARE = 0.2
_MAX_CHECKED_FACES = 300_000


def check() -> Report:
    return Report(findings=[*_contacts(), *_meshes()], checked={"objects": len(visible_solids())})


def _contacts() -> Iterator[Finding]:
    parts = [part for part in visible_parts() if 0 < max(part.size) < math.inf]
    groups = {part: [part] for part in parts}
    for first, second in near_pairs(parts):
        small, large = sorted((first, second), key=lambda part: max(part.size))
        if (share := small.sunk_share(large)) >= SUNK_SHARE and small.touches(large):
            yield finding("sunk", small.obj.name, large.obj.name, detail=f"{share:.0%}")
        if groups[first] is not groups[second] and first.touches(second):
            lesser, greater = sorted((groups[first], groups[second]), key=len)
            greater += lesser
            groups.update(dict.fromkeys(lesser, greater))
    floor = min((part.low.z for part in parts), default=0)
    for group in {id(group): group for group in groups.values()}.values():
        lowest = min(group, key=lambda part: part.low.z)
        on_ground = lowest.low.z - lowest.slack <= 0 <= max(part.high.z for part in group) + lowest.slack
        if not on_ground and lowest.low.z - lowest.slack > floor:
            others = f", with {len(group) - 1} more" if len(group) > 1 else ""
            yield finding("floating", lowest.obj.name, detail=f"lowest z {lowest.low.z:.3g}{others}")


def _meshes() -> Iterator[Finding]:
    faults: dict[Any, list[str]] = {}
    for obj in visible_solids():
        if obj.type == "MESH":
            if obj.data not in faults:
                faults[obj.data] = _faults(obj)
            yield from (finding(kind, obj.name) for kind in faults[obj.data])
            if any(abs(value - 1) > 1e-3 for value in obj.scale):
                yield finding("scaled", obj.name)


def _faults(obj: Any) -> list[str]:
    if len(obj.data.polygons) > _MAX_CHECKED_FACES:
        return ["unchecked"]
    if obj.mode == "EDIT":
        obj.update_from_editmode()
    mesh = bmesh.new()
    try:
        mesh.from_mesh(obj.data)
        irregular = [edge for edge in mesh.edges if not edge.is_contiguous]
        rims = sum(edge.is_boundary for edge in irregular)
        flipped = sum(edge.is_manifold for edge in irregular)
        # A sheet is open on purpose, and these modifiers close what is open.
        closed_later = any(m.type in ("SOLIDIFY", "MIRROR", "SKIN", "SCREW", "NODES") for m in obj.modifiers)
        sheet = min(obj.dimensions) <= 0.02 * max(obj.dimensions)
        broken = not closed_later and len(irregular) - flipped > (rims if sheet else 0)
        inside_out = not irregular and mesh.calc_volume(signed=True) < 0
        return ["non-manifold"] * broken + ["flipped"] * bool(flipped or inside_out)
    finally:
        mesh.free()
