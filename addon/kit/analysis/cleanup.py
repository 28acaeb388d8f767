"""What can go or be put right without changing the look. cleaning.py applies the fixes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import bpy

from ..inspection.values import is_missing
from .facing import flipped_faces
from .likeness import Likeness, mesh_content, shape
from .report import Report, finding
from .shading import tree_in_use
from .topology import MAX_FACES

_DEFAULT_NAME = re.compile(
    r"(Cube|Plane|Circle|Sphere|Icosphere|Cylinder|Cone|Torus|Grid|Suzanne|Text|Empty|Armature|Lattice|Mball"
    r"|B[eé]zier(Curve|Circle)|Nurbs(Curve|Circle|Path)|Object|Mesh|Material)([._]\d+)?"
)
_NUMBERED = re.compile(r".*\.\d{3,}")
_FILE_HOLDERS = ("images", "libraries", "sounds", "fonts", "movieclips", "cache_files", "volumes")


def check() -> Report:
    data, users, likeness = bpy.data, mesh_users(), Likeness()
    same_meshes = [[users[mesh][0] for mesh in group] for group in duplicate_meshes(likeness)]
    findings = [
        finding(kind, kept.name, detail="= " + _listed(copies))
        for kind, groups in (("same materials", duplicate_materials(likeness)), ("same meshes", same_meshes))
        for kept, *copies in groups
    ]
    too_dense = {mesh for mesh in users if len(mesh.polygons) > MAX_FACES}
    findings += [finding("unchecked", users[mesh][0].name) for mesh in users if mesh in too_dense]
    findings += [
        finding("flipped", obj.name, detail=f"{len(faces)} of {len(obj.data.polygons)} faces")
        for obj, faces in flipped_faces({mesh: users[mesh] for mesh in users if mesh not in too_dense}).items()
    ]
    findings += [finding("empty", obj.name) for obj in useless_empties()]
    findings += [finding("missing", block.name, detail=block.filepath) for block in missing_files()]
    lost = [block for blocks in (data.objects, data.collections, data.meshes, data.materials) for block in blocks]
    findings += [
        finding("missing data", block.name, detail=block.library.filepath)
        for block in lost
        if getattr(block, "is_missing", False) and not is_missing(block.library)
    ]
    findings += [finding("default name", block.name) for block in default_names()]
    checked = {"objects": len(bpy.context.scene.objects), "meshes": len(users), "materials": len(_materials())}
    return Report(findings=findings, checked={**checked, "files": len(_file_holders())})


def _listed(blocks: list[Any]) -> str:
    return ", ".join(block.name for block in blocks[:3]) + (f" +{len(blocks) - 3}" if len(blocks) > 3 else "")


def _is_own(block: Any) -> bool:
    return not block.library and not block.override_library


def _alike(blocks: Iterable[Any], *keys: Callable[[Any], Any]) -> list[list[Any]]:
    """The groups that agree in every key. A later, dearer key is read only where the earlier ones agree."""
    groups = [list(blocks)]
    for key in keys:
        split = defaultdict(list)
        for index, group in enumerate(groups):
            for block in group if len(group) > 1 else ():
                split[index, key(block)].append(block)
        groups = [group for group in split.values() if len(group) > 1]
    return [sorted(group, key=_keeping_order) for group in groups]


def _keeping_order(block: Any) -> tuple[bool, bool, str]:
    return bool(_DEFAULT_NAME.fullmatch(block.name)), bool(_NUMBERED.fullmatch(block.name)), block.name


def _materials() -> list[Any]:
    """Those in use. An asset, or one with a fake user, is kept on purpose."""
    return [
        material
        for material in bpy.data.materials
        if material.users and _is_own(material) and not material.asset_data and not material.use_fake_user
    ]


def duplicate_materials(likeness: Likeness) -> list[list[Any]]:
    """Groups, each with the one to keep first."""
    return _alike(_materials(), _first_colours, likeness.material)


def _first_colours(material: Any) -> Any:
    tree = tree_in_use(material)
    shaders = (
        [node for node in tree.nodes if node.type == "BSDF_PRINCIPLED" and node.outputs[0].is_linked] if tree else []
    )
    return material.diffuse_color[:], frozenset(shader.inputs[0].default_value[:] for shader in shaders)


def mesh_users() -> dict[Any, list[Any]]:
    users = defaultdict(list)
    for obj in bpy.context.scene.objects:
        if obj.type == "MESH" and _is_own(obj.data):
            users[obj.data].append(obj)
    return users


def duplicate_meshes(likeness: Likeness) -> list[list[Any]]:
    """Groups, each with the one to keep first."""
    users = mesh_users()

    def can_be_shared(mesh: Any) -> bool:
        # Sculpted detail and skin radii are stored in the mesh, where they cannot be compared.
        hidden_data = any(modifier.type in ("MULTIRES", "SKIN") for obj in users[mesh] for modifier in obj.modifiers)
        kept = mesh.shape_keys or mesh.animation_data or mesh.asset_data or mesh.use_fake_user or mesh.is_editmode
        return bool(mesh.vertices) and not hidden_data and not kept

    def weights(mesh: Any) -> Any:
        names = tuple(users[mesh][0].vertex_groups.keys())
        vertices = mesh.vertices if names else ()
        return names, tuple(tuple((entry.group, entry.weight) for entry in vertex.groups) for vertex in vertices)

    def materials(mesh: Any) -> Any:
        return tuple(material and groups.get(material, material) for material in mesh.materials)

    used = {material for mesh in users for material in mesh.materials if material}
    groups = {one: group[0] for group in _alike(used, _first_colours, likeness.material) for one in group}
    return _alike(filter(can_be_shared, users), shape, materials, mesh_content, weights)


def useless_empties() -> list[Any]:
    """Those that show nothing, carry nothing, and have no user but other useless empties."""
    idle = {obj for obj in bpy.context.scene.objects if obj.type == "EMPTY" and _is_own(obj) and not _has_a_job(obj)}
    if not idle:
        return []
    data: Any = bpy.data
    users = data.user_map(subset=[*idle, *bpy.data.collections])
    # Nodes and particles can pick from a collection by position, which an empty takes up.
    for collection in bpy.data.collections:
        if any(not isinstance(user, (bpy.types.Collection, bpy.types.Scene)) for user in users[collection]):
            idle -= set(collection.all_objects)
    idle -= {obj for scene in bpy.data.scenes for obj in _used_by(scene)}
    needs = defaultdict(list)
    for obj in idle:
        for user in users[obj]:
            needs[user].append(obj)
    waiting = [
        user for user in needs if user not in idle and not isinstance(user, (bpy.types.Collection, bpy.types.Scene))
    ]
    while waiting:
        needed = idle.intersection(needs[waiting.pop()])
        idle -= needed
        waiting += needed
    return sorted(idle, key=lambda obj: obj.name)


def _has_a_job(empty: Any) -> bool:
    field = empty.field and empty.field.type != "NONE"
    socket = empty.parent and empty.parent_type != "OBJECT"
    carried = empty.data or empty.instance_collection or empty.rigid_body_constraint or empty.asset_data
    return bool(
        field or socket or carried or empty.animation_data or empty.constraints or set(empty.keys()) - {"cycles"}
    )


def _used_by(scene: Any) -> Iterator[Any]:
    """The scene counts as a user of all its objects, so its real uses are looked up one by one."""
    yield scene.camera
    yield from (marker.camera for marker in scene.timeline_markers)
    yield from (value for value in scene.values() if isinstance(value, bpy.types.Object))
    for owner in (scene, getattr(scene, "node_tree", None)):
        for curve in owner.animation_data.drivers if owner and owner.animation_data else ():
            yield from (target.id for variable in curve.driver.variables for target in variable.targets)


def _file_holders() -> list[Any]:
    blocks = [block for name in _FILE_HOLDERS for block in getattr(bpy.data, name)]
    return [
        block
        for block in blocks
        if block.filepath not in ("", "<builtin>")
        and (block.users or isinstance(block, bpy.types.Library))
        and not getattr(block, "packed_file", None)
        and getattr(block, "source", "") not in ("GENERATED", "VIEWER")
    ]


def missing_files() -> list[Any]:
    return list(filter(is_missing, _file_holders()))


def default_names() -> list[Any]:
    objects = bpy.context.scene.objects
    bone_shapes = {bone.custom_shape for obj in objects if obj.pose for bone in obj.pose.bones}
    blocks = [*(obj for obj in objects if _is_own(obj) and obj not in bone_shapes), *_materials()]
    return [block for block in blocks if _DEFAULT_NAME.fullmatch(block.name)]
