"""Finding the node tree of a material, a world, an object, a group or the compositor, and making it if need be."""

from typing import Any

import bpy

from ..base.find import near
from . import interface
from .names import sockets
from .nodes import tree_of
from .tree import Tree
from .values import datablock, plain

_GROUP_KINDS: dict[str, Any] = {
    "geometry": "GeometryNodeTree",
    "shader": "ShaderNodeTree",
    "compositor": "CompositorNodeTree",
}
_PREFIXES = {"object": "objects", "material": "materials", "nodes": "node_groups"}
# Shade Auto Smooth adds these, and nobody means them by "the object's nodes".
_SMOOTHING_GROUPS = ("Smooth by Angle", "Auto Smooth")


def nodes(owner: Any, which: str = "") -> Tree:
    """The tree of an owner or of its name.

    For an object, `which` names the modifier. For a name, it may be "material", "geometry", "shader" or "compositor":
    the kind of material or group to make if there is none.
    """
    if isinstance(owner, str):
        owner = _named(owner, which)
    if isinstance(owner, bpy.types.Object) and owner.type == "LIGHT":
        owner = owner.data
    if isinstance(owner, bpy.types.Object):
        return _of_object(owner, which)
    if isinstance(owner, bpy.types.NodesModifier):
        return _of_modifier(owner)
    if isinstance(owner, bpy.types.Scene):
        return _of_compositor(owner)
    if not isinstance(owner, (bpy.types.NodeTree, bpy.types.Material, bpy.types.World, bpy.types.Light)):
        raise ValueError(f'{owner!r} has no nodes: give a material, an object, a node group, "world" or "compositor"')
    is_unused_material = isinstance(owner, bpy.types.Material) and not owner.users
    tree = tree_of(owner)
    return Tree(tree, starter=_untouched_shader(tree) if is_unused_material else None)


def _named(name: str, which: str) -> Any:
    data, scene = bpy.data, bpy.context.scene
    if which == "material":
        return data.materials.get(name) or data.materials.new(name)
    if which in _GROUP_KINDS:
        group = data.node_groups.get(name) or data.node_groups.new(name, _GROUP_KINDS[which])
        if group.bl_idname != _GROUP_KINDS[which]:
            raise ValueError(f"{name!r} is a {group.type.lower()} group already: choose another name")
        return group
    if name == "compositor":
        return scene
    if name == "world":
        scene.world = scene.world or data.worlds.new("World")
        return scene.world
    found = {
        prefix: getattr(data, blocks)[name] for prefix, blocks in _PREFIXES.items() if name in getattr(data, blocks)
    }
    if "object" in found and (which or found.get("nodes") in _groups_of(found["object"])) and "material" not in found:
        return found["object"]
    if len(found) > 1 and not (which and "object" in found):
        raise ValueError(f"several things are called {name!r}: say " + " or ".join(f'"{one}:{name}"' for one in found))
    if found:
        return next(iter(found.values()))
    prefix, _, rest = name.partition(":")
    if prefix in _PREFIXES:
        return datablock(_PREFIXES[prefix], rest)
    known = [block.name for blocks in _PREFIXES.values() for block in getattr(data, blocks)]
    raise ValueError(
        f"no object, material or node group is called {name!r} ({near(name, known)}); "
        f'to make one, use kit.nodes({name!r}, "material"), or "geometry" or "shader" for a group'
    )


def _groups_of(obj: Any) -> list[Any]:
    return [modifier.node_group for modifier in obj.modifiers if modifier.type == "NODES"]


def _untouched_shader(tree: Any) -> Any:
    shader = next((node for node in tree.nodes if node.type == "BSDF_PRINCIPLED"), None)
    if shader is None or len(tree.nodes) != 2:
        return None
    fresh = tree.nodes.new(shader.bl_idname)
    values = [[plain(one.default_value) for one in sockets(node.inputs)] for node in (shader, fresh)]
    tree.nodes.remove(fresh)
    return shader if values[0] == values[1] else None


def _of_object(obj: Any, name: str) -> Tree:
    own = [modifier for modifier in obj.modifiers if modifier.type == "NODES"]
    if name:
        own = [one for one in own if name in (one.name, one.node_group and one.node_group.name)]
    else:
        own = [one for one in own if not (one.node_group and one.node_group.name.startswith(_SMOOTHING_GROUPS))]
    if len(own) > 1 and not name:
        choices = " or ".join(repr(one.name) for one in own)
        raise ValueError(f"{obj.name!r} has several node modifiers: give {choices}, or a new name, after the object")
    if own:
        return _of_modifier(own[-1])
    modifier = obj.modifiers.new(name or "GeometryNodes", "NODES")
    if modifier is None:
        raise ValueError(f"{obj.name!r} is of type {obj.type}, which takes no Geometry Nodes: use a mesh or a curve")
    if (group := bpy.data.node_groups.get(name)) and group.type == "GEOMETRY":
        modifier.node_group = group
    return _of_modifier(modifier, name)


def _of_modifier(modifier: Any, name: str = "") -> Tree:
    if modifier.node_group is None:
        group: Any = bpy.data.node_groups.new(name or f"{modifier.id_data.name} Nodes", _GROUP_KINDS["geometry"])
        if hasattr(group, "is_modifier"):
            group.is_modifier = True
        tree = Tree(group)
        tree.output(tree.input())
        modifier.node_group = group
    return Tree(modifier.node_group, modifier)


def _of_compositor(scene: Any) -> Tree:
    if not hasattr(scene, "compositing_node_group"):
        if not scene.use_nodes:
            scene.use_nodes = True
        return Tree(scene.node_tree)
    if scene.compositing_node_group is None:
        scene.compositing_node_group = bpy.data.node_groups.new("Compositor", _GROUP_KINDS["compositor"])
        interface.new_socket(scene.compositing_node_group, "OUTPUT", "Image", "color")
        tree = Tree(scene.compositing_node_group)
        tree.output(tree.input())
    return Tree(scene.compositing_node_group)
