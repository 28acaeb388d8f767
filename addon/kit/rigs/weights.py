"""Skin weights, solved once for all parts of a character.

Blender's solver spreads weight along edges, so it tears a mesh whose vertices are split, and it fails on very small
ones. It therefore works on a stand-in: all parts in one mesh, welded, at a size that suits it.
"""

import contextlib
import zlib
from array import array
from collections.abc import Iterator
from typing import Any

import bmesh
import bpy
from mathutils import Matrix
from mathutils.geometry import intersect_point_line
from mathutils.kdtree import KDTree

from ..base.measure import enclose

Weights = dict[str, float]

# The property of a mesh that tells whether its weights are still the automatic ones.
_AS_SOLVED = "burin_weights"
_SOLVER_SIZE = 10
_WELD_DISTANCE = _SOLVER_SIZE * 2e-5
_VOXEL_SIZE = _SOLVER_SIZE / 110
_LEAST_WEIGHT = 0.01


def bind(meshes: list[Any], skeleton: Any) -> int:
    """Make the meshes follow the armature. Return how many vertices the solver left to the nearest bones."""
    bones = [bone for bone in skeleton.data.bones if bone.use_deform]
    if not bones:
        raise ValueError(f"{skeleton.name} has no deforming bones: add some first")
    bpy.context.view_layer.update()
    # Weights that someone painted stay.
    fresh = [mesh for mesh in meshes if not any(bone.name in mesh.vertex_groups for bone in bones)]
    for mesh in fresh:
        if any(other != mesh and other.data == mesh.data for other in fresh):  # weights are stored in the mesh data
            mesh.data = mesh.data.copy()
    lacking = [mesh for mesh in meshes if mesh in fresh or _bare_vertices(mesh, bones)]
    if any(mesh.data.polygons for mesh in lacking):
        _solve(lacking, skeleton, bones)
    for mesh in fresh:
        if mesh.parent not in meshes and mesh not in _ancestors(skeleton):
            inverse = skeleton.matrix_world.inverted_safe() @ mesh.matrix_world @ mesh.matrix_basis.inverted_safe()
            mesh.parent, mesh.parent_type = skeleton, "OBJECT"
            mesh.matrix_parent_inverse = inverse
    for mesh in meshes:
        if not any(modifier.type == "ARMATURE" and modifier.object == skeleton for modifier in mesh.modifiers):
            mesh.modifiers.new("Armature", "ARMATURE").object = skeleton
    filled = sum(_fill_gaps(mesh, skeleton, bones) for mesh in meshes)
    for mesh in fresh:
        mesh[_AS_SOLVED] = _fingerprint(mesh)
    return filled


def clear_automatic(mesh: Any, skeleton: Any) -> bool:
    """Remove the weights that bind made, unless someone has changed them since. Return whether they are gone."""
    if mesh.get(_AS_SOLVED) != _fingerprint(mesh):
        return False
    for bone in skeleton.data.bones:
        if bone.use_deform and bone.name in mesh.vertex_groups:
            mesh.vertex_groups.remove(mesh.vertex_groups[bone.name])
    return True


def _fingerprint(mesh: Any) -> str:
    weights = array("f", (item.weight for vertex in mesh.data.vertices for item in vertex.groups))
    return f"{zlib.crc32(weights):x}"


def select(*objects: Any) -> None:
    for obj in bpy.context.selected_objects:
        obj.select_set(False)
    for obj in objects:
        obj.select_set(True)
    bpy.context.view_layer.objects.active = objects[-1]


def _ancestors(obj: Any) -> list[Any]:
    return [obj.parent, *_ancestors(obj.parent)] if obj.parent else []


def _groups(mesh: Any, bones: list[Any]) -> dict[str, Any]:
    return {bone.name: mesh.vertex_groups.get(bone.name) or mesh.vertex_groups.new(name=bone.name) for bone in bones}


def _bare_vertices(mesh: Any, bones: list[Any]) -> list[Any]:
    """The vertices that none of these bones moves."""
    deforming = {mesh.vertex_groups.find(bone.name) for bone in bones}
    return [v for v in mesh.data.vertices if not any(item.weight and item.group in deforming for item in v.groups)]


def _solve(meshes: list[Any], skeleton: Any, bones: list[Any]) -> None:
    """Weigh the vertices that have no weight yet."""
    low, high = enclose(mesh.matrix_world @ vertex.co for mesh in meshes for vertex in mesh.data.vertices)
    to_world: Any = Matrix.Translation(low) @ Matrix.Scale((max(high - low) or 1) / _SOLVER_SIZE, 4)
    places = [to_world.inverted() @ mesh.matrix_world for mesh in meshes]
    with _stand_in(meshes, places, skeleton) as stand_in:
        stand_in.matrix_world = to_world
        solved, count = _heat(stand_in, skeleton), len(stand_in.data.vertices)
        if len(solved) < 0.7 * count:  # loose, overlapping parts defeat the solver, unlike one skin around them all
            _wrap(stand_in)
            solved = _heat(stand_in, skeleton)
    if not solved:
        return
    tree = KDTree(len(solved))
    for index, (point, _) in enumerate(solved):
        tree.insert(point, index)
    tree.balance()
    for mesh, place in zip(meshes, places, strict=True):
        groups = _groups(mesh, bones)
        for index, point in [(vertex.index, place @ vertex.co) for vertex in _bare_vertices(mesh, bones)]:
            for name, weight in _weights_at(point, tree, solved).items():
                groups[name].add([index], weight, "REPLACE")


