"""Whether meshes follow their armatures in one piece, and bones lie in what they move."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import bpy

from ..base.measure import Box, bounds, enclose
from .report import Finding, Report, finding
from .sight import enclosed_share, search_tree
from .topology import connected_roots
from .winding import joined_vertices

Weights = dict[int, float]

# Two sides of a seam tear visibly when this share of their weight goes to different bones.
_TEARING_SHARE = 0.05
# A bone counts as inside when the surface surrounds it this far, or is within this share of the model's size.
_ENCLOSED_SHARE, _NEAR_SHARE = 0.7, 0.03
# Vertices this share of the mesh's size away from the rest of what a bone moves will be torn out when it turns.
_STRAY_SHARE = 0.15
_WEIGHT_MAKERS = {"DATA_TRANSFER", "NODES", "VERTEX_WEIGHT_EDIT", "VERTEX_WEIGHT_MIX", "VERTEX_WEIGHT_PROXIMITY"}


def check() -> Report:
    findings: list[Finding] = []
    checked: dict[str, int] = defaultdict(int)
    meshes_of: dict[Any, list[Any]] = defaultdict(list)
    weighted_bones: dict[Any, set[str]] = defaultdict(set)
    for obj in (obj for obj in bpy.context.view_layer.objects if obj.type == "MESH"):
        skins = [modifier for modifier in obj.modifiers if modifier.type == "ARMATURE"]
        armatures = {skin.object for skin in skins} - {None}
        parent = obj.parent if obj.parent and obj.parent.type == "ARMATURE" else None
        if parent and obj.parent_type == "ARMATURE":
            armatures.add(parent)
        elif parent and obj.parent_type == "BONE":
            meshes_of[parent].append(obj)
        elif not armatures and (skins or (parent and _deforming_groups(obj, {parent}))):
            findings.append(finding("unbound", obj.name))
        for armature in armatures:
            meshes_of[armature].append(obj)
        if armatures and not _has_plain_weights(obj, skins):
            findings.append(finding("unchecked", obj.name))
        elif armatures:
            weights = _weights(obj, _deforming_groups(obj, armatures))
            findings += _skin(obj, weights)
            names = {obj.vertex_groups[index].name for index in set().union(*weights)}
            for armature in armatures:
                weighted_bones[armature] |= names
            checked["meshes"] += 1
            checked["vertices"] += len(weights)
    for armature, meshes in meshes_of.items():
        bones = _bones_that_belong_inside(armature, weighted_bones[armature])
        findings += _bones_outside(armature, bones, meshes)
        checked["bones"] += len(bones)
    return Report(findings=findings, checked=checked)


def _has_plain_weights(obj: Any, skins: list[Any]) -> bool:
    """Envelopes, masks and modifiers that make weights all move vertices in ways that the groups do not tell."""
    before = obj.modifiers[: obj.modifiers.find(skins[0].name)] if skins else []
    special = any(skin.use_bone_envelopes or skin.vertex_group or not skin.use_vertex_groups for skin in skins)
    return not special and not any(modifier.type in _WEIGHT_MAKERS for modifier in before)


def _deforming_groups(obj: Any, armatures: set[Any]) -> set[int]:
    names = {bone.name for armature in armatures for bone in armature.data.bones if bone.use_deform}
    return {group.index for group in obj.vertex_groups if group.name in names}


def _weights(obj: Any, deforming: set[int]) -> list[Weights]:
    if obj.mode == "EDIT":
        obj.update_from_editmode()
    return [
        {entry.group: entry.weight for entry in vertex.groups if entry.weight > 0 and entry.group in deforming}
        for vertex in obj.data.vertices
    ]


def _skin(obj: Any, weights: list[Weights]) -> Iterator[Finding]:
    faces = [face.vertices[:] for face in obj.data.polygons]
    if unweighted := sorted(index for index in set().union(*faces) if not weights[index]):
        yield finding("unweighted", obj.name, detail=_where(obj, unweighted))
    if torn := sorted({min(pair) for pair in _seam_pairs(obj.data, faces) if _differ(*(weights[i] for i in pair))}):
        yield finding("tearing", obj.name, detail=_where(obj, torn))
    for group, vertices in _strays(obj.data, weights).items():
        yield finding("stray", obj.name, detail=f"{obj.vertex_groups[group].name}, {_where(obj, vertices)}")


def _strays(mesh: Any, weights: list[Weights]) -> dict[int, list[int]]:
    """By group, patches that lie far from the bone's main patch and beside vertices that the bone does not move."""
    joined, points = joined_vertices(mesh), [vertex.co for vertex in mesh.vertices]
    owners = [max(own, key=own.__getitem__, default=None) for own in weights]
    links, abrupt = list(enumerate(joined)), set()
    for first, second in (edge.vertices for edge in mesh.edges):
        links.append((first, second))
        for one, other in ((first, second), (second, first)):
            if weights[other] and weights[one].keys().isdisjoint(weights[other]):
                abrupt.add(one)
    if not abrupt:
        return {}
    patches: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for vertex, root in connected_roots((a, b) for a, b in links if owners[a] == owners[b]).items():
        if (owner := owners[vertex]) is not None:
            patches[owner][root].append(vertex)
    low, high = enclose(points)
    found: dict[int, list[int]] = defaultdict(list)
    for group, own in patches.items():
        *others, main = sorted(own.values(), key=len)
        box = enclose(points[vertex] for vertex in main)
        for patch in others:
            is_far = all(_gap(box, points[vertex]) > _STRAY_SHARE * max(high - low) for vertex in patch)
            if is_far and len(patch) <= len(main) / 2 and not abrupt.isdisjoint(patch):
                found[group] += patch
    return found


