"""The surface of one or more meshes, in world space."""

import random
from typing import Any

import bpy
from mathutils.bvhtree import BVHTree
from mathutils.geometry import area_tri

from ..base.find import listing

_SAMPLES = 6000


class Surface:
    """Points spread evenly by area: vertices alone would tell nothing about the middle of a long face."""

    def __init__(self, meshes: list[Any]) -> None:
        vertices, triangles = _triangles(meshes)
        areas = [area_tri(vertices[a], vertices[b], vertices[c]) for a, b, c in triangles]
        if not sum(areas):
            names = listing(mesh.name for mesh in meshes)
            raise ValueError(f"{names} has no surface to fit bones to: give it faces first")
        dice = random.Random(1)
        self.points: list[Any] = [
            vertices[a].lerp(vertices[b].lerp(vertices[c], dice.random()), dice.random() ** 0.5)
            for a, b, c in dice.choices(triangles, areas, k=_SAMPLES)
        ]
        self.vertices = dice.sample(vertices, min(len(vertices), _SAMPLES))
        self.tree: Any = BVHTree.FromPolygons(vertices, triangles, all_triangles=True)


def _triangles(meshes: list[Any]) -> tuple[list[Any], list[Any]]:
    vertices: list[Any] = []
    triangles: list[Any] = []
    depsgraph = bpy.context.evaluated_depsgraph_get()
    for obj in meshes:
        evaluated = obj.evaluated_get(depsgraph)
        mesh = evaluated.to_mesh()
        mesh.transform(evaluated.matrix_world)
        mesh.calc_loop_triangles()
        first = len(vertices)
        triangles += [[first + index for index in triangle.vertices] for triangle in mesh.loop_triangles]
        vertices += [vertex.co.copy() for vertex in mesh.vertices]
        evaluated.to_mesh_clear()
    return vertices, triangles
