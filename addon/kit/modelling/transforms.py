"""Moving an origin and applying transforms, while the object stays where it is."""

from typing import Any

from mathutils import Matrix, Vector

from ..placement.space import direction, family, is_direction, objects, parent_space, set_world, world
from ..placement.surfaces import centre, extent
from .drafts import editable, make_mesh, object_mode, own_data, shown_draft, write

_MIDDLE = ("center", "centre", "middle")
_PARTS = ("location", "rotation", "scale", "modifiers")


def origin(obj: Any, where: Any = "bottom") -> Any:
    """Put the origin at a point, at "center", or on sides of the bounds, such as "bottom" or "left back"."""
    for one in objects(obj):
        matrix = world(one)
        matrix.translation = _spot(one, where)
        rebase(one, matrix)
    return _as_given(obj)


def apply(obj: Any, *what: str) -> Any:
    """Apply "location", "rotation", "scale" or "modifiers". With none named, rotation and scale."""
    parts = {word for words in what for word in words.lower().replace(",", " ").split()} or {"rotation", "scale"}
    if unknown := parts - set(_PARTS):
        raise ValueError(f"cannot apply {min(unknown)!r}: use {', '.join(_PARTS)}")
    for one in objects(obj):
        if "modifiers" in parts:
            _apply_modifiers(editable(one))
    for one in family(obj) if parts - {"modifiers"} else ():
        if one.type not in ("MESH", "CURVE", "FONT", "SURFACE", "EMPTY") or one.instance_collection:
            if one in objects(obj):
                raise ValueError(f"{one.name} has no mesh or curve to take its transform: use bpy.ops.object")
            continue
        kept = [None if part in parts else value for part, value in zip(_PARTS, world(one).decompose(), strict=False)]
        _settle_parent(one)
        rebase(one, Matrix.LocRotScale(*kept))
    return _as_given(obj)


def _as_given(given: Any) -> Any:
    found = objects(given)
    return found[0] if len(found) == 1 and not isinstance(given, (list, tuple)) else found


def _settle_parent(obj: Any) -> None:
    """Fold what a parent's applied transform left in the inverse matrix into the object's own channels."""
    if obj.parent and obj.parent_type == "OBJECT" and not obj.animation_data:
        matrix = world(obj)
        obj.matrix_parent_inverse = world(obj.parent).inverted_safe()
        obj.matrix_basis = matrix


def _spot(obj: Any, where: Any) -> Any:
    words = where.lower().replace("_", " ").split() if isinstance(where, str) else []
    if not words or not all(word in _MIDDLE or is_direction(word) for word in words):
        return centre(where)
    low, high = extent([obj] if obj.data else family(obj))
    sides = sum((direction(word) for word in words if word not in _MIDDLE), Vector())
    return (low + high) / 2 + sides * (high - low) / 2


def rebase(obj: Any, matrix: Any) -> None:
    """Give the object this world matrix, and move its data and children back to where they were."""
    change = matrix.inverted_safe() @ world(obj)
    if all((change.col[index] - Matrix.Identity(4).col[index]).length < 1e-7 for index in range(4)):
        return
    spaces = {child: parent_space(child) for child in obj.children if child.parent_type == "OBJECT"}
    if obj.type != "EMPTY":
        with object_mode():
            _transform_data(editable(obj), change)
    set_world(obj, matrix)
    for child, space in spaces.items():
        child.matrix_parent_inverse = matrix.inverted_safe() @ space


def is_round_curve(obj: Any) -> bool:
    """Whether it is a curve that looks the same however its points are turned or mirrored."""
    if obj.type != "CURVE":
        return False
    return bool(obj.data.dimensions == "3D" and obj.data.bevel_mode == "ROUND" and not obj.data.extrude)


def _transform_data(obj: Any, change: Any) -> None:
    """A curve's thickness and a text's letters do not follow every transform, so those become meshes."""
    only_moves = all((change.col[index] - Matrix.Identity(4).col[index]).length < 1e-6 for index in range(3))
    if obj.type == "CURVE" and obj.data.dimensions == "3D":
        is_bare = not (obj.data.bevel_depth or obj.data.extrude or obj.data.bevel_object)
        if only_moves or is_bare or (is_round_curve(obj) and change.to_3x3().is_orthogonal):
            own_data(obj).transform(change, shape_keys=True)
            return
    make_mesh(obj)
    mesh = own_data(obj)
    mesh.transform(change, shape_keys=True)
    if change.is_negative:
        mesh.flip_normals()
    mesh.update()
    # Lengths in modifiers count in the object's own space.
    factor = abs(change.determinant()) ** (1 / 3)
    for modifier in obj.modifiers if abs(factor - 1) > 1e-5 else ():
        if name := {"BEVEL": "width", "SOLIDIFY": "thickness", "WIREFRAME": "thickness"}.get(modifier.type):
            setattr(modifier, name, getattr(modifier, name) * factor)


def _apply_modifiers(obj: Any) -> None:
    if obj.type == "MESH" and obj.data.shape_keys:
        raise ValueError(f"{obj.name} would lose its shape keys: leave its modifiers live")
    with object_mode():
        make_mesh(obj)
        write(obj, shown_draft(obj))
        for modifier in [modifier for modifier in obj.modifiers if modifier.show_viewport]:
            obj.modifiers.remove(modifier)
