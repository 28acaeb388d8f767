"""Parts that float or sink, and broken meshes."""

from collections.abc import Iterator
from typing import Any

import bpy
from mathutils import Vector

from ...runtime.common.datablocks import fcurves
from ..base.measure import brief
from .contacts import Part, visible_parts
from .figures import are_one_figure, armature_of
from .report import Finding, Report, counted, finding
from .shading import glows
from .surroundings import Pairs, is_inside_out, relate
from .topology import MAX_FACES, Shell, Topology

SUNK_SHARE = 0.2


def check() -> Report:
    parts = visible_parts()
    pairs = relate(parts)
    meshes = [part for part in parts if part.obj.type == "MESH"]
    findings = [*_floating(parts), *_sunk(pairs), *(fault for part in meshes for fault in _faults(part))]
    findings += _upside_down_floors(meshes)
    checked = {
        "parts": len(parts),
        "meshes": sum(part.topology is not None for part in meshes),
        "sheets": sum(part.topology.is_sheet for part in meshes if part.topology and not part.is_room),
        "rooms": sum(part.is_room for part in parts),
        "boxes": sum(part.has_instances or not part.topology for part in parts),
        "crowded": sum(part.is_crowded for part in parts),
    }
    return Report(findings=findings, checked=checked)


def _sunk(pairs: Pairs) -> Iterator[Finding]:
    for large, small in pairs:
        share = small.sunk_share(large)
        if share >= SUNK_SHARE and not are_one_figure(small.obj, large.obj):
            yield finding("sunk", small.obj.name, large.obj.name, detail=f"{round(share * 20) * 5}%")


def _floating(parts: list[Part]) -> Iterator[Finding]:
    supported = _grounded(parts)
    rigs = {part: armature_of(part.obj) for part in parts if part not in supported}
    standing_rigs = {armature_of(part.obj) for part in supported} - {None} if any(rigs.values()) else set()
    supported |= {part for part, rig in rigs.items() if rig in standing_rigs}
    # From the bottom up, so that a search mostly ends at its first neighbour.
    seen: set[Part] = set()
    for lowest in sorted(rigs, key=lambda part: part.limits[2]):
        if lowest in supported or lowest in seen:
            continue
        group = {lowest}
        if _reaches(group, supported):
            supported |= group
            continue
        seen |= group
        if not all(_is_light_panel(part) for part in group):
            others = f", with {len(group) - 1} more" if len(group) > 1 else ""
            yield finding("floating", lowest.obj.name, detail=f"lowest z {lowest.low.z:.3g}{others}")


def _grounded(parts: list[Part]) -> set[Part]:
    """The parts at the scene's lowest level, and those at z = 0 unless the scene has a floor further down."""
    if not parts:
        return set()
    level = min(part.limits[2] for part in parts)
    floor = max(parts, key=lambda part: part.size.x * part.size.y)
    is_floor = floor.topology and (floor.topology.is_sheet or floor.high.z < 0)

    def is_grounded(part: Part) -> bool:
        bottom, top = part.limits[2] - part.slack, part.limits[5] + part.slack
        if bottom <= level or part.is_crowded:
            return True
        is_lower = is_floor and part is not floor and floor.limits[2] < -part.slack
        if is_lower and floor.box_holds((part.low.x, part.low.y, floor.low.z)):
            return False
        return bool(bottom <= 0 <= top)

    return set(filter(is_grounded, parts))


def _reaches(group: set[Part], supported: set[Part]) -> bool:
    """Grow the group by all that it touches, until one of those is supported."""
    waiting = list(group)
    while waiting:
        part = waiting.pop()
        for other in sorted(part.neighbours, key=lambda other: other not in supported):
            if other not in group and part.touches(other):
                if other in supported:
                    return True
                group.add(other)
                waiting.append(other)
    return False


def _is_light_panel(part: Part) -> bool:
    is_sheet = part.topology and part.topology.is_sheet
    return bool(is_sheet and any(glows(slot.material) for slot in part.obj.material_slots))


def _faults(part: Part) -> Iterator[Finding]:
    obj, mesh = part.obj, part.topology
    if any(abs(value - 1) > 1e-3 for value in obj.scale[:]) and _can_apply_scale(obj):
        yield finding("scaled", obj.name, detail=brief(obj.scale)[1:-1])
    if not mesh:
        if len(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.polygons) > MAX_FACES:
            yield finding("unchecked", obj.name)
        return
    if mesh.holes and not part.is_room:
        yield _openings(part, mesh)
    if mesh.branching_edges and not part.is_room and not mesh.is_sheet:
        place = part.matrix @ mesh.points[mesh.branching_edges[0][0]]
        edges = counted(len(mesh.branching_edges), "edge")
        yield finding("non-manifold", obj.name, detail=f"{edges} of three or more faces, at {brief(place)}")
    if mesh.flipped_edges:
        place = part.matrix @ mesh.points[mesh.flipped_edges[0][0]]
        yield finding(
            "flipped", obj.name, detail=f"along {counted(len(mesh.flipped_edges), 'edge')}, at {brief(place)}"
        )
    elif inward := _wrongly_inward(part, mesh):
        yield finding("flipped", obj.name, detail=f"{counted(len(inward), 'shell')} inside out")


def _wrongly_inward(part: Part, mesh: Topology) -> list[Shell]:
    if not mesh.inside_out or part.is_room or _has_outline(part.obj):
        return []
    return [shell for shell in mesh.inside_out if is_inside_out(part, mesh, shell)]


def _can_apply_scale(obj: Any) -> bool:
    """Not to a mesh that is shared or linked, nor where keys or a driver would set the scale again."""
    if obj.data.users > 1 or obj.data.library or obj.library:
        return False
    curves = [*fcurves(obj), *obj.animation_data.drivers] if obj.animation_data else []
    return not any(curve.data_path == "scale" for curve in curves)


def _upside_down_floors(parts: list[Part]) -> Iterator[Finding]:
    """A sheet may face either way, except the lowest one, which can only be seen from above."""
    level = min((part.limits[2] for part in parts), default=0)
    for part in parts:
        mesh = part.topology
        if not mesh or not mesh.is_sheet or mesh.flipped_edges or part.limits[2] > level:
            continue
        # The lid that would close a sheet looks the other way.
        lid = sum((rim.normal * rim.area for shell in mesh.shells for rim in shell.rims), Vector())
        looks_down = (part.matrix.inverted_safe().transposed().to_3x3() @ lid).normalized().z > 0.9
        if looks_down and part.size.z < 0.3 * min(part.size.xy):
            yield finding("floor down", part.obj.name)


def _openings(part: Part, mesh: Topology) -> Finding:
    """Hairline cracks and an underside that was left open seldom show, so they are told apart from other holes."""
    holes = [rim for rim in mesh.holes if not rim.is_crack or rim.area > (mesh.size / 50) ** 2]
    showing = [rim for rim in holes if (part.matrix @ rim.centre).z > part.low.z + part.size.z * 1e-4]
    kind, rims = ("non-manifold", showing) if showing else ("open below", holes) if holes else ("cracked", mesh.holes)
    widest = part.matrix @ max(rims, key=lambda rim: rim.area).centre
    return finding(kind, part.obj.name, detail=f"{counted(len(rims), 'hole')}, at {brief(widest)}")


def _has_outline(obj: Any) -> bool:
    """A toon outline is a shell turned inside out on purpose."""
    return any(modifier.type == "SOLIDIFY" and modifier.use_flip_normals for modifier in obj.modifiers)