def _weights_at(point: Any, tree: Any, solved: list[tuple[Any, Weights]]) -> Weights:
    """These depend on the place alone, so the two sides of a seam stay together."""
    _, nearest, distance = tree.find(point)
    if distance < 2 * _WELD_DISTANCE:
        return solved[int(nearest)][1]
    blend: Weights = {}
    for _, index, distance in tree.find_n(point, 4):
        for name, weight in solved[index][1].items():
            blend[name] = blend.get(name, 0) + weight / distance**2
    return _normalized(blend)


def _normalized(weights: Weights) -> Weights:
    least = _LEAST_WEIGHT * sum(weights.values())
    total = sum(weight for weight in weights.values() if weight > least)
    return {name: weight / total for name, weight in weights.items() if weight > least}


@contextlib.contextmanager
def _stand_in(meshes: list[Any], places: list[Any], skeleton: Any) -> Iterator[Any]:
    vertices: list[Any] = []
    faces: list[Any] = []
    for mesh, place in zip(meshes, places, strict=True):
        faces += [[len(vertices) + index for index in face.vertices] for face in mesh.data.polygons]
        vertices += [place @ vertex.co for vertex in mesh.data.vertices]
    data = bpy.data.meshes.new("Weights")
    stand_in = bpy.data.objects.new("Weights", data)
    try:
        data.from_pydata(vertices, [], faces)
        welded: Any = bmesh.new()
        welded.from_mesh(data)
        bmesh.ops.remove_doubles(welded, verts=welded.verts, dist=_WELD_DISTANCE)
        bmesh.ops.delete(welded, geom=[vertex for vertex in welded.verts if not vertex.link_faces])
        welded.to_mesh(data)
        welded.free()
        bpy.context.scene.collection.objects.link(stand_in)
        yield stand_in
    finally:
        bpy.data.batch_remove({stand_in, stand_in.data, data})
        select(skeleton)


def _wrap(stand_in: Any) -> None:
    """Replace the mesh with one closed skin. The thickness keeps open surfaces from vanishing."""
    stand_in.modifiers.clear()
    stand_in.vertex_groups.clear()
    thicken = stand_in.modifiers.new("Thicken", "SOLIDIFY")
    thicken.thickness = 2 * _VOXEL_SIZE
    stand_in.modifiers.new("Wrap", "REMESH").voxel_size = _VOXEL_SIZE
    skin: Any = bmesh.new()
    skin.from_object(stand_in, bpy.context.evaluated_depsgraph_get())
    _keep_largest_shell(skin)
    stand_in.modifiers.clear()
    skin.to_mesh(stand_in.data)
    skin.free()


def _keep_largest_shell(skin: Any) -> None:
    unseen, shells = set(skin.verts), []
    while unseen:
        shell = [unseen.pop()]
        for vertex in shell:
            neighbours = unseen.intersection(edge.other_vert(vertex) for edge in vertex.link_edges)
            unseen -= neighbours
            shell += neighbours
        shells.append(shell)
    bmesh.ops.delete(skin, geom=[vertex for shell in sorted(shells, key=len)[:-1] for vertex in shell])


def _heat(stand_in: Any, skeleton: Any) -> list[tuple[Any, Weights]]:
    """The vertices that Blender's automatic weights reach."""
    select(stand_in, skeleton)
    with contextlib.suppress(RuntimeError):  # it reports a failure, which shows as vertices without weight
        bpy.ops.object.parent_set(type="ARMATURE_AUTO")
    names = stand_in.vertex_groups.keys()
    found = (
        (vertex.co.copy(), _normalized({names[item.group]: item.weight for item in vertex.groups}))
        for vertex in stand_in.data.vertices
    )
    return [(point, weights) for point, weights in found if weights]


def _fill_gaps(mesh: Any, skeleton: Any, bones: list[Any]) -> int:
    """Give vertices without weight to the two nearest bones, and count them."""
    groups, bare = list(_groups(mesh, bones).values()), _bare_vertices(mesh, bones)
    inward = skeleton.matrix_world.inverted_safe() @ mesh.matrix_world
    segments = [(bone.head_local.copy(), bone.tail_local.copy()) for bone in bones]
    for index, point in [(vertex.index, inward @ vertex.co) for vertex in bare]:
        closest = sorted((_distance(point, *ends), place) for place, ends in enumerate(segments))[:2]
        pulls = [1 / (distance + 1e-6) ** 4 for distance, _ in closest]
        for pull, (_, place) in zip(pulls, closest, strict=True):
            groups[place].add([index], pull / sum(pulls), "REPLACE")
    return len(bare)


def _distance(point: Any, head: Any, tail: Any) -> float:
    along = intersect_point_line(point, head, tail)[1]
    return float((point - head.lerp(tail, max(0, min(1, along)))).length)
