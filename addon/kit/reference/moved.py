"""Where Blender's API has moved in ways that near matches cannot reveal. Code in backticks is tested."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import bpy

from ..trees.nodes import RENAMED_SOCKETS


class Move(NamedTuple):
    use: str
    applies: Callable[[], bool]
    fix: str


def _lacks(kind: str, name: str = "") -> Callable[[], bool]:
    def check() -> bool:
        found: Any = getattr(bpy.types, kind, None)
        return found is None or bool(name and name not in found.bl_rna.properties)

    return check


def _lacks_operator(module: str, name: str) -> Callable[[], bool]:
    return lambda: name not in dir(getattr(bpy.ops, module))


def _between(low: tuple[int, int], high: tuple[int, int] = (99, 0)) -> Callable[[], bool]:
    return lambda: low <= bpy.app.version[:2] < high


def _translates_names() -> bool:
    view = bpy.context.preferences.view
    return bool(view.use_translate_new_dataname and not bpy.app.translations.locale.startswith("en"))


def _socket(name: str, applies: Callable[[], bool]) -> Move:
    use = rf"""inputs(\[|\.get\()["']{name}["']"""
    return Move(use, applies, f'the Principled input "{name}" is `bsdf.inputs["{RENAMED_SOCKETS[name]}"]` here')


def _operator(old: str, new: str) -> Move:
    module, _, name = old.partition(".")
    return Move(re.escape(old) + r"\b", _lacks_operator(module, name), f"{old} is bpy.ops.{new}(filepath=…) here")


_OLD_SOCKETS = ("Transmission", "Emission", "Specular", "Subsurface", "Clearcoat", "Clearcoat Roughness", "Sheen")
_NEW_SOCKETS = [RENAMED_SOCKETS[name] for name in _OLD_SOCKETS]
_MOVES = [
    *(_socket(name, _between((4, 0))) for name in _OLD_SOCKETS),
    *(_socket(name, _between((0, 0), (4, 0))) for name in _NEW_SOCKETS),
    Move(
        r"""nodes(\[|\.get\()["'](Principled BSDF|Material Output|Background|World Output)""",
        _translates_names,
        "node names follow the interface language, so find them by type: "
        "`bsdf = next(n for n in mat.node_tree.nodes if n.type == 'BSDF_PRINCIPLED')`",
    ),
    Move(
        "BLENDER_EEVEE_NEXT",
        lambda: not _between((4, 2), (5, 0))(),
        "EEVEE is `scene.render.engine = 'BLENDER_EEVEE'` here",
    ),
    Move(
        r"BLENDER_EEVEE\b",
        _between((4, 2), (5, 0)),
        "EEVEE is `scene.render.engine = 'BLENDER_EEVEE_NEXT'` here",
    ),
    Move(
        r"(?<!kit)(?<!bag)\.fcurves\b",
        _lacks("Action", "fcurves"),
        "actions keep F-curves in channelbags: `action.layers[0].strips[0].channelbag(obj.animation_data.action_slot)"
        ".fcurves`, or `kit.fcurves(obj)`",
    ),
    *(
        Move(
            f"ShaderNode{verb}(RGB|HSV)",
            _lacks(f"ShaderNode{verb}RGB"),
            f"use `nodes.new('ShaderNode{verb}Color')`, whose sockets are Color, Red, Green and Blue",
        )
        for verb in ("Separate", "Combine")
    ),
    Move(
        "ShaderNodeTexMusgrave",
        _lacks("ShaderNodeTexMusgrave"),
        "Musgrave became part of Noise: `nodes.new('ShaderNodeTexNoise').noise_type = 'MULTIFRACTAL'`",
    ),
    Move(
        r"[sS]cene\.node_tree",
        _lacks("Scene", "node_tree"),
        "the compositor is a node group, ending in a NodeGroupOutput: "
        "`scene.compositing_node_group = bpy.data.node_groups.new('Compositor', 'CompositorNodeTree')`",
    ),
    Move(
        "use_auto_smooth|auto_smooth_angle",
        _lacks("Mesh", "use_auto_smooth"),
        "auto smooth is gone: `mesh.shade_smooth(); mesh.set_sharp_from_angle(angle=math.radians(30))`",
    ),
    Move(
        r"use_bloom|bloom_(intensity|threshold|radius)",
        lambda: _between((4, 2))() and _lacks("SceneEEVEE", "use_bloom")(),
        "EEVEE has no bloom setting, and no replacement but a Glare node in the compositor",
    ),
    Move(
        r"\b(use_ssr|use_gtao|use_ssr_refraction)\b",
        lambda: _between((4, 2))() and _lacks("SceneEEVEE", "use_ssr")(),
        "screen-space effects became `scene.eevee.use_raytracing = True`",
    ),
    Move("shadow_method", _lacks("Material", "shadow_method"), "shadow_method is gone, with no replacement"),
    Move(r"calc_normals\(", _between((4, 0)), "normals are always current, so drop calc_normals()"),
    Move(
        r"\.(inputs|outputs)\.new\(",
        _lacks("NodeTree", "inputs"),
        "a group's sockets are made with "
        "`group.interface.new_socket('Size', in_out='INPUT', socket_type='NodeSocketFloat')`",
    ),
    Move(
        r"\.interface\.",
        _lacks("NodeTree", "interface"),
        "a group's sockets are made with `group.inputs.new('NodeSocketFloat', 'Size')`, and likewise outputs",
    ),
    Move(
        r"""\[["'](Socket|Input)_\d+["']\]|\.identifier\]\s*=""",
        lambda: not _lacks("NodesModifier", "properties")(),
        "Geometry Nodes inputs are properties: `getattr(modifier.properties.inputs, identifier).value = 2.0`",
    ),
    _operator("import_scene.obj", "wm.obj_import"),
    _operator("export_scene.obj", "wm.obj_export"),
    _operator("import_mesh.stl", "wm.stl_import"),
    _operator("export_mesh.stl", "wm.stl_export"),
    _operator("import_mesh.ply", "wm.ply_import"),
]


def outdated(source: str) -> list[str]:
    """The fixes for every known use in the source that this Blender would refuse."""
    return [move.fix for move in _MOVES if re.search(move.use, source) and move.applies()]
