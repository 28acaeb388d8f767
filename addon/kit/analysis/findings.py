"""The measurements behind analyze_scene. The client words and scores them."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import bmesh
import bpy

from ..base.cameras import corners, in_frame
from ..base.measure import SOLID_TYPES, boxes, subjects, visible_solids
from ..inspection.objects import is_missing
from .contacts import near_pairs, visible_parts

# A kind of finding, and whom it concerns.
Finding = tuple[str, str]

SUNK_SHARE = 0.2
HEAVY_FACES = 250_000
SMALL_IN_FRAME = 0.15
_MAX_CHECKED_FACES = 300_000


def analyze(areas: list[str]) -> dict[str, list[str]]:
    checks = {
        "geometry": (_contacts, _meshes),
        "lighting": (_lights,),
        "composition": (_framing,),
        "materials": (_materials,),
        "performance": (_weight,),
    }
    found: dict[str, list[str]] = defaultdict(list)
    for check in (check for area in areas for check in checks[area]):
        for kind, subject in check():
            found[kind].append(subject)
    return found


def _contacts() -> Iterator[Finding]:
    parts = [part for part in visible_parts() if 0 < max(part.size) < math.inf]
    groups = {part: [part] for part in parts}
    for first, second in near_pairs(parts):
        small, large = sorted((first, second), key=lambda part: max(part.size))
        if (share := small.sunk_share(large)) >= SUNK_SHARE and small.touches(large):
            yield "sunk", f"{small.obj.name} in {large.obj.name} ({share:.0%})"
        if groups[first] is not groups[second] and first.touches(second):
            lesser, greater = sorted((groups[first], groups[second]), key=len)
            greater += lesser
            groups.update(dict.fromkeys(lesser, greater))
    floor = min((part.low.z for part in parts), default=0)
    for group in {id(group): group for group in groups.values()}.values():
        lowest = min(group, key=lambda part: part.low.z)
        on_ground = lowest.low.z - lowest.slack <= 0 <= max(part.high.z for part in group) + lowest.slack
        if not on_ground and lowest.low.z - lowest.slack > floor:
            others = f" with {len(group) - 1} more" if len(group) > 1 else ""
            yield "floating", f"{lowest.obj.name}{others} (lowest z {lowest.low.z:.3g})"


def _meshes() -> Iterator[Finding]:
    faults: dict[Any, list[str]] = {}
    for obj in visible_solids():
        if obj.type == "MESH":
            if obj.data not in faults:
                faults[obj.data] = _faults(obj)
            yield from ((kind, obj.name) for kind in faults[obj.data])
            if any(abs(value - 1) > 1e-3 for value in obj.scale):
                yield "scaled", obj.name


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


def _lights() -> Iterator[Finding]:
    scene = bpy.context.scene
    trees = [block.node_tree for block in (scene.world, *bpy.data.materials) if block and block.node_tree]
    sources = ("TEX_ENVIRONMENT", "TEX_SKY", "EMISSION")
    lamps = any(obj.type == "LIGHT" and not obj.hide_render and obj.data.energy > 0 for obj in scene.objects)
    if not lamps and not any(node.type in sources for tree in trees for node in tree.nodes):
        yield "unlit", scene.name


def _framing() -> Iterator[Finding]:
    scene: Any = bpy.context.scene
    if not scene.camera or scene.camera.type != "CAMERA":  # any object can stand in for one
        yield "no camera", scene.name
        return
    seen, place, reach = [], in_frame(), scene.camera.data.clip_end
    for obj, box in boxes(subjects([])).items():
        points = list(map(place, corners(box)))
        ahead = [p for p in points if 0 < p[2] < reach]
        if not ahead or any(max(p[i] for p in ahead) < 0 or min(p[i] for p in ahead) > 1 for i in (0, 1)):
            yield "outside", obj.name
            continue
        seen += [(p, obj.name) for p in ahead]
        # A box's corners stick out beyond a round object.
        if len(ahead) < len(points) or any(not -0.1 <= p[i] <= 1.1 for p in ahead for i in (0, 1)):
            yield "cropped", obj.name
    if seen and all(max(p[i] for p, _ in seen) - min(p[i] for p, _ in seen) < SMALL_IN_FRAME for i in (0, 1)):
        yield from (("small", name) for name in dict.fromkeys(name for _, name in seen))


def _materials() -> Iterator[Finding]:
    users: dict[Any, str] = {bpy.context.scene.world: "the world"}
    for obj in visible_solids():
        materials = [slot.material for slot in obj.material_slots]
        users.update(dict.fromkeys(materials, obj.name))
        by_nodes = any(modifier.type == "NODES" for modifier in obj.modifiers)
        if obj.type in SOLID_TYPES and not by_nodes and not (materials and all(materials)):
            yield "no material", obj.name
    for owner, user in users.items():
        for image in _images(owner.node_tree if owner else None):
            if is_missing(image):
                yield "missing texture", f"{user} ({image.filepath})"


def _images(tree: Any) -> Iterator[Any]:
    for node in tree.nodes if tree else ():
        if getattr(node, "image", None):
            yield node.image
        yield from _images(getattr(node, "node_tree", None))


def _weight() -> Iterator[Finding]:
    faces: dict[str, int] = defaultdict(int)
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if instance.object.type == "MESH":
            faces[(instance.parent if instance.is_instance else instance.object).name] += len(
                instance.object.data.polygons
            )
    for rank, (name, count) in enumerate(sorted(faces.items(), key=lambda item: -item[1])):
        if count >= HEAVY_FACES or rank < 3:
            yield "heavy" if count >= HEAVY_FACES else "heaviest", f"{name} ({count} faces)"
