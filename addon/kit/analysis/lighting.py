"""Whether anything gives light."""

from collections.abc import Iterator

import bpy

from .report import Finding, Report, finding


def check() -> Report:
    return Report(findings=list(_lights()), checked={"objects": len(bpy.context.scene.objects)})


def _lights() -> Iterator[Finding]:
    scene = bpy.context.scene
    trees = [block.node_tree for block in (scene.world, *bpy.data.materials) if block and block.node_tree]
    sources = ("TEX_ENVIRONMENT", "TEX_SKY", "EMISSION")
    lamps = any(obj.type == "LIGHT" and not obj.hide_render and obj.data.energy > 0 for obj in scene.objects)
    if not lamps and not any(node.type in sources for tree in trees for node in tree.nodes):
        yield finding("unlit", scene.name)