def _gap(box: Box, point: Any) -> float:
    return float(max(max(box[0][axis] - point[axis], point[axis] - box[1][axis]) for axis in range(3)))


def _where(obj: Any, indices: list[int]) -> str:
    at = ", ".join(f"{round(value, 3) + 0.0:g}" for value in obj.matrix_world @ obj.data.vertices[indices[0]].co)
    return f"{len(indices)} of {len(obj.data.vertices)}, first at {at}"


def _seam_pairs(mesh: Any, faces: list[Any]) -> Iterator[tuple[int, int]]:
    """Split vertices along edges where one surface goes on. Where more than two faces meet, parts only touch."""
    joined = joined_vertices(mesh)
    sides = defaultdict(list)
    for face in faces:
        for start, end in zip(face, (*face[1:], face[0]), strict=True):
            low, high = (start, end) if joined[start] < joined[end] else (end, start)
            sides[joined[low], joined[high]].append((low, high))
    for first, second in (edges for edges in sides.values() if len(edges) == 2):
        yield from (pair for pair in zip(first, second, strict=True) if pair[0] != pair[1])


def _differ(first: Weights, second: Weights) -> bool:
    """The armature divides a vertex's weights by their sum. A vertex with none is reported as unweighted."""
    if first == second or not first or not second:
        return False
    first_sum, second_sum = sum(first.values()), sum(second.values())
    shared = sum(min(weight / first_sum, second.get(group, 0) / second_sum) for group, weight in first.items())
    return 1 - shared > _TEARING_SHARE


def _bones_that_belong_inside(armature: Any, weighted: set[str]) -> list[Any]:
    """A root, a control or a socket moves no vertex, and may be anywhere. A link of a weighted chain may not."""
    return [
        bone
        for bone in armature.data.bones
        if bone.name in weighted
        or (bone.use_deform and bone.parent and bone.parent.name in weighted and _has_weighted_child(bone, weighted))
    ]


def _has_weighted_child(bone: Any, weighted: set[str]) -> bool:
    return any(child.name in weighted for child in bone.children)


def _bones_outside(armature: Any, bones: list[Any], meshes: list[Any]) -> Iterator[Finding]:
    """In the present pose, so that nothing in the scene has to change."""
    if not bones:
        return
    depsgraph = bpy.context.evaluated_depsgraph_get()
    posed, tree = armature.evaluated_get(depsgraph), search_tree(meshes, depsgraph)
    low, high = bounds(*meshes)
    for bone in bones:
        pose = posed.pose.bones[bone.name]
        points = [posed.matrix_world @ pose.head.lerp(pose.tail, share) for share in (0, 0.25, 0.5, 0.75, 1)]
        gap = min(tree.find_nearest(point)[3] or 0 for point in points)
        if gap > _NEAR_SHARE * max(high - low) and all(enclosed_share(tree, at) < _ENCLOSED_SHARE for at in points):
            yield finding("bone outside", bone.name, detail=f"{armature.name}, {gap:.3g} away")
