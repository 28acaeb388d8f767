"""Booleans that check their result before they touch the object."""

import contextlib
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

import bmesh
import bpy

from ..base.find import listing
from ..placement.space import family, objects, world
from ..placement.surfaces import extent, solids
from . import normals
from .drafts import discard, editable, make_mesh, mark_sharp, object_mode, shown_draft, write

# These follow the mesh wherever it is cut, so they stay live. All others shape what the cutter meets.
_LIVE_MODIFIERS = {"ARMATURE", "WEIGHTED_NORMAL", "COLLISION", "CLOTH", "SOFT_BODY", "PARTICLE_SYSTEM"}
_SHADING_MODIFIERS = {"WEIGHTED_NORMAL"}


class _Size(NamedTuple):
    area: float
    volume: float
    is_closed: bool


def cut(obj: Any, *cutters: Any, keep: bool = False) -> Any:
    """Take the cutters' shapes out of an object. They are removed unless `keep` is set."""
    return _combine("DIFFERENCE", obj, cutters, keep)


def join(obj: Any, *others: Any, keep: bool = False) -> Any:
    """Fuse others into an object. Open surfaces have no inside, so they are added as they are."""
    first, *rest = objects(obj)
    return _combine("UNION", first, (rest, others), keep)


def intersect(obj: Any, *others: Any, keep: bool = False) -> Any:
    """Leave only what an object has in common with the others."""
    return _combine("INTERSECT", obj, others, keep)


def _combine(operation: str, given: Any, others: Any, keep: bool) -> Any:
    obj = editable(given)
    carried = set(family(obj)) - set(family([other for other in objects(others) if obj not in family(other)]))
    used = [member for member in family(others) if member not in carried]
    if not used:
        raise ValueError(f"nothing to combine {obj.name} with: give at least one other object")
    if obj.type == "MESH" and obj.data.shape_keys:
        raise ValueError(f'{obj.name} would lose its shape keys: use kit.modifier(obj, "boolean", object=other)')
    tools = [editable(tool) for tool in solids(used)]
    with object_mode():
        materials = [slot.material for slot in obj.material_slots] or [None]
        has_own_normals = any(getattr(one.data, "has_custom_normals", False) for one in (obj, *tools))
        with _without(obj, _LIVE_MODIFIERS - _SHADING_MODIFIERS):
            base = _shaded_draft(obj)
        operands = [_operand(tool, obj, base, materials) for tool in tools]
        result = _solve(operation, obj, [base, *operands], len(materials))
        _check(operation, obj, tools, _size(base), _size(result), min(_size(draft) for draft in operands))
        old = {vertex.co[:] for vertex in base.verts}
        _drop_empty_edges(result, _new_edges(result, old))
        mark_sharp(_new_edges(result, old))
        shading = normals.detach(result)
        make_mesh(obj)
        write(obj, result)
        for material in materials[len(obj.material_slots) :] if any(materials) else ():
            obj.data.materials.append(material)
        for modifier in [modifier for modifier in obj.modifiers if _shapes_the_mesh(modifier)]:
            obj.modifiers.remove(modifier)
        _shade_as_before(obj, shading, has_own_normals)
        if not keep:
            discard([member for member in used if member in tools or member.type == "EMPTY"])
    return obj


def _new_edges(draft: Any, old: set[Any]) -> list[Any]:
    edges = (edge for vertex in draft.verts if vertex.co[:] not in old for edge in vertex.link_edges)
    return list(dict.fromkeys(edges))


def _drop_empty_edges(draft: Any, edges: list[Any]) -> None:
    """A cut right through a vertex leaves edges without length, beside which no normal can be stored."""
    tiny = 1e-7 * max((edge.verts[0].co.length for edge in edges), default=0)
    if empty := [edge for edge in edges if edge.calc_length() <= tiny]:
        bmesh.ops.dissolve_degenerate(draft, edges=empty, dist=tiny)


def _shapes_the_mesh(modifier: Any) -> bool:
    return bool(modifier.show_viewport and modifier.type not in _LIVE_MODIFIERS)


@contextlib.contextmanager
def _without(obj: Any, kinds: Container[str]) -> Iterator[None]:
    with contextlib.ExitStack() as undo:
        for modifier in obj.modifiers:
            if modifier.show_viewport and modifier.type in kinds and modifier.type != "COLLISION":
                undo.callback(setattr, modifier, "show_viewport", True)
                modifier.show_viewport = False
        yield


def _shaded_draft(obj: Any, matrix: Any = None) -> Any:
    shading = normals.shown(obj)
    with _without(obj, _SHADING_MODIFIERS):
        draft = shown_draft(obj)
    normals.attach(draft, shading, matrix)
    return draft


def _shade_as_before(obj: Any, shading: list[Any], has_own_normals: bool) -> None:
    """Custom normals are in the way of later edits, so a mesh gets them only if it would look different without."""
    with _without(obj, _LIVE_MODIFIERS - _SHADING_MODIFIERS):
        if not has_own_normals and not normals.differ(normals.shown(obj), shading):
            return
    normals.fix(obj.data, shading)
    for modifier in [one for one in obj.modifiers if one.type in _SHADING_MODIFIERS and one.show_viewport]:
        obj.modifiers.remove(modifier)


