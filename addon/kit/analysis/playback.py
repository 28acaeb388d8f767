"""Going through the frames without disturbing the scene."""

import math
from collections.abc import Callable
from typing import Any

import bpy

from ...runtime.common import origin, unkeyed
from ..base.borrow import Borrowed

_CHANGING_MODIFIERS = {"WAVE", "OCEAN", "BUILD", "EXPLODE", "MESH_CACHE", "MESH_SEQUENCE_CACHE", "CLOTH", "SOFT_BODY"}
_TRIED_FRAMES = 7
_TIME_NODES = {"GeometryNodeInputSceneTime", "GeometryNodeSimulationOutput"}


def moving_objects() -> set[Any]:
    """Every object that is animated or simulated, or depends on something that is."""
    data = bpy.data
    blocks = [*data.objects, *data.shape_keys, *data.node_groups, *data.armatures, *data.curves, *data.cameras]
    moving = {block for block in (*blocks, *data.meshes, *data.lattices) if _is_animated(block)}
    moving |= {tree for tree in data.node_groups if any(node.bl_idname in _TIME_NODES for node in tree.nodes)}
    moving |= {obj for obj in data.objects if _changes_by_itself(obj)}
    return _with_dependents(moving)


def moved_by_handlers() -> set[Any]:
    """A script can move anything when the frame changes, which shows only by trying some frames."""
    scene: Any = bpy.context.scene
    if not _has_handlers():
        return set()
    bpy.context.view_layer.update()
    places = {obj: obj.matrix_world.copy() for obj in scene.objects}
    moved = set()
    with Borrowed() as borrowed:
        go_to = player(borrowed, [], has_unbaked=False)
        for step in range(_TRIED_FRAMES + 1):
            go_to(scene.frame_start + (scene.frame_end - scene.frame_start) * step // _TRIED_FRAMES)
            moved |= {obj for obj, place in places.items() if obj.matrix_world != place}
    return moved


def _has_handlers() -> bool:
    """Other than Burin's own, which move nothing."""
    handlers = (*bpy.app.handlers.frame_change_pre, *bpy.app.handlers.frame_change_post)
    return not all(origin.is_burin(str(getattr(handler, "__module__", ""))) for handler in handlers)


def _is_animated(block: Any) -> bool:
    animation = block.animation_data
    return bool(animation and (animation.action or animation.nla_tracks or animation.drivers))


def _changes_by_itself(obj: Any) -> bool:
    falls = obj.rigid_body and obj.rigid_body.type == "ACTIVE"
    cached = any(constraint.type == "TRANSFORM_CACHE" for constraint in obj.constraints)
    return bool(falls or cached or any(modifier.type in _CHANGING_MODIFIERS for modifier in obj.modifiers))


def _with_dependents(blocks: set[Any]) -> set[Any]:
    """The objects among these and among all that use them."""
    data: Any = bpy.data
    users = data.user_map() if blocks else {}
    found, waiting = set(blocks), list(blocks)
    while waiting:
        more = {user for user in users.get(waiting.pop(), ()) if not isinstance(user, bpy.types.Scene)} - found
        found |= more
        waiting += more
    return {block for block in found if isinstance(block, bpy.types.Object)}


def unbaked_objects() -> set[Any]:
    """Those that a simulation without a bake moves. Playing them would write to its cache."""
    world = bpy.context.scene.rigidbody_world
    trees: Any = bpy.data.node_groups
    unbaked = {tree for tree in trees if any(node.type == "SIMULATION_OUTPUT" for node in tree.nodes)}
    for obj in bpy.context.scene.objects:
        owners = [*obj.modifiers, *obj.particle_systems]
        owners += [world] if world and obj.rigid_body and obj.rigid_body.type == "ACTIVE" else []
        caches = [owner.point_cache for owner in owners if _simulates(owner)]
        flows = any(modifier.type in ("FLUID", "DYNAMIC_PAINT") for modifier in obj.modifiers)
        if flows or not all(cache.is_baked for cache in caches):
            unbaked.add(obj)
    return _with_dependents(unbaked)


def _simulates(owner: Any) -> bool:
    if isinstance(owner, bpy.types.ParticleSystem):
        return bool(owner.settings.type != "HAIR" or owner.use_hair_dynamics)
    return hasattr(owner, "point_cache")


def player(borrowed: Borrowed, objects: list[Any], has_unbaked: bool) -> Callable[[float], Any]:
    """A function that goes to a frame and gives the depsgraph that holds these objects there."""
    scene: Any = bpy.context.scene
    layer = bpy.context.view_layer
    if has_unbaked or not _needs_the_real_scene(scene):
        scene = _stand_in(borrowed, scene, objects)
        layer = scene.view_layers[0]
    else:
        borrowed.enter_context(unkeyed.kept())
        borrowed.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)

    def go_to(frame: float) -> Any:
        borrowed.stop_point()
        scene.frame_set(math.floor(frame), subframe=frame % 1)
        return layer.depsgraph

    return go_to


def _needs_the_real_scene(scene: Any) -> bool:
    """Rigid bodies are baked into the scene, and handlers and drivers may read its frame."""
    if scene.rigidbody_world or _has_handlers():
        return True
    data: Any = bpy.data
    users = data.user_map(subset=[scene])[scene]
    return any(getattr(getattr(user, "animation_data", None), "drivers", None) for user in users)


def _stand_in(borrowed: Borrowed, original: Any, objects: list[Any]) -> Any:
    """A scene that no window shows writes nothing back to its objects, and is quick if few of them move."""
    scene = borrowed.add(bpy.data.scenes, bpy.data.scenes.new("burin"))
    for name in ("fps", "fps_base", "frame_map_old", "frame_map_new", "use_simplify", "simplify_subdivision"):
        setattr(scene.render, name, getattr(original.render, name))
    scene.frame_end, scene.frame_start = original.frame_end, original.frame_start
    for obj in objects:
        scene.collection.objects.link(obj)
    return scene
