"""Prints a USDReport for the file that is named."""

import json
import sys

from pxr import Usd, UsdGeom, UsdUtils

stage = Usd.Stage.Open(sys.argv[1])
prims = list(stage.Traverse(Usd.TraverseInstanceProxies()))
kinds = [prim.GetTypeName() for prim in prims]
meshes = [UsdGeom.Mesh(prim) for prim in prims if prim.IsA(UsdGeom.Mesh)]
start = Usd.TimeCode.EarliestTime()
bounds = UsdGeom.BBoxCache(start, ["default", "render"]).ComputeWorldBound(stage.GetPseudoRoot())
_, textures, missing = UsdUtils.ComputeAllDependencies(sys.argv[1])
report = {
    "meshes": len(meshes),
    "triangles": sum(corners - 2 for mesh in meshes for corners in mesh.GetFaceVertexCountsAttr().Get(start) or ()),
    "materials": kinds.count("Material"),
    "skeletons": kinds.count("Skeleton"),
    "upAxis": UsdGeom.GetStageUpAxis(stage),
    "metersPerUnit": UsdGeom.GetStageMetersPerUnit(stage),
    "size": list(bounds.ComputeAlignedRange().GetSize()),
    "textures": list(textures),
    "missing": list(missing),
}
print(json.dumps(report))
