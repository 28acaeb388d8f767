"""Prints a MeshReport for each file that is named."""

import json
import sys

import manifold3d
import numpy
import trimesh


def is_manifold(mesh):
    try:
        solid = manifold3d.Manifold(manifold3d.Mesh(mesh.vertices.astype("float32"), mesh.faces.astype("uint32")))
    except manifold3d.ManifoldError:
        return False
    return not solid.is_empty()


def report(path):
    loaded = trimesh.load(path, force="mesh", process=False)
    points, merged = numpy.unique(loaded.vertices + 0.0, axis=0, return_inverse=True)
    mesh = trimesh.Trimesh(points, merged.reshape(-1)[loaded.faces], process=False)
    return {
        "triangles": len(mesh.faces),
        "shells": int(mesh.body_count),
        "volume": float(mesh.volume),
        "low": mesh.bounds[0].tolist(),
        "high": mesh.bounds[1].tolist(),
        "size": mesh.extents.tolist(),
        "watertight": bool(mesh.is_watertight),
        "outward": bool(mesh.is_winding_consistent and mesh.volume > 0),
        "manifold": is_manifold(mesh),
    }


print(json.dumps([report(path) for path in sys.argv[1:]]))