def _operand(tool: Any, obj: Any, base: Any, materials: list[Any]) -> Any:
    """The tool's shape in the object's space, with its UV map and slots. New materials join the list."""
    matrix = world(obj).inverted_safe() @ world(tool)
    draft = _shaded_draft(tool, matrix)
    if not draft.faces:
        raise ValueError(f"{tool.name} has no faces: give it thickness first")
    draft.transform(matrix)
    size = _size(draft)
    if size.volume < 0 if size.is_closed else matrix.is_negative:
        bmesh.ops.reverse_faces(draft, faces=draft.faces)
    own = [slot.material for slot in tool.material_slots] or [None]
    materials += [material for material in dict.fromkeys(own) if material and material not in materials]
    slots = [materials.index(material) if material else 0 for material in own]
    for face in draft.faces:
        face.material_index = slots[min(face.material_index, len(slots) - 1)]
    maps, wanted = draft.loops.layers.uv, base.loops.layers.uv.active
    if maps.active and wanted and wanted.name not in maps:
        name = maps.active.name
        maps.new(wanted.name).copy_from(maps[name])
        maps.remove(maps[name])
    for layer in draft.verts.layers.deform.values():  # its weights would count for the object's groups
        draft.verts.layers.deform.remove(layer)
    return draft


def _size(draft: Any) -> _Size:
    is_closed = all(len(edge.link_faces) % 2 == 0 for edge in draft.edges)
    return _Size(sum(face.calc_area() for face in draft.faces), draft.calc_volume(signed=True), is_closed)


def _solve(operation: str, obj: Any, drafts: list[Any], slot_count: int) -> Any:
    """Try the quick settings first, and the careful ones if those tear a closed surface."""
    all_closed = all(_size(draft).is_closed for draft in drafts)
    # Anything but a single plain shell may run through itself.
    may_overlap = any(len(draft.verts) - len(draft.edges) + len(draft.faces) > 2 for draft in drafts)
    with contextlib.ExitStack() as undo:
        # Blender merges slots that are empty or hold the same material, so each slot gets a material of its own.
        markers = [bpy.data.materials.new("Operand") for _ in range(slot_count if slot_count > 1 else 0)]
        for marker in markers:
            undo.callback(bpy.data.materials.remove, marker)
        stand_ins = [_stand_in(obj, draft, markers, undo) for draft in drafts]
        if operation == "UNION" and not all_closed:
            merged: Any = bmesh.new()
            for stand_in in stand_ins:
                merged.from_mesh(stand_in.data)
            return merged
        tools = bpy.data.collections.new("Operands")
        undo.callback(bpy.data.collections.remove, tools)
        for stand_in in stand_ins[1:]:
            tools.objects.link(stand_in)
        bpy.context.scene.collection.objects.link(stand_ins[0])
        modifier = stand_ins[0].modifiers.new("Boolean", "BOOLEAN")
        modifier.operation, modifier.solver = operation, "EXACT"
        modifier.operand_type, modifier.collection = "COLLECTION", tools
        for modifier.use_self, modifier.use_hole_tolerant in ((may_overlap, not all_closed), (True, True)):
            result = shown_draft(stand_ins[0])
            if all_closed:
                _weld_hairline_cracks(result)
            if not all_closed or _size(result).is_closed:
                return result
    raise ValueError(f"the boolean would tear {obj.name} open, so nothing changed: move the other object a little")


def _weld_hairline_cracks(draft: Any) -> None:
    """The solver drops faces without area, such as an earlier boolean leaves where two edges met exactly."""
    torn = {vertex for edge in draft.edges if len(edge.link_faces) % 2 for vertex in edge.verts}
    if torn:
        reach = max(vertex.co.length for vertex in torn)
        bmesh.ops.remove_doubles(draft, verts=list(torn), dist=reach * 1e-5)


def _stand_in(obj: Any, draft: Any, markers: list[Any], undo: contextlib.ExitStack) -> Any:
    mesh: Any = bpy.data.meshes.new("Operand")
    undo.callback(bpy.data.meshes.remove, mesh)
    stand_in = bpy.data.objects.new("Operand", mesh)
    undo.callback(bpy.data.objects.remove, stand_in)
    for group in obj.vertex_groups:
        stand_in.vertex_groups.new(name=group.name)
    for marker in markers:
        mesh.materials.append(marker)
    draft.to_mesh(mesh)
    return stand_in


def _check(operation: str, obj: Any, tools: list[Any], before: _Size, after: _Size, tool: _Size) -> None:
    same_area = abs(after.area - before.area) <= 1e-4 * min(before.area, tool.area)
    same_volume = abs(after.volume - before.volume) <= 1e-4 * min(abs(before.volume), abs(tool.volume)) + 1e-15
    if not after.area:
        problem = f"nothing would be left of {obj.name}"
    elif operation == "DIFFERENCE" and same_area and same_volume:
        problem = f"the cut takes nothing from {obj.name}"
    else:
        return
    spans = listing((f"{member.name} spans {_span(member)}" for member in (obj, *tools)), 4)
    raise ValueError(f"{problem} ({spans}): make them overlap in part")


def _span(obj: Any) -> str:
    return " to ".join("(" + ", ".join(f"{value:.4g}" for value in corner) + ")" for corner in extent([obj]))
