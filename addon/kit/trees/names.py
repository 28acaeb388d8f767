"""What nodes and sockets are called in the node language. The names come from RNA, so they fit every version."""

import functools
import keyword
import re
from collections.abc import Iterable
from typing import Any

import bpy

# The families of nodes that each kind of tree may take. Where two nodes share a name, the earlier family wins.
_FAMILIES = {
    "ShaderNodeTree": ("ShaderNode", "Node", "FunctionNode", "GeometryNode"),
    "GeometryNodeTree": ("GeometryNode", "FunctionNode", "Node", "ShaderNode"),
    "CompositorNodeTree": ("CompositorNode", "Node", "ShaderNode", "FunctionNode", "GeometryNode"),
    "TextureNodeTree": ("TextureNode", "Node"),
}
_OPTIONAL_WORDS = re.compile(r"^(tex|bsdf|input|curve_primitive)_|^mesh_(?=(line|circle)$)|_(texture|bsdf)$")
_NICKNAMES = {
    "ValToRGB": ("ramp", "color_ramp"),
    "JoinGeometry": ("join",),
    "Transform": ("transform_geometry",),
    "CurveSpiral": ("spiral",),
    "HueSaturation": ("hsv",),
    "HueSat": ("hsv", "hue_saturation"),
    "AmbientOcclusion": ("ao",),
    "TexCoord": ("coords",),
    "RepeatInput": ("repeat",),
    "SimulationInput": ("simulation",),
    "ForeachGeometryElementInput": ("for_each",),
    "ClosureInput": ("closure",),
}
# Blender lists a strength before these, but a first argument means what the node works on.
_MAIN_INPUTS = {
    "ShaderNodeBump": "height",
    "ShaderNodeNormalMap": "color",
    "ShaderNodeHueSaturation": "color",
    "ShaderNodeInvert": "color",
    "CompositorNodeInvert": "color",
    "ShaderNodeRGBCurve": "color",
    "CompositorNodeCurveRGB": "image",
    "CompositorNodeColorBalance": "image",
    "ShaderNodeFloatCurve": "value",
    "ShaderNodeVectorCurve": "vector",
}
_SHORT_OPERATIONS = {
    "sin": "SINE", "cos": "COSINE", "tan": "TANGENT", "asin": "ARCSINE", "acos": "ARCCOSINE", "atan": "ARCTANGENT",
    "atan2": "ARCTAN2", "min": "MINIMUM", "max": "MAXIMUM", "abs": "ABSOLUTE", "pow": "POWER", "exp": "EXPONENT",
    "log": "LOGARITHM", "mod": "MODULO", "dot": "DOT_PRODUCT", "cross": "CROSS_PRODUCT",
}  # fmt: skip


@functools.lru_cache(maxsize=4096)
def slug(name: str) -> str:
    """A name as a Python identifier: "Base Color" is base_color."""
    word = re.sub(r"\W+", "_", name.lower()).strip("_")
    if not word.isidentifier():
        word = "n" + re.sub(r"[^a-z0-9_]", "", word)
    return word + "_" if keyword.iskeyword(word) else word


def squashed(name: str) -> str:
    """What is left to compare when case, spaces and underscores do not count."""
    return slug(name).replace("_", "")


def sockets(side: Any) -> list[Any]:
    """The inputs or outputs that a node has in its present mode."""
    return [one for one in side if one.enabled and one.type != "CUSTOM"]


def keyed(named: Iterable[Any]) -> dict[str, Any]:
    """Sockets by keyword. The second one called "Value" is value_2."""
    found: dict[str, Any] = {}
    for one in named:
        found[unused(slug(one.name), found)] = one
    return found


def inputs_in_order(node: Any) -> dict[str, Any]:
    """A node's inputs by keyword, in the order in which arguments fill them."""
    inputs = keyed(sockets(node.inputs))
    main = _MAIN_INPUTS.get(node.bl_idname, "")
    return {main: inputs[main]} | inputs if main in inputs else inputs


def unused(word: str, taken: Any) -> str:
    candidate, number = word, 1
    while candidate in taken:
        number += 1
        candidate = f"{word}_{number}"
    return candidate


@functools.cache
def spellings(kind: str) -> tuple[str, ...]:
    """The names of a node type, the most exact first."""
    bare = kind.partition("Node")[2]
    words = slug(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", bare))
    label = slug(getattr(bpy.types, kind).bl_rna.name)
    return (words, label, _OPTIONAL_WORDS.sub("", label), _OPTIONAL_WORDS.sub("", words), *_NICKNAMES.get(bare, ()))


@functools.cache
def _catalogue(tree_kind: str) -> dict[str, list[str]]:
    ranked = []
    known = dir(bpy.types)
    for rank, family in enumerate(_FAMILIES.get(tree_kind, ("Node",))):
        for kind in known:
            if kind.startswith(family) and kind != family and issubclass(getattr(bpy.types, kind), bpy.types.Node):
                ranked += [(rank, order, kind, name) for order, name in enumerate((*spellings(kind), kind))]
    catalogue: dict[str, list[str]] = {}
    for _, _, kind, name in sorted(ranked):
        kinds = catalogue.setdefault(squashed(name), [])
        if kind not in kinds:
            kinds.append(kind)
    return catalogue


def kinds_called(tree: Any, name: str) -> list[str]:
    """The node types that a name may mean, best first. Only adding one tells whether the tree takes it."""
    kinds = _catalogue(tree.bl_idname).get(squashed(name), [])
    is_an_add_ons = not kinds and bpy.types.Node.bl_rna_get_subclass_py(name, None)
    return [name] if is_an_add_ons else kinds


def short_name(tree: Any, kind: str, taken: Iterable[str] = ()) -> str:
    """The shortest name that means this type before any other."""
    if not hasattr(bpy.types, kind):
        return kind
    fitting = [name for name in spellings(kind) if kinds_called(tree, name)[:1] == [kind] and name not in taken]
    return min(fitting, key=len, default=kind)


def all_names(tree: Any) -> list[str]:
    """Names to suggest. Other trees take too few of the geometry nodes for those to be of help."""
    kinds = {kinds[0] for kinds in _catalogue(tree.bl_idname).values()}
    if tree.type != "GEOMETRY":
        kinds = {kind for kind in kinds if not kind.startswith(("GeometryNode", "FunctionNode"))}
    return sorted({name for kind in kinds for name in spellings(kind)[1:]})


@functools.cache
def operations(vector: bool) -> dict[str, str]:
    """The operations of Math or of Vector Math, by the name of their call."""
    kind: Any = bpy.types.ShaderNodeVectorMath if vector else bpy.types.ShaderNodeMath
    own = kind.bl_rna.properties["operation"].enum_items.keys()
    short = {name: operation for name, operation in _SHORT_OPERATIONS.items() if operation in own}
    fraction = {"fract": "FRACTION"} if vector else {}
    return short | fraction | {operation.lower(): operation for operation in own}
