"""Moving an origin and applying transforms, while the object stays where it is."""

from typing import Any

from mathutils import Matrix, Vector

from ..base.shading import transform_mesh
from ..placement.carrying import shift
from ..placement.keyed import edit_with_keys, show_keyed
from ..placement.space import direction, family, is_direction, objects, only_moves, own_space, set_world, world
from ..placement.surfaces import centre, extent
from .drafts import editable, make_mesh, object_mode, own_data, shown_draft, write

_MIDDLE = ("center", "centre", "middle")
_PARTS = ("location", "rotation", "scale", "modifiers")


def origin(obj: Any, where: Any = "bottom") -> Any:
    """Put the origin at a point, at "center", or on sides of the bounds, such as "bottom" or "left back".

    Location keys move along. Keys that turn or scale the object then do so about the new origin.
    """
    for one in objects(obj):
        show_keyed(one)
        before = world(one)
        if not before.determinant():
            raise ValueError(f"{one.name} has a scale of 0 now: give it a size, or go to a frame where it has one")
        offset = _spot(one, where) - before.translation
        if offset.length > 1e-7:
            spaces = _child_spaces(one)
            shift(one, offset)
            _move_back(one, before, Matrix.Translation(offset) @ before, spaces)
    return _as_given(obj)


def apply(obj: Any, *what: str) -> Any:
    """Apply "location", "rotation", "scale" or "modifiers". With none named, rotation and scale."""
    parts = {word for words in what for word in words.lower().replace(",", " ").split()} or {"rotation", "scale"}
    if unknown := parts - set(_PARTS):
        raise ValueError(f"cannot apply {min(unknown)!r}: use {', '.join(_PARTS)}")
    given = objects(obj)
    for one in given if "modifiers" in parts else ():
        _apply_modifiers(editable(one))
    for one in family(given) if parts - {"modifiers"} else ():
        if one.type not in ("MESH", "CURVE", "FONT", "SURFACE", "EMPTY") or one.instance_collection:
            if one in given:
                raise ValueError(f"{one.name} has no mesh or curve to take its transform: use bpy.ops.object")
            continue
        _settle_parent(one)
        if _apply_parts(one, parts):
            continue
        stuck = [part for part in ("scale", "rotation", "location") if part in parts and not _apply_parts(one, {part})]
        problem = f"{one.name} keeps its {' and '.join(stuck)}, since its animation depends on that or its scale is 0"
        if stuck and what and one in given:
            raise ValueError(f"{problem}: leave that out, or apply it before you set keys")
        if stuck:
            print(problem)
    return _as_given(obj)


def _apply_parts(obj: Any, parts: set[str]) -> bool:
    kept = [None if part in parts else value for part, value in zip(_PARTS, world(obj).decompose(), strict=False)]
    return rebase(obj, Matrix.LocRotScale(*kept))


def _as_given(given: Any) -> Any:
    found = objects(given)
    return found[0] if len(found) == 1 and not isinstance(given, (list, tuple)) else found


def _settle_parent(obj: Any) -> None:
    """Fold what a parent's applied transform left in the inverse matrix into the object's own channels."""
    if obj.parent and obj.parent_type == "OBJECT" and not obj.animation_data and not obj.constraints:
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


def rebase(obj: Any, matrix: Any) -> bool:
    """Give the object this world matrix, while what it shows stays in place at every frame.

    If its keys cannot follow, nothing changes and the result is False.
    """
    before = world(obj)
    if not before.determinant():
        return False
    change = before.inverted() @ matrix
    if only_moves(change) and change.translation.length < 1e-7:
        return True
    spaces = _child_spaces(obj)
    if not edit_with_keys(obj, lambda: set_world(obj, matrix), lambda basis: basis @ change):
        return False
    _move_back(obj, before, matrix, spaces)
    return True


def _child_spaces(obj: Any) -> dict[Any, Any]:
    return {child: own_space(child) for child in obj.children if child.parent_type == "OBJECT"}


def _move_back(obj: Any, before: Any, after: Any, spaces: dict[Any, Any]) -> None:
    """Return the data and the children of an object whose world matrix has changed to where they were."""
    inward = after.inverted_safe()
    if obj.type != "EMPTY":
        with object_mode():
            _transform_data(editable(obj), inward @ before)
    for child, space in spaces.items():
        child.matrix_parent_inverse = inward @ space


def is_round_curve(obj: Any) -> bool:
    """Whether it is a curve that looks the same however its points are turned or mirrored."""
    if obj.type != "CURVE":
        return False
    return bool(obj.data.dimensions == "3D" and obj.data.bevel_mode == "ROUND" and not obj.data.extrude)


def _transform_data(obj: Any, change: Any) -> None:
    """A curve's thickness and a text's letters do not follow every transform, so those become meshes."""
    if obj.type == "CURVE" and obj.data.dimensions == "3D":
        is_bare = not (obj.data.bevel_depth or obj.data.extrude or obj.data.bevel_object)
        if only_moves(change) or is_bare or (is_round_curve(obj) and change.to_3x3().is_orthogonal):
            own_data(obj).transform(change, shape_keys=True)
            return
    make_mesh(obj)
    mesh = own_data(obj)
    transform_mesh(mesh, change)
    mesh.update_tag()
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
